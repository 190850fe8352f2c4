// Every spelling that a loaded dictionary of this language lists. Wikipedia counts only when it stands
// alone: its articles bring new titles, so each load would reach further than the last.
MATCH (source:KgSource {language: $language, loaded: true, role: 'dictionary'})
WITH collect(source) AS sources
WITH sources, [source IN sources WHERE source.kind <> 'wikipedia'] AS dictionaries
UNWIND CASE WHEN dictionaries = [] THEN sources ELSE dictionaries END AS source
MATCH (source)<-[:FROM]-(sense:Sense)<-[listing:HAS_SENSE]-(word:Word)
WHERE NOT coalesce(sense.retired, false)
RETURN DISTINCT coalesce(listing.form, word.lemma) AS form
