// Global PageRank.
UNWIND $rows AS row
MATCH (sense:KgSense {id: row[0]})
SET sense.pagerank = row[1]
