// Reverse look-up: the senses whose definitions best match a description.
// $text: text, such as "sloping land beside water".
// $limit: integer, by default 10.
WITH trim(reduce(plain = toLower($text), sign IN split('+-&|!(){}[]^"~*?:\\/\t\r\n', '') |
  replace(plain, sign, ' '))) AS terms  // so that nothing is read as search syntax
WHERE terms <> ''
CALL db.index.fulltext.queryNodes('kg_definitions', terms) YIELD node AS sense, score
WHERE NOT coalesce(sense.retired, false)
WITH sense, score LIMIT toInteger($limit)
RETURN score, sense.id AS id, [(word:Word)-[:HAS_SENSE]->(sense) | word.lemma] AS words, sense.pos AS pos,
  sense.definition AS definition, [way = (:Word)-[:HAS_SENSE]->(sense) | way] AS picture
ORDER BY score DESC, id
