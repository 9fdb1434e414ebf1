"""What hints, counts and explanations share. It has no entry point of its own.

`chains.py` records the steps of line logic, `unsatisfiable_cores.py` finds a minimal set of lines
or cells that clash, and `wording.py` names cells, lines, colours and clues.
"""
