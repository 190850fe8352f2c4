UNWIND $words AS given
MATCH (word:KgWord {lemma: given[0], pos: given[1], language: given[2]})
WHERE NOT EXISTS { (word)--() } AND size(labels(word)) = 2
  AND all(name IN keys(word) WHERE name IN ['lemma', 'pos', 'language'] OR name STARTS WITH 'kg_')
DELETE word
