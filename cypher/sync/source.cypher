// What is stored about a source; no row if it is not there.
MATCH (source:KgSource {id: $source})
RETURN properties(source) AS source
