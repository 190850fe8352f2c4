// Links and rejections between live senses that involve all of $sources.
MATCH (start:KgSense)-[link:ALIGNED_WITH|NOT_ALIGNED_WITH]->(end:KgSense)
WHERE all(source IN $sources WHERE source IN [start.source, end.source])
  AND NOT coalesce(start.retired, false) AND NOT coalesce(end.retired, false)
WITH start, link, end ORDER BY start.id, end.id
RETURN [sense IN [start, end] | [
    sense.source, sense.id,
    COLLECT { MATCH (word:Word)-[:HAS_SENSE]->(sense) RETURN word.lemma ORDER BY word.lemma },
    coalesce([(sense)-[:HAS_GLOSS]->(gloss {kind: 'definition'}) WHERE gloss.retired IS NULL | gloss.text][0], '')
  ]] AS ends,
  link:NOT_ALIGNED_WITH AS rejected, link:NOT_ALIGNED_WITH OR coalesce(link.reviewed, link.method IS NULL) AS decided,
  link.relation AS relation, link.method AS method, link.score AS score, toStringOrNull(link.note) AS note
