// Changes with every write, whoever makes it.
SHOW DATABASES YIELD name, home, databaseID, lastCommittedTxn
WHERE name = $database OR ($database IS NULL AND home)
RETURN databaseID, lastCommittedTxn
