// Forget the last written context, in every dictionary.
MATCH (:KgSource {role: 'dictionary', loaded: true})<-[:FROM]-(sense:KgSense)
WHERE sense.ppr IS NOT NULL
REMOVE sense.ppr
