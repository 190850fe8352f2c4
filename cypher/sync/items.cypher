// The senses and sentences of some entries.
UNWIND $titles AS title
MATCH (:KgEntry {source: $source, title: title})<-[:IN_ENTRY]-(item:KgSense|KgGloss)
RETURN title, item.id AS id, item.hash AS hash, coalesce(item.retired, false) AS retired,
       item.pos AS pos, item.definition AS definition
ORDER BY id
