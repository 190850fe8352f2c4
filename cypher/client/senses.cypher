// Whole senses, for words ($lemmas) or by id ($ids), in one round trip.
CALL () {
  UNWIND $lemmas AS lemma
  MATCH (word:Word {lemma: lemma})-[listing:HAS_SENSE]->(sense:Sense)
  WHERE NOT coalesce(sense.retired, false) AND ($pos IS NULL OR word.pos IN [$pos, 'x'])
    AND ($source IS NULL OR sense.source = $source) AND ($language IS NULL OR word.language = $language)
  RETURN lemma AS asked, sense, listing.rank AS rank
  UNION ALL
  UNWIND $ids AS id
  MATCH (sense:Sense {id: id})
  RETURN id AS asked, sense, 0 AS rank
}
RETURN asked, rank,
  [sense.id, sense.name, sense.source, sense.pos, sense.definition, sense.pagerank, sense.ppr, sense.category,
   sense.ili, [(sense)-[:IN_ENTRY]->(entry) | entry.url][0], coalesce(sense.retired, false)] AS fields,
  [(word:Word)-[has:HAS_SENSE]->(sense) |
    [word.lemma, coalesce(has.form, word.lemma), word.pos, word.language, has.rank, has.count, has.key]] AS words,
  COLLECT {
    MATCH (sense)-[:HAS_GLOSS]->(gloss) WHERE NOT coalesce(gloss.retired, false)
    RETURN [gloss.id, gloss.kind, gloss.text] ORDER BY gloss.kind, gloss.n
  } AS glosses,
  [(sense)-[link:ALIGNED_WITH]-(other) |
    [startNode(link).id, endNode(link).id, link.relation, link.score, link.method,
     coalesce(link.reviewed, false)]] AS alignments
