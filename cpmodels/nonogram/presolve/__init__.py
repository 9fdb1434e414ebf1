"""Deduction and guesswork that save CP-SAT work. Nothing here imports OR-Tools."""
