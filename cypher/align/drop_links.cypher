// All the computed links from one dictionary to another. People's decisions stay.
MATCH (start:KgSense {source: $source})-[link:ALIGNED_WITH]->(end:KgSense {source: $target})
WHERE link.method IS NOT NULL AND NOT coalesce(link.reviewed, false)
CALL (link) { DELETE link } IN TRANSACTIONS OF 20000 ROWS
