"""Each method as a scorer: it turns a batch of candidates into columns of features."""
