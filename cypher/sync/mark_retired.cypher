// Keeps senses and glosses for the sake of the user's work, without what was derived from them.
UNWIND $ids AS id
CALL (id) {
  MATCH (item:KgSense {id: id}) RETURN item
  UNION ALL
  MATCH (item:KgGloss {id: id}) RETURN item
}
SET item.retired = true, item.hash = null, item.pagerank = null, item.ppr = null
WITH item
MATCH (item)-[:HAS_GLOSS*0..1]->(part:KgSense|KgGloss)-[edge:MEANS|ALIGNED_WITH]-()
WHERE edge.origin = 'bootstrap'
  OR (edge.origin = 'corpus' AND part:KgGloss)
  OR (edge:ALIGNED_WITH AND edge.method IS NOT NULL AND NOT coalesce(edge.reviewed, false))
DELETE edge
