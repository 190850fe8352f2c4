"""Which senses of two dictionaries mean the same."""

from kg.align.updating import realign

__all__ = ["realign"]
