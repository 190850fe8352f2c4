UNWIND $titles AS title
MATCH (entry:KgEntry {source: $source, title: title})
RETURN title, entry.hash AS hash, entry.revision AS revision, entry.url AS url
