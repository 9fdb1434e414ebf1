"""How long `repair`, `make` and `grade` take, in process."""

import statistics

import numpy as np

from benchmarks.report import Table, duration, timed
from cpmodels import nonogram
from cpmodels.budget import Budget
from cpmodels.nonogram import engine
from cpmodels.nonogram.board import Board
from tests.nonogram.making.drawings import doodle, house, landscape, logo

DRAWINGS = 10


def tables() -> list[Table]:
    nonogram.grade(nonogram.example("hard"))  # loads the kernels and OR-Tools
    return [repairs(), images(), random_puzzles(), lookahead_pictures(), large_grids()]


def repairs():
    headings = ["Repair", "Median", "Slowest", "Cells changed", "Proved fewest"]
    table = Table(f"Repairing {DRAWINGS} ambiguous 25×20 drawings", headings)
    puzzles = (nonogram.Puzzle.from_picture(doodle(seed)) for seed in range(10 * DRAWINGS))
    ambiguous = [p for p in puzzles if nonogram.solve(p).status == "multiple"][:DRAWINGS]
    for by in ("flip", "reveal"):
        for logic in (False, True):
            results = [nonogram.repair(puzzle, by=by, logic=logic) for puzzle in ambiguous]
            for result in results:
                check(result, needs_no_guessing=logic)
            sizes = [len(result.changes) for result in results]
            table.add(
                f"`--by {by}{' --logic' * logic}`",
                *median_and_slowest(results),
                f"{min(sizes)} to {max(sizes)}",
                sum(result.smallest for result in results),
            )
    return table


def images():
    headings = ["Image", "Size", "Black and white", "Flips", "4 colours", "Flips"]
    table = Table("Making a puzzle from an image", headings)
    sources = {
        "12-megapixel landscape": landscape().resize((4000, 3000)),
        "line drawing": house(),
        "line drawing, on black": house("white", "black"),
        "logo": logo(),
    }
    for size in ("25x20", "60x48"):
        for name, image in sources.items():
            cells = []
            for colours in (1, 4):
                made = nonogram.make(image, size, colours=colours)
                check(made, needs_no_guessing=True)
                cells += [duration(made.seconds), len(made.changes)]
            table.add(name, size, *cells)
    return table


def random_puzzles():
    headings = ["Grade", "Making, median", "Making, slowest", "Grading, median"]
    table = Table("Random 25×20 puzzles, 5 seeds each", headings)
    for level in ("overlap", "lines", "lookahead", "search"):
        results = [nonogram.make_random("25x20", grade=level, seed=seed) for seed in range(5)]
        times = []
        for made in results:
            check(made, needs_no_guessing=False)
            grade, seconds = timed(lambda made=made: nonogram.grade(made.puzzle))
            assert grade.level == level
            times.append(seconds)
        table.add(level, *median_and_slowest(results), duration(statistics.median(times)))
    return table


def lookahead_pictures():
    headings = ["Size", "Filled", "Cells that line logic leaves", "Lines with such a cell"]
    table = Table("Random `lookahead` puzzles, 10 seeds each", [*headings, "Median", "Slowest"])
    for size in ("15x15", "25x20", "40x40"):
        results = [nonogram.make_random(size, grade="lookahead", seed=seed) for seed in range(10)]
        shares = []
        for made in results:
            board = Board.start(made.puzzle)
            engine.deduce(board, Budget())
            is_open = np.asarray(board.picture()) < 0
            lines = np.concatenate([is_open.any(axis=0), is_open.any(axis=1)])
            shares.append((np.mean(made.picture), is_open.mean(), lines.mean()))
        ranges = (f"{min(each):.0%} to {max(each):.0%}" for each in zip(*shares, strict=True))
        table.add(size, *ranges, *median_and_slowest(results))
    return table


def large_grids():
    sizes = [(125, 100), (250, 200)]
    jobs = {
        "`make --random`": nonogram.make_random,
        "`make`, landscape": lambda size: nonogram.make(landscape(), size),
        "`make`, line drawing": lambda size: nonogram.make(house(), size),
        "`repair`, even noise": lambda size: nonogram.repair(
            np.random.default_rng(0).integers(2, size=size[::-1])
        ),
    }
    table = Table("Large grids", ["Work", *(f"{width}×{height}" for width, height in sizes)])
    for name, job in jobs.items():
        results = list(map(job, sizes))
        for result in results:
            check(result, needs_no_guessing=True)
        table.add(name, *(duration(result.seconds) for result in results))
    return table


def check(result, needs_no_guessing):
    solved = nonogram.solve(result.puzzle)
    assert (solved.status, solved.solution) == ("unique", result.picture)
    assert solved.decided_by == "lines" or not needs_no_guessing


def median_and_slowest(results):
    times = [result.seconds for result in results]
    return duration(statistics.median(times)), duration(max(times))


if __name__ == "__main__":
    print(*tables(), sep="\n")
