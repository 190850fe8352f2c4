// Entries that their file no longer has. One stays, with no hash, while anything points to it.
UNWIND $titles AS title
MATCH (entry:KgEntry {source: $source, title: title})
SET entry.hash = null
WITH entry
WHERE COUNT { (entry)--() } = 1
DETACH DELETE entry
