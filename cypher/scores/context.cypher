// Personalized PageRank for one context. A sense that has no score loses that of the last context.
MATCH (sense:KgSense)
WITH sense, $scores[sense.id] AS score
WHERE score IS NOT NULL OR sense.ppr IS NOT NULL
SET sense.ppr = score
