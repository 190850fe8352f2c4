// What each source holds, and its latest run.
MATCH (source:KgSource)
RETURN properties(source) AS source,
  COUNT { (source)<-[:FROM]-(sense:Sense) WHERE NOT coalesce(sense.retired, false) } AS senses,
  COUNT { (source)<-[:FROM]-(:Gloss) } AS sentences,
  COUNT { (source)<-[:FROM]-(:Entry) } AS entries,
  COLLECT {
    MATCH (run:KgRun {source: source.id})
    RETURN [run.action, toString(run.finished), run.ok] ORDER BY run.started DESC LIMIT 1
  }[0] AS run
ORDER BY source.id
