"""Scorers, their combination, and the tagger."""
