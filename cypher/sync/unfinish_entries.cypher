// Before a removal: if it is cut short, adding the source again must not take these entries for whole.
MATCH (:KgSource {id: $source})<-[:FROM]-(entry:KgEntry)
CALL (entry) { SET entry.hash = '' } IN TRANSACTIONS OF 20000 ROWS
