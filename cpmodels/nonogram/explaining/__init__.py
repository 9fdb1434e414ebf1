"""The parts of `explain`: which lines clash, and which edits of a clue would mend that."""
