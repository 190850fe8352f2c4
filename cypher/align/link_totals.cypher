// Enough to notice that the links between two dictionaries are not as the last alignment left them.
MATCH (start)-[link:ALIGNED_WITH|NOT_ALIGNED_WITH]->(end)
WHERE [start.source, end.source] IN [[$source, $target], [$target, $source]]
RETURN type(link) AS type, link.reviewed = true AS reviewed,
  toStringOrNull(link.relation) AS relation, toStringOrNull(link.method) AS method,
  count(*), sum(toInteger(1000 * toFloatOrNull(link.score))), sum(size(start.id) * size(end.definition))
ORDER BY type, reviewed, relation, method
