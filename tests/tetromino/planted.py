"""Bugs to plant one at a time, as (name, path, old text, new text). The tests catch each."""

HOME = "cpmodels/tetromino/"

_BY_FILE = {
    "presolve/exchange.py": [
        ("a piece blocks as many positions as it has cells", "size * size + top", "size + top"),
        ("the exchange rule forgets top", "size * size + top", "size * size + 1"),
        ("the exchange rule forgets a piece", "most_pieces - 1", "most_pieces - 2"),
    ],
    "candidates.py": [
        ("bands do not overlap", "ROWS_PER_STEP + height - 1", "ROWS_PER_STEP"),
        ("a later band must beat the best", "covered > sums.min()", "covered > sums.max()"),
        ("minimize is ignored", "sign_of(puzzle) * np.stack(rows)", "np.stack(rows)"),
        ("sums overflow", "exact_type(size * max(", "exact_type(max("),
        ("zero loses its rank", "-levels.index(0)", "0"),
        ("padding is a cell", "prepend=NO_CELL)", "prepend=NO_CELL - 1)"),
    ],
    "presolve/lagrangian.py": [
        ("the bound omits the multipliers", "penalty = sum(scaled),", "penalty = 0,"),
        ("the cutoff is the best gain", "yield best, best.min()", "yield best, best.max()"),
        ("optional pieces must be placed", "best = best[best > 0]", "pass"),
        ("a cell with a small multiplier is essential", "> bound % SCALE]", ">= bound % SCALE]"),
        ("penalties are too large", "(bound - penalty) //", "(bound - 2 * penalty) //"),
        ("multipliers go negative", "move + rise, -multipliers)", "move + rise, -np.inf)"),
    ],
    "presolve/arithmetic.py": [
        ("at_most needs room for all", "area > free and not puzzle.at_most", "area > free"),
        ("optional pieces count in a colouring", "step = gcd(step, first)", "pass"),
        ("a piece starts on a light cell", "for sign in (1, -1)", "for sign in (1, 1)"),
    ],
    "presolve/greedy.py": [
        ("greed may stop short", "left[~optional].any() or ", ""),
    ],
    "presolve/bounding.py": [
        ("a bound is rounded too far", "bound % self.candidates.unit", "self.candidates.unit"),
    ],
    "neighbourhoods.py": [
        ("a window forgets the fixed pieces", "inventory.without(counts.tolist())", "inventory"),
    ],
    "search.py": [
        ("a gap is a proof", 'if outcome.status == "optimal":', "if outcome.found:"),
        ("a time-out is a refutation", 'if outcome.status == "infeasible" else', "if True else"),
        ("an open gap is closed", "if not gap.is_closed:", "if False:"),
        ("the whole model repeats its answer", "if gap.proved:", "if False:"),
    ],
    "widening.py": [
        ("what is left out is ignored", "max(among_kept, left_out)", "among_kept"),
        ("a near miss is ruled out", "tighten(bound - 1)", "tighten(bound - 2)"),
        ("later answers lack worthless pieces", "if gap.best.top == 1:", "if True:"),
        ("proved answers come again", "in self._gap.proved:", "in []:"),
    ],
    "tilings.py": [
        ("a short list of tilings is whole", "or len(seen) == best.top", "or len(seen) > 0"),
    ],
    "model.py": [
        ("pieces may overlap", "quotas)) > 1:", "quotas)) > 2:"),
        ("exact quotas are optional", "placed, inventory.least(quota),", "placed, 0,"),
        ("a tiling may have holes", "add_exactly_one", "add_at_most_one"),
        ("an answer hides its supersets", "if len(answer) <", "if False and len(answer) <"),
    ],
    "stand_in.py": [
        ("the objective is turned round", "[-weight for", "[weight for"),
    ],
    "verdict.py": [
        ("a bound exceeds the positive cells", "_capped(bound, self.puzzle)", "bound"),
    ],
    "lone_piece.py": [
        ("a piece wraps round the edge", "[0] * quota.size", "[0] * 0"),
        ("a large value makes up for a blocked cell", "= 2 * quota.size *", "= 2 *"),
        ("a lane overflows", "MAX_VALUE = 2**23", "MAX_VALUE = 2**25"),
    ],
    "inventory.py": [
        ("optional quotas need a piece", "(quota) else 0", "(quota) else min(1, self.most(quota))"),
    ],
    "shapes.py": [
        ("no piece flips", "range(2 if flip else 1)", "range(1)"),
    ],
}  # fmt: skip

BUGS = [(name, HOME + file, old, new) for file, bugs in _BY_FILE.items() for name, old, new in bugs]
