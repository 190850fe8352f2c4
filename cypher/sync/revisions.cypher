// An entry has no hash once its file has dropped it, and an empty one while it is not fully written.
MATCH (:KgSource {id: $source})<-[:FROM]-(entry:KgEntry)
WHERE entry.hash IS NOT NULL
RETURN entry.title AS title, CASE WHEN entry.hash <> '' THEN entry.revision END AS revision
