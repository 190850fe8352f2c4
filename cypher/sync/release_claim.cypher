MATCH (claim:KgClaim {source: $source, holder: $holder})
DELETE claim
