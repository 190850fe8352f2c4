// Deletes senses, with their glosses, and sentences. Returns the words that listed them.
UNWIND $ids AS id
CALL (id) {
  MATCH (item:KgSense {id: id}) RETURN item
  UNION ALL
  MATCH (item:KgGloss {id: id}) RETURN item
}
// What pointed here is marked unfinished, so that its next sync links it again if the sense comes back.
CALL (item) {
  MATCH (item)<-[edge]-(other:KgSense|KgGloss)-[:IN_ENTRY]->(entry:KgEntry)
  WHERE edge.origin IN [$source, 'corpus'] AND entry.hash IS NOT NULL
  SET entry.hash = '', other.hash = CASE WHEN other:KgSense THEN other.hash END
}
WITH item, [(word:KgWord)-[:HAS_SENSE]->(item) | [word.lemma, word.pos, word.language]] AS words,
     [(item)-[:HAS_GLOSS]->(gloss:KgGloss) WHERE gloss.id STARTS WITH item.id + '#' | gloss] AS glosses
FOREACH (gloss IN glosses | DETACH DELETE gloss)
DETACH DELETE item
RETURN words
