"""A backup is a zip file that any later release can restore, into SQLite or PostgreSQL.

`manifest.json` names the migrations that the database had, and each table's columns. `tables/NAME.jsonl` has a
row on each line. `sandbox.json` is there if the sandbox was used. What is encrypted stays so, and the key is there
only as the backup passphrase locks it.
"""
