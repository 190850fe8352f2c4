"""The names that links carry."""

RELATIONS = "exact", "broader", "narrower", "related"
"""Read from a link's start to its end: `narrower` says that the first sense is narrower than the second."""

NO_RELATION = "none"

METHODS = "tfidf", "text", "graph", "neural"
"""Each has the features of the one before it, and more."""

ENGLISH_METHODS = "graph", "neural"
