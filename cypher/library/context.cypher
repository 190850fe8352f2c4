// The top senses of the context that "kg rank --write" last stored.
// $limit: integer, by default 25.
MATCH (sense:Sense) WHERE sense.ppr > 0
WITH sense ORDER BY sense.ppr DESC, sense.id LIMIT toInteger($limit)
RETURN sense.ppr AS ppr, sense.id AS id, sense.name AS name, sense.definition AS definition, sense AS picture
