// The last step of a removal, once its senses and sentences are gone.
MATCH (source:KgSource {id: $source})
OPTIONAL MATCH (source)<-[:FROM]-(entry:KgEntry)
WITH source, entry LIMIT 10000
WITH source, collect(entry) AS entries
FOREACH (node IN CASE WHEN entries = [] THEN [source] ELSE entries END | DETACH DELETE node)
RETURN size(entries) AS entries
