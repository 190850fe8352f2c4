// The words of the other dictionaries. With its own words too, each crawl of Wikipedia would reach further.
MATCH (source:KgSource {language: $language, loaded: true})<-[:FROM]-(sense:Sense)<-[listing:HAS_SENSE]-(word:Word)
WHERE source.id <> $source AND source.kind <> 'wikipedia' AND NOT coalesce(sense.retired, false)
RETURN DISTINCT coalesce(listing.form, word.lemma) AS form
