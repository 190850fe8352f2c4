UNWIND $ids AS id
MATCH (:KgGloss {id: id})-[means:MEANS {origin: 'corpus'}]->(:KgSense)
DELETE means
