"""One random small puzzle, with count, hint and explain each checked against exhaustive search."""

import random
import re
from dataclasses import replace
from itertools import product

from cpmodels import nonogram
from cpmodels.nonogram import Block
from cpmodels.nonogram.palette import UNKNOWN
from cpmodels_reference import nonogram as reference
from tests.nonogram.generators import random_puzzle, reference_solutions


def trial(rng: random.Random) -> None:
    puzzle = random_puzzle(rng, rng.randint(3, 6))
    options = {"workers": rng.choice([1, 1, 2]), "seed": rng.randrange(100)}
    truth = reference_solutions(puzzle)
    check_count(puzzle, truth, rng.choice([1, 2, 5, len(truth) or 1, None]), **options)
    check_steps(puzzle, truth, random_progress(rng, puzzle, truth), **options)
    check_explanation(mistyped(rng, puzzle) if truth else puzzle, **options)


def all_cells(puzzle):
    return list(product(range(puzzle.height), range(puzzle.width)))


def check_count(puzzle, truth, limit, **options):
    assert sorted(each.cells for each in nonogram.solutions(puzzle, **options)) == sorted(truth)
    answer = nonogram.count(puzzle, limit=limit, **options)
    expected = min(len(truth), limit or len(truth))
    assert (answer.count, answer.exact) == (expected, expected == len(truth))
    assert answer.common_exact
    if not truth:
        assert answer.common is None
        return
    common = tuple(tuple(reference.overlap(rows)) for rows in zip(*truth, strict=True))
    assert answer.common.cells == common
    assert list(answer.varying) == [
        (r, c) for r, c in all_cells(answer.puzzle) if common[r][c] == UNKNOWN
    ]


def random_progress(rng, puzzle, truth):
    """Some cells of one or two solutions, and now and then a cell of any colour."""
    sources = rng.choices(sorted(truth), k=rng.randint(1, 2)) if truth else []
    known, careless = rng.choice([0, 0.1, 0.4, 1]), rng.choice([0, 0, 0.1])

    def cell(row, column):
        if rng.random() >= known:
            return UNKNOWN
        if not sources or rng.random() < careless:
            return rng.randrange(len(puzzle.palette))
        return rng.choice(sources)[row][column]

    return [[cell(row, column) for column in range(puzzle.width)] for row in range(puzzle.height)]


def keeping(truth, marks):
    return [grid for grid in truth if all(grid[r][c] == colour for (r, c), colour in marks.items())]


def marks_of(puzzle, grid):
    return {(r, c): grid[r][c] for r, c in all_cells(puzzle) if grid and grid[r][c] != UNKNOWN}


def check_steps(puzzle, truth, progress, **options):
    steps = list(nonogram.steps(puzzle, progress, **options))
    first = nonogram.hint(puzzle, progress, **options)
    if not truth:
        assert [step.kind for step in steps] == [first.kind] == ["impossible"]
        return
    marks = marks_of(puzzle, puzzle.givens) | marks_of(puzzle, progress)
    assert (first.kind == "solved") == (not steps)
    if not steps:  # the player need not cross out the empty cells
        marks = dict.fromkeys(all_cells(puzzle), 0) | marks
    for step in steps:
        assert step.proved
        assert step.cells
        if keeping(truth, marks):
            check_deduction(puzzle, keeping(truth, marks), marks, step)
        else:
            check_correction(truth, marks, step)
        marks = marks_of(puzzle, step.picture)
    assert len(marks) == puzzle.width * puzzle.height
    assert keeping(truth, marks)


def check_correction(truth, marks, step):
    wrong = [cell for cell in sorted(marks) if not keeping(truth, {cell: marks[cell]})]
    assert step.kind == ("mistake" if wrong else "clash")
    if wrong:
        assert list(step.cells) == wrong
        return
    assert not keeping(truth, {cell: marks[cell] for cell in step.cells})
    for spared in step.cells:
        assert keeping(truth, {cell: marks[cell] for cell in step.cells if cell != spared})


def check_deduction(puzzle, remaining, marks, step):
    painted = {(r, c): step.picture[r][c] for r, c in step.cells}
    assert not painted.keys() & marks.keys()
    assert marks_of(puzzle, step.picture) == marks | painted
    if step.kind == "choice":
        assert keeping(remaining, painted)
        for row, column in set(all_cells(puzzle)) - marks.keys():
            assert len({grid[row][column] for grid in remaining}) > 1
        return
    assert keeping(remaining, painted) == remaining
    colours = range(len(puzzle.palette))
    allowed = {cell: {marks[cell]} if cell in marks else set(colours) for cell in all_cells(puzzle)}
    if step.kind == "line":
        (line,) = step.lines
        assert all(options_in(line, allowed)[cell] == {painted[cell]} for cell in painted)
        return
    for line in puzzle.lines:  # no single line would have done
        assert all(len(left) > 1 for c, left in options_in(line, allowed).items() if c not in marks)
    if step.kind == "search":
        assert step.reasons[0].startswith("1. Suppose")
        return
    for row, column, _, number in step.labels:
        assert (row, column) not in marks
        assert re.match("Suppose|By its clue", step.reasons[int(number) - 1])
    allowed = follow_reasons(puzzle, allowed, step.reasons)
    assert all(allowed[cell] == {painted[cell]} for cell in painted)


