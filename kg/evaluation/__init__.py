"""Scoring methods against tagged text, and fitting the weights on it."""
