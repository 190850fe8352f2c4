// The last step of a removal, once its senses and sentences are gone.
// The claim goes with the source: after that, no rerun would find anything to remove.
MATCH (source:KgSource {id: $source}), (claim:KgClaim {source: $source})
OPTIONAL MATCH (source)<-[:FROM]-(entry:KgEntry)
WITH source, claim, entry LIMIT 10000
WITH source, claim, collect(entry) AS entries
FOREACH (node IN CASE WHEN entries = [] THEN [source, claim] ELSE entries END | DETACH DELETE node)
RETURN size(entries) AS entries
