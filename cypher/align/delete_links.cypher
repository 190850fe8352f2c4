// Rows of two sense ids, whose computed link is to go.
UNWIND $rows AS row
MATCH (:KgSense {id: row[0]})-[link:ALIGNED_WITH]->(:KgSense {id: row[1]})
WHERE link.method IS NOT NULL AND NOT coalesce(link.reviewed, false)
DELETE link
