// For each row of two sense ids, in order: the senses, a word that they share, and the edges between them.
UNWIND range(0, size($rows) - 1) AS place
MATCH (start:Sense {id: $rows[place][0]})-[:FROM]->(source:KgSource), (end:Sense {id: $rows[place][1]})-[:FROM]->(target:KgSource)
RETURN [start.id, end.id] AS ids, [source.id, target.id] AS sources,
  [sense IN [start, end] | coalesce(sense.retired, false)] AS retired,
  [sense IN [start, end] | coalesce(
    [(sense)-[:HAS_GLOSS]->(gloss {kind: 'definition'}) WHERE gloss.retired IS NULL | gloss.text][0], '')] AS definitions,
  coalesce(COLLECT {
    MATCH (word:Word)-[:HAS_SENSE]->(start)
    RETURN word.lemma ORDER BY NOT word.lemma IN [(other:Word)-[:HAS_SENSE]->(end) | other.lemma], word.lemma
  }[0], '') AS word,
  coalesce(end.pos, 'x') AS pos,
  COLLECT {
    MATCH (start)-[edge:ALIGNED_WITH|NOT_ALIGNED_WITH]-(end)
    RETURN edge {
      .relation, .score, .note, .definitions, forward: startNode(edge) = start, rejected: edge:NOT_ALIGNED_WITH,
      reviewed: coalesce(edge.reviewed, edge.method IS NULL)
    } AS facts ORDER BY facts.rejected
  } AS edges
ORDER BY place
