// A word across the dictionaries: the first senses of each, and which of them mean the same.
// $word: word, such as "bank".
// $limit: integer, by default 6. Senses from each dictionary.
MATCH (word:Word {lemma: toLower($word)})-[listing:HAS_SENSE]->(sense:Sense)-[origin:FROM]->(source:Source)
WHERE NOT coalesce(sense.retired, false)
WITH source, sense, origin ORDER BY listing.rank, sense.pagerank DESC, sense.id
WITH source, collect([sense, origin])[..toInteger($limit)] AS first
UNWIND first AS pair
WITH source, pair[0] AS sense, pair[1] AS origin
RETURN source.id AS source, sense.id AS id, sense.pos AS pos, sense.definition AS definition,
  [(sense)-[:ALIGNED_WITH]-(other:Sense) | other.id] AS aligned,
  [sense, origin, source, [link = (sense)-[:ALIGNED_WITH]->(:Sense) | link]] AS picture
