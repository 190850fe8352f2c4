MATCH (:KgSource {id: $source})-[pairing:ALIGNED_TO]->(:KgSource {id: $target})
DELETE pairing
