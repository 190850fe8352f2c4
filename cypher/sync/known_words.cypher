// Every spelling that a loaded dictionary of this language lists.
MATCH (:KgSource {language: $language, loaded: true})<-[:FROM]-(sense:Sense)<-[listing:HAS_SENSE]-(word:Word)
WHERE NOT coalesce(sense.retired, false)
RETURN DISTINCT coalesce(listing.form, word.lemma) AS form
