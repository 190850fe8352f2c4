// A decision keeps the two definitions that it was about, and has `recheck` while they differ from today's.
// One that was written in Cypher is taken to be about today's. Returns how many are newly flagged.
MATCH (start:KgSense)-[decision:ALIGNED_WITH|NOT_ALIGNED_WITH]->(end:KgSense)
WHERE decision:NOT_ALIGNED_WITH OR decision.reviewed
WITH decision, decision.recheck AS before, [sense IN [start, end] | coalesce(
  [(sense)-[:HAS_GLOSS]->(gloss {kind: 'definition'}) WHERE gloss.retired IS NULL | gloss.text][0], '')] AS today
SET decision.definitions = coalesce(decision.definitions, today)
SET decision.recheck = CASE WHEN decision.definitions <> today THEN true END
RETURN count(CASE WHEN decision.recheck AND before IS NULL THEN 1 END)
