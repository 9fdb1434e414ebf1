"""Reading a puzzle from a photo, a screenshot or a PDF. The entry point is `scans.scan`.

A page passes through these steps, each in its own file:

1. `options` and `pages`: from what the user says, and a file, to pixels.
2. `holes`, `frames` and `lattice`: find the ruled cells, and the map that flattens the page.
3. `cells` and `layout`: tell the grid from its clues, and which way is up.
4. `bands`, `fading` and `numerals`: find the clues' ink, and cut it into numbers.
5. `recogniser` and `strikes`: read each number.
6. `colours`, `signs`, `marks` and `transcripts`: read the marks, and list each line's readings.
7. `choosing`: pick the likeliest readings that have a solution.

After that, `amending` changes a number on the user's word, and `playing` draws a hint on the page.
For a puzzle that is already known, `progress` and `boards` read just the marks.

Each threshold's comment says what it tells apart. Its exact value is seldom derived, so check any
change with `python -m benchmarks scanning`.
"""
