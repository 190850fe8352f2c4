// Every linked or rejected pair of senses under some words.
MATCH (word:Word)-[:HAS_SENSE]->(:KgSense)-[link:ALIGNED_WITH|NOT_ALIGNED_WITH]-(:KgSense)
WHERE word.lemma IN $words
WITH DISTINCT startNode(link) AS start, endNode(link) AS end
WHERE $source IS NULL OR $source IN [start.source, end.source]
RETURN start.id, end.id
ORDER BY start.id, end.id LIMIT $limit
