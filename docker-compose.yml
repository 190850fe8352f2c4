# Neo4j for sensegraph, and optionally a service that recrawls on a timetable. See docs/server.md.
name: sensegraph

services:
  neo4j:
    image: neo4j:5.26.30-community
    restart: unless-stopped
    stop_grace_period: 2m
    ports:
      - 127.0.0.1:${KG_HTTP_PORT:-7474}:7474
      - 127.0.0.1:${KG_BOLT_PORT:-7687}:7687
    volumes:
      - neo4j-data:/data
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of at least 8 characters}
      NEO4J_server_bolt_advertised__address: 127.0.0.1:${KG_BOLT_PORT:-7687}
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 512m
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      # Nothing is reported to the makers, and neither a query nor Browser's page reaches a file or another host.
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_browser_remote__content__hostname__whitelist: 127.0.0.1
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_internal_dbms_cypher__ip__blocklist: 0.0.0.0/0,::/0
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:;
        font-src 'self' data:; worker-src 'self' blob:;
        connect-src 'self' ws://127.0.0.1:${KG_BOLT_PORT:-7687} http://127.0.0.1:${KG_BOLT_PORT:-7687}
        ws://localhost:${KG_BOLT_PORT:-7687} http://localhost:${KG_BOLT_PORT:-7687};
        frame-ancestors 'none'
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 10s
      timeout: 5s
      retries: 6
      start_period: 1m

  schedule:
    profiles: [schedule]
    build: .
    command: [schedule]
    init: true
    restart: on-failure:5
    depends_on:
      neo4j:
        condition: service_healthy
    volumes:
      - kg-data:/data
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD to a password of at least 8 characters}
      KG_CONTACT: ${KG_CONTACT:-}
      KG_SCHEDULE: ${KG_SCHEDULE:-0 3 * * 0 wiktionary}
      TZ: ${TZ:-UTC}

volumes:
  neo4j-data:
  kg-data:
