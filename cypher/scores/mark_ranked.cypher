// Set last, so that a write-back that was cut short is done again.
MATCH (source:KgSource {id: $source})
SET source.kg_ranked = $checksum
