// Each node that sensegraph makes has a public label and a private one, such as Sense and KgSense.
// Constraints and writes use the private label, so other nodes on a shared server are never touched.

// For people's queries. These come first so that the public label is the first that a node shows.
CREATE INDEX kg_source_lookup IF NOT EXISTS FOR (source:Source) ON (source.id);
CREATE INDEX kg_word_lookup IF NOT EXISTS FOR (word:Word) ON (word.lemma);
CREATE INDEX kg_sense_lookup IF NOT EXISTS FOR (sense:Sense) ON (sense.id);
CREATE INDEX kg_sense_name IF NOT EXISTS FOR (sense:Sense) ON (sense.name);
CREATE INDEX kg_entry_lookup IF NOT EXISTS FOR (entry:Entry) ON (entry.title);
CREATE INDEX kg_gloss_doc IF NOT EXISTS FOR (gloss:Gloss) ON (gloss.doc);
CREATE INDEX kg_run_lookup IF NOT EXISTS FOR (run:Run) ON (run.source);
CREATE INDEX kg_sense_key IF NOT EXISTS FOR ()-[listing:HAS_SENSE]-() ON (listing.key);

CREATE CONSTRAINT kg_source IF NOT EXISTS FOR (source:KgSource) REQUIRE source.id IS UNIQUE;
CREATE CONSTRAINT kg_entry IF NOT EXISTS FOR (entry:KgEntry) REQUIRE (entry.source, entry.title) IS UNIQUE;
CREATE CONSTRAINT kg_word IF NOT EXISTS FOR (word:KgWord) REQUIRE (word.lemma, word.pos, word.language) IS UNIQUE;
CREATE CONSTRAINT kg_sense IF NOT EXISTS FOR (sense:KgSense) REQUIRE sense.id IS UNIQUE;
CREATE CONSTRAINT kg_gloss IF NOT EXISTS FOR (gloss:KgGloss) REQUIRE gloss.id IS UNIQUE;
CREATE CONSTRAINT kg_claim IF NOT EXISTS FOR (claim:KgClaim) REQUIRE claim.source IS UNIQUE;

CREATE FULLTEXT INDEX kg_definitions IF NOT EXISTS FOR (sense:KgSense) ON EACH [sense.definition]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'standard-folding'}};
