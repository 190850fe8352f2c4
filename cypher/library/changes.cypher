// What the last crawl of each source changed: the total of each kind of change, with the senses on record.
// $source: source, by default null. Only this source.
// $action: text, by default "crawl". With "add", the last load of a file.
MATCH (run:Run) WHERE run.action = $action AND ($source IS NULL OR run.source = $source)
WITH run ORDER BY run.started DESC
WITH run.source AS source, collect(run)[0] AS run
UNWIND ['added', 'changed', 'retired', 'unchanged'] AS change
WITH source, run, change WHERE run[change] > 0 OR change = 'unchanged'
UNWIND coalesce(run[change + '_ids'], [null]) AS id
OPTIONAL MATCH (sense:Sense {id: id})
RETURN source, run.finished AS finished, run.ok AS ok, change, run[change] AS total, id,
  sense.definition AS definition, sense AS picture
ORDER BY source, change, id