def options_in(line, allowed):
    """The colours that each cell takes in the placements of a line."""
    fitting = [
        placement
        for placement in reference.placements(line.blocks, line.size)
        if all(colour in allowed[cell] for cell, colour in zip(line.cells, placement, strict=True))
    ]
    return {cell: {placement[n] for placement in fitting} for n, cell in enumerate(line.cells)}


def follow_reasons(puzzle, allowed, reasons):
    """Read an argument as a sceptic would, knowing only the grid and the sentences so far."""
    lines = {str(line): line for line in puzzle.lines}
    colours = {colour.name: n for n, colour in enumerate(puzzle.palette)} | {
        "empty": 0,
        "filled": 1,
    }
    for reason in reasons:
        if match := re.fullmatch(r"Suppose that row (\d+), column (\d+) is (\w+)\.", reason):
            cell, colour = (int(match[1]) - 1, int(match[2]) - 1), colours[match[3]]
            refuted = allowed | {cell: allowed[cell] - {colour}}
            allowed = allowed | {cell: {colour}}
        elif match := re.fullmatch(r"Then (.*) cannot meet its clue\.", reason):
            assert not any(options_in(lines[match[1]], allowed).values())
        else:
            opening, name, claims = re.fullmatch(
                r"(So|By its clue,) (\w+ \d+) (.*)\.", reason
            ).groups()
            allowed = refuted if opening == "So" else allowed
            true = allowed if opening == "So" else options_in(lines[name], allowed)
            for cell, left in read_claims(lines[name], claims, colours):
                assert true[cell] <= left, reason
                allowed = allowed | {cell: allowed[cell] & left}
    return allowed


def read_claims(line, claims, colours):
    for claim in claims.split(", and "):
        verb, names, places = re.fullmatch(r"(is|cannot be) (.*) in \w+ (.*)", claim).groups()
        named = {colours[name] for name in re.split(", | or ", names)}
        for first, last in re.findall(r"(\d+)(?: to (\d+))?", places):
            for cell in line.cells[int(first) - 1 : int(last or first)]:
                yield cell, named if verb == "is" else set(colours.values()) - named


def single_edits(puzzle, line):
    """Every clue one slip away, with no thought for the totals."""
    blocks, colours = list(line.blocks), range(1, len(puzzle.palette))
    edits = []
    for n, (length, colour) in enumerate(blocks):
        changes = [[Block(other, colour)] for other in range(1, line.size + 1)]
        changes += [[Block(length, other)] for other in colours] + [[]]
        edits += [blocks[:n] + change + blocks[n + 1 :] for change in changes]
        edits.append(blocks[:n] + blocks[n : n + 2][::-1] + blocks[n + 2 :])
    for n, length, colour in product(range(len(blocks) + 1), range(1, line.size + 1), colours):
        edits.append([*blocks[:n], Block(length, colour), *blocks[n:]])
    return sorted(set(map(tuple, edits)) - {line.blocks}, key=repr)


def with_clue(puzzle, line, blocks):
    clues = [blocks if other == line else other.blocks for other in puzzle.lines]
    return replace(puzzle, rows=clues[: puzzle.height], columns=clues[puzzle.height :])


def mistyped(rng, puzzle):
    """A random slip, as often as not a swap, since that leaves the totals equal."""
    edits = [(line, blocks) for line in puzzle.lines for blocks in single_edits(puzzle, line)]
    swaps = [
        (line, new) for line, new in edits if sorted(new, key=repr) == sorted(line.blocks, key=repr)
    ]
    return with_clue(puzzle, *rng.choice(swaps if swaps and rng.random() < 0.6 else edits))


def can_be_met(lines, marks):
    """Whether some grid has the marks and meets the lines, by trying every placement."""
    choices = [
        [
            dict(zip(line.cells, p, strict=True))
            for p in reference.placements(line.blocks, line.size)
        ]
        for line in lines
    ]

    def extend(choices, marks):
        left = [[p for p in ps if all(marks.get(c, p[c]) == p[c] for c in p)] for ps in choices]
        left.sort(key=len)
        return not left or any(extend(left[1:], placement) for placement in left[0])

    return extend(choices, marks)


def check_explanation(puzzle, **options):
    answer = nonogram.explain(puzzle, **options)
    if reference_solutions(puzzle, 1):
        assert (answer.status, answer.fixes, answer.lines) == ("solvable", (), ())
        return
    assert (answer.status, answer.complete) == ("impossible", True)
    assert answer.minimal == (answer.cause != "totals")
    check_fixes(puzzle, answer.fixes)
    if answer.cause == "totals":
        return
    givens = marks_of(puzzle, puzzle.givens)
    used = {cell: givens[cell] for cell in answer.givens}
    assert not can_be_met(answer.lines, used)
    for spared in answer.lines:
        assert can_be_met([line for line in answer.lines if line != spared], givens)
    for spared in used:
        assert can_be_met(answer.lines, {cell: used[cell] for cell in used if cell != spared})


def check_fixes(puzzle, fixes):
    expected = {}
    for line in puzzle.lines:
        for blocks in single_edits(puzzle, line):
            if reference.slack(blocks, line.size) < 0:
                continue
            if found := reference_solutions(with_clue(puzzle, line, blocks), 2):
                expected[line.axis, line.index, blocks] = len(found) == 1
    listed = {(f.axis, f.index, tuple(reference.blocks(f.clue))): f.unique for f in fixes}
    assert listed == expected
    assert [fix.unique for fix in fixes] == sorted(expected.values(), reverse=True)
