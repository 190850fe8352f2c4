// For each of $names, its senses: by id, name, key, or the id that a dictionary itself gave. WordNet's come first.
CALL () { MATCH (source:Source) RETURN collect(source.id + ':') AS prefixes }
UNWIND $names AS name
CALL (name, prefixes) {
  UNWIND [''] + prefixes AS prefix
  MATCH (sense:Sense {id: prefix + name}) RETURN sense
  UNION
  MATCH (sense:Sense {name: name}) RETURN sense
  UNION
  MATCH ()-[:HAS_SENSE {key: name}]->(sense) RETURN sense
}
WITH name, sense ORDER BY sense.id <> name, coalesce(sense.retired, false), sense.source <> 'wn30', sense.id
RETURN name, collect(sense.id)[0] AS id
