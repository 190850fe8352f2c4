// The pairs most in need of a person: decisions whose definitions changed, then the weakest links.
MATCH (start:KgSense)-[link:ALIGNED_WITH|NOT_ALIGNED_WITH]->(end:KgSense)
WHERE (link.recheck OR (link:ALIGNED_WITH AND NOT coalesce(link.reviewed, false) AND link.score < $below))
  AND ($source IS NULL OR $source IN [start.source, end.source])
  AND NOT coalesce(start.retired, false) AND NOT coalesce(end.retired, false)
WITH start, end, min(CASE WHEN link.recheck THEN -1 ELSE link.score END) AS certainty
RETURN start.id, end.id
ORDER BY certainty, start.id, end.id LIMIT $limit
