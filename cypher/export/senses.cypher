// One row for each live sense of a dictionary, with its neighbours collected in lists.
MATCH (sense:Sense)-[:FROM]->(:KgSource {id: $source})
WHERE NOT coalesce(sense.retired, false) AND sense.id IS NOT NULL
WITH sense ORDER BY sense.id
RETURN sense.id, sense.local_id, sense.name, sense.pos, sense.category, sense.frames, sense.form_of, sense.labels,
  sense.ili,
  [(sense)-[:IN_ENTRY]->(entry) | entry.url][0] AS url,
  [(word:Word)-[has:HAS_SENSE]->(sense) |
    [word.lemma, has.form, has.rank, has.count, has.key, has.inflections]] AS words,
  [(sense)-[:HAS_GLOSS]->(gloss) WHERE gloss.text IS NOT NULL AND gloss.retired IS NULL |
    [coalesce(gloss.kind, 'definition'), coalesce(gloss.n, 0), gloss.text,
     [(gloss)-[means:MEANS]->(meant) WHERE means.start IS NOT NULL | [means.start, meant.id]]]] AS glosses,
  [(sense)-[relation]->(other:Sense) WHERE NOT type(relation) IN ['ALIGNED_WITH', 'NOT_ALIGNED_WITH'] |
    [type(relation), other.id]] AS relations
