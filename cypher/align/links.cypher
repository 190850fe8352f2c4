// Whatever joins the senses of two dictionaries, with the source's sense first. `is_ours` is false for a person's work.
MATCH (start)-[link:ALIGNED_WITH|NOT_ALIGNED_WITH]->(end)
WHERE [start.source, end.source] IN [[$source, $target], [$target, $source]]
WITH link, CASE start.source WHEN $source THEN [start.id, end.id] ELSE [end.id, start.id] END AS ends,
  start.source = $source AND link:ALIGNED_WITH AND link.method IS NOT NULL
    AND NOT coalesce(link.reviewed, false) AS is_ours
RETURN ends[0], ends[1], is_ours, toFloatOrNull(link.score),
  coalesce(toStringOrNull(link.relation), ''), coalesce(toStringOrNull(link.method), '')
