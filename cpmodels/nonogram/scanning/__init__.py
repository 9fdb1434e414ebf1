"""Reading a puzzle from a photo, a screenshot or a PDF. The entry point is `scans.scan`.

A page passes through these steps, each in its own file:

1. `pages`: from a file to pixels.
2. `holes` and `lattice`: find the ruled cells, and the map that flattens the page.
3. `cells` and `layout`: tell the grid from its clues, and which way is up.
4. `bands`, `numerals` and `recogniser`: cut the clues into numbers, and read each.
5. `colours`, `marks` and `transcripts`: list the likely readings of each line.
6. `choosing`: pick the likeliest readings that have a solution.

Each threshold's comment says what it tells apart. Its exact value is seldom derived, so check any
change with `python -m benchmarks scanning`.
"""
