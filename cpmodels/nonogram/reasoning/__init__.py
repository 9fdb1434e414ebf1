"""What hints, counts and explanations share. It has no entry point of its own.

`chains.py` records deductions, `unsatisfiable_cores.py` makes a core minimal, and `wording.py`
names cells, colours and clues.
"""
