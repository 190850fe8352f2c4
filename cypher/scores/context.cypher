// Personalized PageRank for one context.
UNWIND $rows AS row
MATCH (sense:KgSense {id: row[0]})
SET sense.ppr = row[1]
