CREATE (run:Run:KgRun)
SET run = $run, run.finished = datetime()
