"""Personalized PageRank over arrays: exact and local."""
