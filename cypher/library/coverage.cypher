// For each pair of dictionaries, the share of the first one's senses that have a counterpart in the second.
CALL () {
  MATCH (sense:Sense)-[:ALIGNED_WITH*1..2]-(other:Sense)
  WHERE other.source <> sense.source AND NOT (sense)-[:NOT_ALIGNED_WITH]-(other)
    AND NOT coalesce(sense.retired, false) AND NOT coalesce(other.retired, false)
  WITH sense.source AS source, other.source AS other, count(DISTINCT sense) AS aligned
  RETURN collect([source, other, aligned]) AS pairs
}
MATCH (source:Source {role: 'dictionary'})
WITH pairs, source, COUNT { (sense:Sense)-[:FROM]->(source) WHERE NOT coalesce(sense.retired, false) } AS senses
MATCH (other:Source {role: 'dictionary'}) WHERE other <> source AND senses > 0
WITH source.id AS source, other.id AS other, senses,
  coalesce([pair IN pairs WHERE pair[..2] = [source.id, other.id]][0][2], 0) AS aligned
RETURN source, other, senses, aligned, toFloat(aligned) / senses AS share
ORDER BY source, other
