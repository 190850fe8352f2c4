// Which dictionary is kept aligned to which.
MATCH (source:KgSource)-[pairing:ALIGNED_TO]->(target:KgSource)
RETURN source.id, target.id, coalesce(pairing.requested, false), pairing.method
ORDER BY source.id, target.id
