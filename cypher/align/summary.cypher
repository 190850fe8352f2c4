// Each pairing of dictionaries, or the one named, with how many links and decisions it has.
MATCH (source:KgSource)-[pairing:ALIGNED_TO]->(target:KgSource)
WHERE $source IS NULL OR (source.id = $source AND target.id = $target)
CALL (source, target) {
  OPTIONAL MATCH (start:KgSense {source: source.id})-[link:ALIGNED_WITH|NOT_ALIGNED_WITH]->(:KgSense {source: target.id})
  RETURN min(CASE WHEN link.reviewed = false THEN link.method END) AS method,
    count(CASE WHEN link:ALIGNED_WITH THEN 1 END) AS links,
    count(DISTINCT CASE WHEN link:ALIGNED_WITH THEN start END) AS linked_senses,
    count(CASE WHEN link:ALIGNED_WITH AND link.reviewed THEN 1 END) AS accepted,
    count(CASE WHEN link:NOT_ALIGNED_WITH THEN 1 END) AS rejected, count(link.recheck) AS to_recheck
}
RETURN source.id AS source, target.id AS target, coalesce(method, pairing.method) AS method,
  links, linked_senses, accepted, rejected, to_recheck
ORDER BY source, target
