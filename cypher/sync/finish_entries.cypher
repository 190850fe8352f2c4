UNWIND $rows AS row
MATCH (entry:KgEntry {source: $source, title: row[0]})
SET entry.hash = row[1]
