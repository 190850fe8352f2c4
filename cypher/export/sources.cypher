// Every source whose sync has finished at least once.
MATCH (source:KgSource {loaded: true})
RETURN properties(source) AS source
ORDER BY source.id
