"""Checking many puzzles on many cores.

`sources` turns paths into numbered tasks. `dispatch` spreads them over a crew, which is either our
own `processes` or a caller's `executors`, and restores their order. `journal` and `answers` write
the results, and `running` joins the parts.
"""
