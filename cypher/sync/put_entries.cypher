// Entries, with the senses that are new to the graph.
MATCH (source:KgSource {id: $source})
UNWIND $rows AS row
MERGE (entry:KgEntry:Entry {source: $source, title: row.title})
SET entry.hash = row.hash, entry.revision = row.revision, entry.url = row.url
FOREACH (_ IN CASE WHEN row.new THEN [1] ELSE [] END | CREATE (entry)-[:FROM]->(source))
FOREACH (item IN row.senses |
  CREATE (source)<-[:FROM]-(sense:Sense:KgSense {
    id: item.id, source: $source, local_id: item.local_id, name: item.name, pos: item.pos,
    definition: item.definition, retired: false, hash: item.hash, category: item.category,
    frames: item.frames, labels: item.labels, form_of: item.form_of, ili: item.ili
  })-[:IN_ENTRY]->(entry)
  FOREACH (gloss IN item.glosses |
    CREATE (sense)-[:HAS_GLOSS]->(:Gloss:KgGloss {id: gloss.id, text: gloss.text, kind: gloss.kind, n: gloss.n})
  )
  FOREACH (listed IN item.words |
    MERGE (word:KgWord:Word {lemma: listed.lemma, pos: item.pos, language: $language})
    CREATE (word)-[:HAS_SENSE {
      rank: listed.rank, count: listed.count, key: listed.key, form: listed.form,
      inflections: listed.inflections, origin: $source
    }]->(sense)
  )
)
