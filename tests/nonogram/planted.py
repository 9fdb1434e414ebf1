"""Bugs for `make planted`: a name, a file, the right text and the wrong text."""

TESTS = [
    f"tests/nonogram/test_{name}.py"
    for name in ("line_logic", "models", "deduction", "belief_propagation", "agreement")
] + ["tests/test_cpsat.py"]

NONOGRAM = "cpmodels/nonogram/"
MODELS, PRESOLVE = NONOGRAM + "models/", NONOGRAM + "presolve/"

BUGS = [
    ("runs: no gap", MODELS + "runs.py", "ended[start - gap]", "ended[start]"),
    (
        "runs: a gap between colours",
        MODELS + "runs.py",
        "int(earlier.colour == later.colour)",
        "1",
    ),
    ("runs: a cell left free", MODELS + "runs.py", "range(first, stop)", "range(first + 1, stop)"),
    ("runs: a block of no cells", MODELS + "runs.py", "started[end - 1]", "started[end]"),
    (
        "runs: too little slack",
        MODELS + "runs.py",
        "line.slack + 1",
        "line.slack or 1",
    ),
    (
        "automaton: a trailing gap is demanded",
        MODELS + "automaton.py",
        "[resting - 1, resting] if",
        "[resting] if",
    ),
    ("automaton: no gap", MODELS + "automaton.py", "not in (EMPTY, block.colour)", "!= EMPTY"),
    ("cells: givens ignored", MODELS + "cells.py", "if puzzle.givens:", "if False:"),
    (
        "cells: too much is forbidden",
        MODELS + "cells.py",
        "for literal in self.showing(picture)]",
        "for literal in self.showing(picture)[:-3]]",
    ),
    ("search: a limit is a proof", "cpmodels/cpsat.py", 'in ("optimal", "infeasible") and', "and"),
    ("arithmetic: a tight line", NONOGRAM + "arithmetic.py", "line.slack) < 0", "line.slack) <= 0"),
    ("arithmetic: no stretching", NONOGRAM + "arithmetic.py", "max(0, line.slack)", "0"),
    (
        "lines: a possible gap is lost",
        NONOGRAM + "lines.py",
        "else between | starts",
        "else between | starts & -starts",
    ),
    (
        "kernel lines: no gap",
        PRESOLVE + "kernels/line_logic.py",
        "(ends & empty) << 1 if",
        "ends if",
    ),
    (
        "kernel lines: too few bits",
        PRESOLVE + "kernels/line_logic.py",
        "size < 128:",
        "size < 130:",
    ),
    (
        "propagation: a crossing line is not queued",
        PRESOLVE + "kernels/line_logic.py",
        "        disturb(state, crossing)\n",
        "        if crossing != 3:\n            disturb(state, crossing)\n",
    ),
    (
        "probing: one branch is believed",
        PRESOLVE + "kernels/line_logic.py",
        "probes.branches[line] == survivors",
        "probes.branches[line] > 0",
    ),
    (
        "probing: a stale probe is skipped",
        PRESOLVE + "kernels/line_logic.py",
        ">= probes.probed_at[cell]:",
        ">= probes.probed_at[cell] + 50:",
    ),
    (
        "messages: a cell hears itself",
        PRESOLVE + "kernels/beliefs.py",
        "resting / load(table, at + WEIGHT)",
        "resting",
    ),
    (
        "messages: a missing block passes",
        PRESOLVE + "kernels/beliefs.py",
        "net.blocks[block, 0] != run",
        "net.blocks[block, 0] < run",
    ),
    (
        "messages: colours may not touch",
        PRESOLVE + "kernels/beliefs.py",
        "SKIPS * LANES] = 1",
        "SKIPS * LANES] = 0",
    ),
    ("swaps: blocks merge", PRESOLVE + "swaps.py", " and padded[filled + step] != colour", ""),
    ("swaps: givens move", PRESOLVE + "swaps.py", "givens is None or", "True or"),
]
