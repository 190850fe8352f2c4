// How many edges join a source, or its entries, to nodes that sensegraph did not make.
MATCH (:KgSource {id: $source})<-[:FROM*0..1]-(ours:KgSource|KgEntry)-[edge]-(:!KgSource&!KgEntry&!KgSense&!KgGloss)
RETURN count(edge) AS edges
