// Senses that one dictionary has and another lacks: those with no counterpart there.
// $source: source, such as "wiktionary". The dictionary that has them.
// $other: source, by default "wn30". The dictionary that lacks them.
// $word: word, by default null. Only this word's senses.
// $limit: integer, by default 100.
CALL () {
  MATCH (:Word {lemma: toLower($word)})-[:HAS_SENSE]->(sense:Sense) WHERE sense.source = $source
  RETURN sense
  UNION
  UNWIND CASE WHEN $word IS NULL THEN [$source + ':'] ELSE [] END AS prefix
  MATCH (sense:Sense) WHERE sense.id STARTS WITH prefix
  RETURN sense
}
WITH sense
WHERE NOT coalesce(sense.retired, false) AND sense.form_of IS NULL AND NOT EXISTS {
  MATCH (sense)-[:ALIGNED_WITH*1..2]-(other:Sense)
  WHERE other.source = $other AND NOT coalesce(other.retired, false) AND NOT (sense)-[:NOT_ALIGNED_WITH]-(other)
}
WITH sense LIMIT toInteger($limit)
RETURN sense.id AS id, [(word:Word)-[:HAS_SENSE]->(sense) | word.lemma] AS words, sense.pos AS pos,
  sense.definition AS definition, [way = (:Word)-[:HAS_SENSE]->(sense) | way] AS picture
ORDER BY id
