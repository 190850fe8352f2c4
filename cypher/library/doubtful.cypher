// Alignments that nobody has reviewed, least certain first.
// $source: source, by default null. Only this dictionary's.
// $limit: integer, by default 25.
MATCH (sense)-[link:ALIGNED_WITH]->(other)
WHERE link.score IS NOT NULL AND NOT coalesce(link.reviewed, false)
  AND ($source IS NULL OR $source IN [sense.source, other.source])
WITH sense, link, other ORDER BY link.score, sense.id, other.id LIMIT toInteger($limit)
RETURN link.score AS score, link.relation AS relation, sense.id AS id, sense.definition AS definition,
  other.id AS other_id, other.definition AS other_definition, [sense, link, other] AS picture
