// The dictionaries that the links of align/mappings touch.
MATCH (start:KgSense)-[:ALIGNED_WITH|NOT_ALIGNED_WITH]->(end:KgSense)
WITH DISTINCT [start.source, end.source] AS both
WHERE all(source IN $sources WHERE source IN both)
UNWIND both AS source
RETURN collect(DISTINCT source)
