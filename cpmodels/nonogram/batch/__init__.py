"""Checking many puzzles on many cores. The entry point is `running.check`.

`sources` turns paths into numbered `tasks`. `dispatch` spreads them over a crew, which is either
our own `processes` or a caller's `executors`, and restores their order. Each comes back `checked`,
and `journal` and `answers` write it down.
"""
