"""The methods, and the scorers that each one weighs."""

_COMBINED = ("prior", "ppr", "lesk", "topics", "collocations")

SCORERS = {
    "first-sense": ("order",),
    "ppr-definitions": ("definitions",),
    "ppr": ("prior", "ppr"),
    "lesk": ("lesk",),
    "combined": _COMBINED,
    "neural": (*_COMBINED, "neural"),
}
METHODS = tuple(SCORERS)

BORROWING = ("topics", "collocations")
"""These are fitted once without other dictionaries' loans and once with them, and the two are blended."""

KINDS = ("corpus", "counts", "sample", "order", "glosses", "small sample", "small order", "small glosses")
"""The most that is known of an inventory's senses. Each kind has its own weights."""
