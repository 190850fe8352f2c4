// Those senses and glosses that carry anything which sensegraph could not make again from this source:
// an edge, a decision, a label or a property of the user's, or a tag from another corpus.
UNWIND $ids AS id
CALL (id) {
  MATCH (part:KgGloss {id: id}) RETURN part
  UNION ALL
  MATCH (:KgSense {id: id})-[:HAS_GLOSS*0..1]->(part:KgSense|KgGloss) RETURN part
}
WITH id, part
WHERE size(labels(part)) > 2
  OR any(name IN keys(part) WHERE NOT name STARTS WITH 'kg_' AND NOT name IN [
    'id', 'source', 'local_id', 'name', 'pos', 'definition', 'retired', 'hash', 'category', 'frames', 'labels',
    'form_of', 'ili', 'pagerank', 'ppr', 'text', 'kind', 'n', 'doc', 'starts', 'tokens', 'lemmas', 'tags'
  ])
  OR EXISTS {
    MATCH (part)-[edge]-(other)
    WHERE NOT coalesce(CASE type(edge)
      WHEN 'FROM' THEN other:KgSource
      WHEN 'IN_ENTRY' THEN other:KgEntry
      WHEN 'HAS_GLOSS' THEN other:KgGloss OR other:KgSense
      WHEN 'MEANS' THEN edge.origin = 'bootstrap'
        OR (edge.origin = 'corpus' AND startNode(edge).id STARTS WITH $source + ':')
      WHEN 'ALIGNED_WITH' THEN edge.method IS NOT NULL AND NOT coalesce(edge.reviewed, false)
      ELSE edge.origin = $source
    END, false)
  }
RETURN DISTINCT id
