// The senses one step from a sense. Direction "out" reads: the neighbour is this sense's hypernym, and so on.
// $sense: sense, such as "dog.n.01".
// $limit: integer, by default 100.
MATCH (sense:Sense) WHERE sense.id = $sense OR sense.name = $sense
MATCH picture = (sense)-[link:!NOT_ALIGNED_WITH&!MEANS]-(other:Sense)
WHERE NOT coalesce(other.retired, false)
RETURN type(link) AS relation, CASE startNode(link) WHEN sense THEN 'out' ELSE 'in' END AS direction,
  other.id AS id, other.name AS name, other.definition AS definition, picture
ORDER BY direction DESC, relation, name, id
LIMIT toInteger($limit)
