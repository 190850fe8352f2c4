// A word's senses in every dictionary, highest PageRank first.
// $word: word, such as "bank".
// $pos: pos, by default null. One of n, v, a and r.
MATCH picture = (word:Word {lemma: toLower($word)})-[listing:HAS_SENSE]->(sense:Sense)-[:FROM]->(source:Source)
WHERE NOT coalesce(sense.retired, false) AND ($pos IS NULL OR word.pos IN [$pos, 'x'])
RETURN source.id AS source, sense.id AS id, sense.name AS name, sense.pos AS pos, listing.rank AS rank,
  sense.pagerank AS pagerank, sense.definition AS definition, picture
ORDER BY coalesce(pagerank, 0) DESC, id
