"""Many processes claim, renew, release and revoke at once, while some are killed.

python -m benchmarks.stress               SQLite, then again with the transaction taken out
python -m benchmarks.stress --postgres    several clones, a server restart and a wrong clock
"""
