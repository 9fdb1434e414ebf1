"""Checking many puzzles on many cores. The entry point is `running.check`.

`sources` turns paths into numbered `tasks`. `dispatch` spreads them over a pool of workers, either
our own `processes` or a caller's `executors`, and puts the results back in order. The workers' own
part is `performing`, with any `extras`. Of the `outputs`, `journal` keeps the results as `records`,
`spreadsheet` writes them as CSV, and `answers` writes the tournaments' solution file.
"""
