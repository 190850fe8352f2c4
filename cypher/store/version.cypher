MATCH (schema:KgSchema) RETURN max(schema.version) AS version
