"""The snapshot: plain arrays and a manifest, derived from the graph and mapped read-only."""
