"""Tagging whole corpora: on one core, on several, or on a Dask cluster."""
