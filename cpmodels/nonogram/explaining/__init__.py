"""Which lines clash, and which edits of a clue would mend that. `diagnosis.py` is the entry."""
