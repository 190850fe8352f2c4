// The lowest common ancestor of two senses: their shared hypernym that is furthest from the top.
// $a: sense, such as "dog.n.01".
// $b: sense, such as "cat.n.01".
MATCH (a:Sense) WHERE a.id = $a OR a.name = $a
MATCH (b:Sense) WHERE b.id = $b OR b.name = $b
WITH a, [way = (b)-[:HYPERNYM|INSTANCE_HYPERNYM*0..30]->() | way] AS ways_from_b
MATCH from_a = (a)-[:HYPERNYM|INSTANCE_HYPERNYM*0..30]->(shared)
UNWIND [way IN ways_from_b WHERE last(nodes(way)) = shared] AS from_b
MATCH above = (shared)-[:HYPERNYM|INSTANCE_HYPERNYM*0..30]->()
RETURN shared.id AS id, shared.name AS name, length(from_a) AS steps_from_a, length(from_b) AS steps_from_b,
  shared.definition AS definition, [from_a, from_b] AS picture
ORDER BY length(above) DESC, steps_from_a + steps_from_b, id
LIMIT 1
