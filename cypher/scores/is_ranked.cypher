// Whether every sense carries its PageRank on the graph with this checksum.
MATCH (source:KgSource {id: $source})
RETURN source.kg_ranked = $checksum
  AND COUNT { (source)<-[:FROM]-(sense:KgSense) WHERE sense.pagerank IS NOT NULL } >= $senses AS ranked
