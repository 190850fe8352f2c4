// The senses and sentences of a source that are not retired.
MATCH (:KgSource {id: $source})<-[:FROM]-(item:KgSense|KgGloss)
WHERE NOT coalesce(item.retired, false)
RETURN count(item) AS size
