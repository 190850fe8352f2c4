// Every path from a sense up to its most general hypernym.
// $sense: sense, such as "dog.n.01".
MATCH (sense:Sense) WHERE sense.id = $sense OR sense.name = $sense
MATCH picture = (sense)-[:HYPERNYM|INSTANCE_HYPERNYM*0..30]->(top:Sense)
WHERE NOT (top)-[:HYPERNYM|INSTANCE_HYPERNYM]->()
RETURN length(picture) AS steps, [step IN nodes(picture) | step.name] AS names,
  [step IN nodes(picture) | step.id] AS ids, picture
ORDER BY steps, ids
