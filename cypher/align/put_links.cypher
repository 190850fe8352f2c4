// Rows of two sense ids, a score, a relation and a method. A pair that a person has decided on is left alone.
UNWIND $rows AS row
MATCH (start:KgSense {id: row[0]}), (end:KgSense {id: row[1]})
WHERE NOT EXISTS {
  (start)-[decision:ALIGNED_WITH|NOT_ALIGNED_WITH]-(end)
  WHERE decision:NOT_ALIGNED_WITH OR decision.reviewed OR decision.method IS NULL
}
MERGE (start)-[link:ALIGNED_WITH]->(end)
SET link.score = row[2], link.relation = row[3], link.method = row[4], link.reviewed = false
RETURN count(link)
