UNWIND $ids AS id
MATCH (:KgSense {id: id})
RETURN id
