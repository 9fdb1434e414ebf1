"""Checking many puzzles on many cores. The entry point is `running.check`.

`sources` turns paths into numbered `tasks`. `dispatch` spreads them over a pool of workers, either
our own `processes` or a caller's `executors`, and puts the results back in order. `journal` keeps
them as `records` in the results file, and `answers` writes the tournaments' solution file.
"""
