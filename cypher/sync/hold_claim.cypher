// The write locks the claim until this transaction ends, so nobody takes it over meanwhile.
MATCH (claim:KgClaim {source: $source})
SET claim.used = timestamp()
RETURN claim.holder AS holder
