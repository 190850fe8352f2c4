// A word across the dictionaries: the main senses of each, and which of them mean the same.
// $word: word, such as "bank".
// $limit: integer, by default 7. Senses from each dictionary; leading and aligned ones come first.
MATCH (:Word {lemma: toLower($word)})-[listing:HAS_SENSE]->(sense:Sense)-[origin:FROM]->(source:Source)
WHERE NOT coalesce(sense.retired, false)
WITH source, origin
ORDER BY coalesce(listing.rank <= 2, false) DESC, EXISTS { (sense)-[:ALIGNED_WITH]-() } DESC, listing.rank, sense.id
WITH source, collect(origin)[..toInteger($limit)] AS origins
UNWIND origins AS origin
WITH collect(origin) AS shown
UNWIND shown AS origin
WITH origin, startNode(origin) AS sense, endNode(origin) AS source, [each IN shown | startNode(each)] AS senses
RETURN source.id AS source, sense.id AS id, sense.pos AS pos, sense.definition AS definition,
  [(sense)-[:ALIGNED_WITH]-(other:Sense) | other.id] AS aligned,
  [sense, origin, source, [(sense)-[link:ALIGNED_WITH]->(other) WHERE other IN senses | link]] AS picture
