"""Models as a student would write them, some right and some with a planted mistake."""

from itertools import groupby, pairwise, product

from cpmodels import nonogram
from cpmodels.nonogram.models import automaton


def starts(cp, line, cells, *, gap=1, end=0, first=0, cover=0, ordered=True, most=99):
    """Integer starts, in black and white. The options plant mistakes."""
    lengths = [block.length for block in line.blocks]
    at = [cp.new_int_var(first, min(line.size - n + end, most), "start") for n in lengths]
    for (start, length), (following, _) in pairwise(zip(at, lengths, strict=True)):
        if ordered:
            cp.add(following >= start + length + gap)
    for position, cell in enumerate(cells):
        covers = [cp.new_bool_var("covers") for _ in at]
        for inside, start, length in zip(covers, at, lengths, strict=True):
            early, late = cp.new_bool_var("early"), cp.new_bool_var("late")
            cp.add(start <= position - length - cover).only_enforce_if(early)
            cp.add(start > position).only_enforce_if(late)
            cp.add(start > position - length - cover).only_enforce_if(inside)
            cp.add(start <= position).only_enforce_if(inside)
            cp.add_exactly_one(early, inside, late)
        cp.add(cell == sum(covers))


def table(cp, line, cells):
    """Tries every way to paint the line."""
    clue = [block.length for block in line.blocks]
    rows = product((0, 1), repeat=line.size)
    cp.add_allowed_assignments(
        cells, [row for row in rows if [len([*run]) for on, run in groupby(row) if on] == clue]
    )


def loose(cp, line, cells):
    """Right, with variables that the cells leave free, and an objective of its own."""
    automaton.add_line(cp, line, cells)
    cp.new_int_var(0, 10**6, "free")
    cp.maximize(cp.new_int_var(0, 9, "wish"))


def skips_empty_clues(cp, line, cells):
    if line.blocks:
        starts(cp, line, cells)


def crashes_on_empty_clues(cp, line, cells):
    cp.add(sum(cells) >= line.blocks[0].length)
    starts(cp, line, cells)


def only_counts(cp, line, cells):
    cp.add(sum(cells) == sum(block.length for block in line.blocks))


def packs_left(cp, line, cells):
    """A broken symmetry that is none."""
    automaton.add_line(cp, line, cells)
    if line.blocks:
        cp.add(cells[0] >= cells[-1])


def mirrored(cp, line, cells):
    automaton.add_line(cp, line, cells[::-1])


def mirrors_columns(cp, line, cells):
    automaton.add_line(cp, line, cells if line.axis == "row" else cells[::-1])


def repeats_an_arc(cp, line, cells):
    start, accepting, transitions = automaton.automaton_of(line.blocks)
    cp.add_automaton(cells, start, accepting, [*transitions, transitions[0]])


def shares_between_lines(cp, line, cells):
    """Lines with one clue share their variables."""
    automaton.add_line(cp, line, cells)
    first = vars(cp).setdefault("seen", {}).setdefault((line.blocks, line.size), cells)
    for ours, theirs in zip(cells, first, strict=True):
        cp.add(ours == theirs)


def new_caching_model():
    made = {}

    def caches_variables(cp, line, cells):
        if line.blocks not in made:
            made[line.blocks] = cp.new_int_var(0, 99, "filled")
        cp.add(made[line.blocks] == sum(cells))
        automaton.add_line(cp, line, cells)

    return caches_variables


def needs_distinct_cells(cp, line, cells):
    """Decided cells are constants, and one constant stands for many."""
    automaton.add_line(cp, line, cells)
    if len({cell.index for cell in cells}) < len(cells):
        cp.add_bool_or([])


def gap_between_colours(cp, line, cells):
    automaton.add_line(cp, line, cells)
    for left, right in pairwise(cells.has):
        for one, other in product(range(1, len(left)), repeat=2):
            if one != other:
                cp.add_bool_or(~left[one], ~right[other])


def unknown_is_one(cp, line, cells):
    blocks = [block._replace(length=block.shortest) for block in line.blocks]
    cp.add_automaton(cells, *automaton.automaton_of(blocks))


def stops_short(cp, line, cells):
    """No block that has room to move reaches the last cell."""
    starts(cp, line, cells, end=-min(1, line.slack))


def reads_one_digit(cp, line, cells):
    blocks = [block._replace(length=int(str(block.length)[0])) for block in line.blocks]
    cp.add_automaton(cells, *automaton.automaton_of(blocks))


def every_line(cp, puzzle, cells, name="runs"):
    for line in puzzle.lines:
        nonogram.MODELS[name](cp, line, cells.of(line))


@nonogram.whole_puzzle
def whole(cp, puzzle, cells):
    every_line(cp, puzzle, cells)


@nonogram.whole_puzzle
def first_solution_only(cp, puzzle, cells):
    every_line(cp, puzzle, cells)
    cp.add_bool_and(cells[n][n] for n in range(puzzle.height))


@nonogram.whole_puzzle
def breaks_transpose(cp, puzzle, cells):
    every_line(cp, puzzle, cells)
    if puzzle.rows == puzzle.columns:
        cp.add(cells[0][-1] >= cells[-1][0])


@nonogram.whole_puzzle
def breaks_half_turn(cp, puzzle, cells):
    every_line(cp, puzzle, cells)
    if all(c == tuple(clue[::-1] for clue in c[::-1]) for c in (puzzle.rows, puzzle.columns)):
        cp.add(cells[0][0] >= cells[-1][-1])
