MERGE (source:KgSource {id: $source})
ON CREATE SET source:Source, source.loaded = false
SET source += $properties
