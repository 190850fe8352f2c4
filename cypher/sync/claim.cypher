MERGE (claim:KgClaim {source: $source})
SET claim.holder = $holder
