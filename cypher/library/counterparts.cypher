// The same meaning in other dictionaries, directly or by way of a third.
// $sense: sense, such as "bank.n.01".
MATCH (sense:Sense) WHERE sense.id = $sense OR sense.name = $sense
MATCH way = (sense)-[:ALIGNED_WITH*1..2]-(other:Sense)
WHERE other.source <> sense.source AND NOT coalesce(other.retired, false)
  AND NOT (sense)-[:NOT_ALIGNED_WITH]-(other)
WITH other, way, reduce(score = 1.0, link IN relationships(way) |
  score * CASE WHEN link.reviewed THEN 1.0 ELSE coalesce(link.score, 1.0) END) AS score
ORDER BY length(way), score DESC
WITH other, collect(way)[0] AS picture, collect(score)[0] AS score
RETURN other.source AS source, other.id AS id, score,
  CASE length(picture) WHEN 1 THEN relationships(picture)[0].relation END AS relation,
  all(link IN relationships(picture) WHERE coalesce(link.reviewed, false)) AS reviewed,
  CASE length(picture) WHEN 2 THEN nodes(picture)[1].id END AS via, other.definition AS definition, picture
ORDER BY score DESC, id
