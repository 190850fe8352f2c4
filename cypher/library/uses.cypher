// Corpus sentences and glosses in which a word has this sense, surest first.
// $sense: sense, such as "bank.n.01".
// $limit: integer, by default 25.
MATCH (sense:Sense) WHERE sense.id = $sense OR sense.name = $sense
MATCH (gloss:Gloss)-[means:MEANS]->(sense)
WITH sense, means, gloss ORDER BY means.confidence DESC, gloss.id, means.start LIMIT toInteger($limit)
RETURN gloss.id AS gloss, gloss.kind AS kind, means.origin AS origin, means.confidence AS confidence,
  means.start AS start, means.end AS end, gloss.text AS text, [gloss, means, sense] AS picture
