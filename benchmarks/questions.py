"""How long hint, explain and count take on 25x20 puzzles, in a process that has warmed up."""

import random
import statistics
from dataclasses import replace
from functools import partial

from benchmarks.report import Table, duration, timed
from cpmodels import nonogram
from tests.nonogram.generators import random_picture

SHORT_LIMIT = 2  # seconds: what an impatient user would allow
TIME_LIMIT = 10  # for each typo, so that the hardest do not hold up the run


def random_puzzles(density, number):
    pictures = (random_picture(random.Random(seed), 25, 20, density) for seed in range(number))
    return [nonogram.Puzzle.from_picture(picture) for picture in pictures]


def spread(times):
    return duration(statistics.median(times)), duration(max(times))


def hints():
    table = Table("A hint", ["Puzzle", "Goal in the file", "Hints", "Median", "Slowest"])
    for name, keeps_goal in (("lighthouse", False), ("hard", True), ("hard", False)):
        puzzle = nonogram.example(name)
        solution = nonogram.solve(puzzle).solution
        puzzle = replace(puzzle, goal=solution if keeps_goal else None)
        grids = [None, *(step.picture for step in nonogram.steps(puzzle))][:-1:3]
        times = []
        for grid in grids:
            hint, seconds = timed(partial(nonogram.hint, puzzle, grid))
            assert hint.cells
            assert all(hint.picture[r][c] == solution[r][c] for r, c in hint.cells)
            times.append(seconds)
        table.add(name, "yes" if keeps_goal else "no", len(times), *spread(times))
    return table


def with_typo(rng, puzzle, slip):
    """The puzzle, made impossible by a changed, a missing, an extra or a swapped number."""
    while True:
        clues = [list(clue) for clue in puzzle.rows + puzzle.columns]
        clue = rng.choice([clue for clue in clues if len(clue) > 1])
        at = rng.randrange(len(clue) - 1)
        one, two = clue[at : at + 2]
        changed = max(1, one + rng.choice([-1, 1]))
        clue[at : at + 2] = [[changed, two], [two], [one, 1, two], [two, one]][slip % 4]
        typed = nonogram.Puzzle(clues[: puzzle.height], clues[puzzle.height :])
        if nonogram.solve(typed, max_solutions=1, time_limit=2).status == "impossible":
            return typed


def lists(answer, meant):
    is_listed = any(fix.puzzle.lines == meant.lines for fix in answer.fixes)
    assert is_listed or not answer.complete
    return is_listed


def typos():
    headings = [
        "Puzzles",
        "Typos",
        "True clue listed",
        f"Listed with a limit of {SHORT_LIMIT} s",
        "All proved",
        "Median",
        "Slowest",
    ]
    table = Table(f"A planted typo, with up to {TIME_LIMIT} s each", headings)
    families = {
        "lighthouse": [nonogram.example("lighthouse")] * 20,
        "random, 50% filled": random_puzzles(0.5, 12),
        "random, 40% filled": random_puzzles(0.4, 4),
        "hard": [nonogram.example("hard")] * 4,
    }
    for name, puzzles in families.items():
        rng, times, found, in_time, proved = random.Random(0), [], 0, 0, 0
        for slip, puzzle in enumerate(puzzles):
            typed = with_typo(rng, puzzle, slip)
            answer, seconds = timed(partial(nonogram.explain, typed, time_limit=TIME_LIMIT))
            found += lists(answer, puzzle)
            if seconds > SHORT_LIMIT:
                in_time += lists(nonogram.explain(typed, time_limit=SHORT_LIMIT), puzzle)
            else:
                in_time += lists(answer, puzzle)
            proved += answer.complete and (answer.minimal or answer.cause == "totals")
            times.append(seconds)
        table.add(name, len(puzzles), found, in_time, proved, *spread(times))
    return table


def counts():
    headings = ["Puzzle", "Solutions", "Common cells all settled", "Time"]
    table = Table("Counting up to 10,000 solutions", headings)
    puzzles = {"one cell in each row": nonogram.Puzzle([[1]] * 20, [[1]] * 20 + [[]] * 5)}
    puzzles |= {f"random, {d:.0%} filled": random_puzzles(d, 1)[0] for d in (0.1, 0.3, 0.35, 0.4)}
    for name, puzzle in puzzles.items():
        answer, seconds = timed(partial(nonogram.count, puzzle))
        assert answer.exact or answer.count == 10_000
        if puzzle.goal:
            assert len(answer.common.differences(puzzle.goal)) == answer.common.undecided
        table.add(
            name, f"{answer.count:,}", "yes" if answer.common_exact else "no", duration(seconds)
        )
    return table


def tables():
    return [hints(), typos(), counts()]
