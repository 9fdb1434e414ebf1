"""Which lines clash, and which slips in typing them would explain that.

`diagnosis.py` is the entry. `typos.py` lists every fix of one clue, and `closest.py` looks for
several slips. `readings.py` is the CP-SAT search under both, and under the scanning of a page.
"""
