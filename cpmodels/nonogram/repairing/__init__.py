"""Making an ambiguous picture unique. `repairs.py` is the entry."""
