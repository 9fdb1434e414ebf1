"""Deduction and guesswork that save CP-SAT work. The entries are `deduce` and `Guesser`."""
