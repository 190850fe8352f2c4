UNWIND $rows AS row
MATCH (sense:KgSense {id: row[0]})
SET sense.ili = row[1]
