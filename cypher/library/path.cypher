// A shortest path between two senses, along relations and alignments, one row for each step.
// $from: sense, such as "dog.n.01".
// $to: sense, such as "cat.n.01".
MATCH (from:Sense) WHERE from.id = $from OR from.name = $from
MATCH (to:Sense) WHERE to.id = $to OR to.name = $to
MATCH picture = shortestPath((from)-[*0..30]-(to))
WHERE none(link IN relationships(picture)
  WHERE link:FROM OR link:IN_ENTRY OR link:HAS_SENSE OR link:HAS_GLOSS OR link:MEANS OR link:NOT_ALIGNED_WITH)
UNWIND range(0, length(picture)) AS step
WITH picture, step, nodes(picture)[step] AS sense, ([null] + relationships(picture))[step] AS link
RETURN step, type(link) AS relation,
  CASE sense WHEN endNode(link) THEN 'out' WHEN startNode(link) THEN 'in' END AS direction,
  sense.id AS id, sense.name AS name, sense.definition AS definition, picture
