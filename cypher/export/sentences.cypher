// A corpus's sentences in reading order, each with its tagged tokens.
MATCH (gloss:Gloss {kind: 'sentence'})-[:FROM]->(:KgSource {id: $source})
WHERE gloss.retired IS NULL
WITH gloss ORDER BY gloss.doc, gloss.n
RETURN gloss.doc, gloss.text, gloss.starts, gloss.tokens, gloss.lemmas, gloss.tags,
  [(gloss)-[means:MEANS]->(sense) WHERE means.token IS NOT NULL | [means.token, sense.id]] AS marks
