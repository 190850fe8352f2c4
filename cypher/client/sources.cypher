MATCH (source:KgSource) RETURN source.id AS id ORDER BY id
