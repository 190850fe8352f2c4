MATCH (run:Run:KgRun {source: $source, action: $action})
RETURN properties(run) AS run
ORDER BY run.started DESC
LIMIT 1
