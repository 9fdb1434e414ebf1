"""Plain solvers and checkers that keep cpmodels honest: short, obviously right, never tuned.

They use the standard library alone, and share no code or algorithm with `cpmodels`.
"""
