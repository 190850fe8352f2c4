// Changes senses in place, so that whatever points to them stays.
// Returns the words and glosses that they no longer have.
UNWIND $rows AS item
MATCH (sense:KgSense {id: item.id}), (entry:KgEntry {source: $source, title: item.title})
SET sense += {
  name: item.name, pos: item.pos, definition: item.definition, retired: false, hash: item.hash,
  category: item.category, frames: item.frames, labels: item.labels, form_of: item.form_of,
  ili: coalesce(item.ili, sense.ili)
}
WITH item, sense, entry
CALL (sense, entry) {
  MATCH (sense)-[moved:IN_ENTRY]->(other:KgEntry)
  WHERE other <> entry
  DELETE moved
  CREATE (sense)-[:IN_ENTRY]->(entry)
}
CALL (item, sense) {
  MATCH (sense)-[relation {origin: $source}]->(target:KgSense)
  WHERE NOT [type(relation), target.id] IN item.relations
  DELETE relation
}
CALL (item, sense) {
  UNWIND item.glosses AS given
  MERGE (gloss:KgGloss:Gloss {id: given.id})
  MERGE (sense)-[:HAS_GLOSS]->(gloss)
  WITH given, gloss, [(gloss)-[means:MEANS {origin: 'bootstrap'}]->() WHERE gloss.text <> given.text | means] AS stale
  FOREACH (means IN stale | DELETE means)
  SET gloss += {text: given.text, kind: given.kind, n: given.n, retired: null}
}
CALL (item, sense) {
  MATCH (word:KgWord)-[listing:HAS_SENSE {origin: $source}]->(sense)
  WHERE NOT (word.lemma IN [listed IN item.words | listed.lemma] AND word.pos = item.pos AND word.language = $language)
  DELETE listing
  RETURN collect([word.lemma, word.pos, word.language]) AS words
}
CALL (item, sense) {
  UNWIND item.words AS listed
  MERGE (word:KgWord:Word {lemma: listed.lemma, pos: item.pos, language: $language})
  MERGE (word)-[listing:HAS_SENSE {origin: $source}]->(sense)
  SET listing += {
    rank: listed.rank, count: listed.count, key: listed.key, form: listed.form, inflections: listed.inflections
  }
}
RETURN words,
       [(sense)-[:HAS_GLOSS]->(gloss:KgGloss) WHERE NOT gloss.id IN [given IN item.glosses | given.id] | gloss.id] AS glosses
