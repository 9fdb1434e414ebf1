"""Slips as a person makes them, planted in puzzles in black and white."""

from cpmodels import nonogram

CLUE_SLIPS = ["changed", "changed", "changed", "missing", "extra", "swapped", "joined"]
SLIPS = [*CLUE_SLIPS, "skipped", "repeated", "exchanged"]


def plant(rng, clues, slip):
    """The clues of one axis with a slip at a random place. It may change nothing."""
    clues = list(clues)
    clue = list(clues[index := rng.randrange(len(clues))])
    if slip == "skipped":
        del clues[index]
    elif slip == "repeated":
        clues.insert(index, clues[index])
    elif slip == "exchanged":
        clues[index : index + 2] = clues[index : index + 2][::-1]
    elif clue:
        at = rng.randrange(len(clue))
        one, *two = clue[at : at + 2]
        clue[at : at + 2] = {
            "changed": [max(1, one + rng.choice([-3, -2, -1, -1, 1, 1, 2, 3])), *two],
            "missing": two,
            "extra": [rng.choice([one, 1, 2, 3]), one, *two],
            "swapped": [*two, one],
            "joined": [int("".join(map(str, [one, *two])))],
        }[slip]
        clues[index] = tuple(clue)
    return clues


def with_slips(rng, puzzle, slips):
    """The puzzle with each of these slips, placed so that it is impossible."""
    while True:
        axes = [list(puzzle.rows), list(puzzle.columns)]
        for slip in slips:
            before = list(axes)
            for _ in range(10_000):
                axis = rng.randrange(2)
                axes[axis] = plant(rng, axes[axis], slip)
                if axes != before:
                    break
            else:
                raise ValueError(f"this puzzle has no place for the slip {slip!r}")
        typed = nonogram.Puzzle(*axes)
        if nonogram.solve(typed, max_solutions=1).status == "impossible":
            return typed
