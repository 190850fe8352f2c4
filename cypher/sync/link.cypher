// Relations between the senses of one source. $fresh says that none of them can be there already.
UNWIND $rows AS row
MATCH (sense:KgSense {id: row[0]})
UNWIND row[1] AS relation
MATCH (target:KgSense {id: relation[1]})
WHERE CASE WHEN $fresh THEN true ELSE NOT EXISTS {
  (sense)-[stored {origin: $source}]->(target) WHERE type(stored) = relation[0]
} END
WITH sense, target, relation[0] AS type
CREATE (sense)-[:$(type) {origin: $source}]->(target)
