"""Which lines clash, and which slips in typing them would explain that.

A slip is one mistake in copying the clues, and an edit undoes it. `diagnosis.py` is the entry.
`reversals.py` tries the clues in reverse order, `typos.py` lists every fix of one clue, and
`closest.py` looks for several slips. The last two use the CP-SAT model in `readings.py`, and so
does the scanning of a page.
"""
