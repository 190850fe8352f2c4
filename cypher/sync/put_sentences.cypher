// New and changed corpus sentences, with the senses that the corpus gives their tokens.
MATCH (source:KgSource {id: $source})
UNWIND $rows AS row
MATCH (entry:KgEntry {source: $source, title: row.doc})
MERGE (gloss:KgGloss:Gloss {id: row.id})
SET gloss += {
  kind: 'sentence', text: row.text, doc: row.doc, n: row.n, starts: row.starts, tokens: row.tokens,
  lemmas: row.lemmas, tags: row.tags, hash: row.hash, retired: null
}
FOREACH (_ IN CASE WHEN row.new THEN [1] ELSE [] END | CREATE (source)<-[:FROM]-(gloss)-[:IN_ENTRY]->(entry))
WITH gloss, row.marks AS marks
UNWIND marks AS mark
MATCH (sense:KgSense {id: mark[3]})
CREATE (gloss)-[:MEANS {token: mark[0], start: mark[1], end: mark[2], origin: 'corpus', confidence: 1.0}]->(sense)
