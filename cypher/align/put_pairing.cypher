MATCH (source:KgSource {id: $source}), (target:KgSource {id: $target})
MERGE (source)-[pairing:ALIGNED_TO]->(target)
SET pairing.requested = $requested, pairing.method = $method
