"""Cypher text: the schema, the queries that sensegraph runs, and the query library."""
