// A row is a sense's id, the text of one of its glosses, and that gloss's tagged spans.
UNWIND $rows AS row
MATCH (:KgSense {id: row[0]})-[:HAS_GLOSS]->(gloss:KgGloss)
WHERE gloss.text = row[1]
UNWIND row[2] AS span
MATCH (meant:KgSense {id: span[2]})
CREATE (gloss)-[:MEANS {start: span[0], end: span[1], origin: 'bootstrap', confidence: span[3]}]->(meant)
