// The dictionaries and corpora that are loaded.
MATCH (source:Source {loaded: true})
RETURN source.id AS id, source.name AS name, source.role AS role, source.version AS version,
  source.language AS language, source.licence AS licence, source AS picture
ORDER BY id
