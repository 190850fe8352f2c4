// The senses that a corpus may mean by each key: a sense key, a sense id, a name, or a dictionary's own id.
UNWIND $keys AS key
CALL (key) {
  MATCH ()-[:HAS_SENSE {key: key}]->(sense:KgSense) RETURN sense
  UNION
  MATCH (sense:Sense {name: key}) WHERE sense:KgSense RETURN sense
  UNION
  UNWIND $prefixes AS prefix
  MATCH (sense:KgSense {id: prefix + key}) RETURN sense
}
RETURN key, sense.source AS source, sense.id AS id
