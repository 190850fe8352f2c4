MATCH (:KgSource {id: $source})<-[:FROM]-(sense:KgSense)
RETURN sense.local_id AS local_id, sense.ili AS ili
