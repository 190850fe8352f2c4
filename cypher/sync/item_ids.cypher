MATCH (:KgSource {id: $source})<-[:FROM]-(item:KgSense|KgGloss)
RETURN item.id AS id
