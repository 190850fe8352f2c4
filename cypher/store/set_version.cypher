MERGE (schema:KgSchema) SET schema.version = $version
