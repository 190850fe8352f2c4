// How much each dictionary holds, for choosing the hub of each language.
MATCH (source:KgSource {role: 'dictionary', loaded: true})
RETURN source.id, source.language,
  EXISTS { (source)<-[:FROM]-(:Sense)<-[has:HAS_SENSE]-() WHERE has.count > 0 } AS counted,
  COUNT { (source)<-[:FROM]-(:Sense) } AS senses
