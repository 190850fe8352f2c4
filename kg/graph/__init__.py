"""Neo4j: the local server, connections, sync and the client."""
