// Each row's decision (a relation, 'rejected' or 'undecided') replaces whatever joined its two senses.
UNWIND $rows AS row
MATCH (start:Sense {id: row.start})-[:FROM]->(:KgSource), (end:Sense {id: row.end})-[:FROM]->(:KgSource)
WITH row, start, end, [(start)-[edge:ALIGNED_WITH|NOT_ALIGNED_WITH]-(end) | edge] AS earlier
WITH row, start, end, earlier, coalesce([edge IN earlier | properties(edge)][0], {}) AS kept
FOREACH (edge IN earlier | DELETE edge)
WITH row, start, end, kept, {
  method: 'manual', reviewed: true, recheck: null, definitions: row.definitions,
  note: CASE row.note WHEN '' THEN kept.note ELSE row.note END
} AS decided
FOREACH (_ IN CASE WHEN row.decision = 'rejected' THEN [1] ELSE [] END |
  CREATE (start)-[edge:NOT_ALIGNED_WITH]->(end)
  SET edge = kept, edge += decided, edge.relation = null, edge.score = null
)
FOREACH (_ IN CASE WHEN row.decision IN ['rejected', 'undecided'] THEN [] ELSE [1] END |
  CREATE (start)-[edge:ALIGNED_WITH]->(end)
  SET edge = kept, edge += decided, edge.relation = row.decision, edge.score = 1.0
)
