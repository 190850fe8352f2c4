// What a recrawl compares with. An entry that is not fully written has no revision, so it is fetched again.
MATCH (:KgSource {id: $source})<-[:FROM]-(entry:KgEntry)
WHERE entry.hash IS NOT NULL
RETURN
  entry.title AS title,
  CASE WHEN entry.hash <> '' THEN entry.revision END AS revision,
  COLLECT {
    MATCH (entry)<-[:IN_ENTRY]-(:KgSense {retired: false})<-[listing:HAS_SENSE {origin: $source}]-()
    WITH listing.form AS form, min(listing.rank) AS rank
    RETURN [form, rank]
  } AS words
