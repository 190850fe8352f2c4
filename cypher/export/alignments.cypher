// Every link between two live senses. A person's decision counts as certain.
MATCH (from:Sense)-[link:ALIGNED_WITH]->(to:Sense)
WHERE NOT coalesce(from.retired, false) AND NOT coalesce(to.retired, false)
RETURN from.id, to.id, coalesce(link.relation, 'exact') AS relation,
  CASE WHEN link.reviewed THEN 1.0 ELSE coalesce(link.score, 1.0) END AS score
