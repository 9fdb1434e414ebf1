"""Bugs to plant one at a time, as (name, path, old text, new text). The tests catch each."""

HOME = "cpmodels/tetromino/"

_BY_FILE = {
    "presolve/exchange.py": [
        ("a piece blocks as many positions as it has cells", "size * size + top", "size + top"),
        ("the exchange rule forgets top", "size * size + top", "size * size + 1"),
        ("the exchange rule forgets a piece", "_most_pieces - 1", "_most_pieces - 2"),
    ],
    "candidates.py": [
        ("bands do not overlap", "ROWS_PER_STEP + shape._height - 1", "ROWS_PER_STEP"),
        ("a later band must beat the best", "covered > sums.min()", "covered > sums.max()"),
        ("minimize is ignored", "puzzle._sign * np.stack(rows)", "np.stack(rows)"),
        ("sums overflow", "exact_type(size * max(", "exact_type(max("),
        ("zero loses its rank", "-levels.index(0)", "0"),
    ],
    "presolve/prices.py": [
        ("the ceiling omits the prices", "ceiling, loss = sum(scaled),", "ceiling, loss = 0,"),
        ("the bar is the best profit", "yield best, best.min()", "yield best, best.max()"),
        ("optional pieces must be placed", "best = best[best > 0]", "pass"),
        ("a cheap cell is essential", "> ceiling % SCALE]", ">= ceiling % SCALE]"),
        ("losses are too large", "(ceiling - loss) //", "(ceiling - 2 * loss) //"),
    ],
    "presolve/haggling.py": [
        ("prices go negative", "move + rise, -prices)", "move + rise, -np.inf)"),
    ],
    "presolve/arithmetic.py": [
        ("at_most needs room for all", "area > free and not puzzle.at_most", "area > free"),
        ("optional pieces count in a colouring", "step = gcd(step, first)", "pass"),
        ("a piece starts on a light cell", "for sign in (1, -1)", "for sign in (1, 1)"),
    ],
    "presolve/greedy.py": [
        ("greed may stop short", "left[~optional].any() or ", ""),
    ],
    "search.py": [
        ("what is left out is ignored", "max(encoding.ceiling(outcome), left_out)",
         "encoding.ceiling(outcome)"),
        ("a near miss is ruled out", "lower_ceiling(ceiling - 1)", "lower_ceiling(ceiling - 2)"),
        ("a time-out is a refutation", 'elif outcome.status == "infeasible":', "else:"),
        ("proved answers come again", "in self._standings.proved:", "in []:"),
    ],
    "encoding.py": [
        ("pieces may overlap", "_quotas)) > 1:", "_quotas)) > 2:"),
        ("padding is a cell", "prepend=NO_CELL)", "prepend=NO_CELL - 1)"),
        ("exact quotas are optional", "[most if self._puzzle", "[0 if self._puzzle"),
        ("optional quotas need a piece", "else 0, most]", "else min(1, most), most]"),
        ("a tiling may have holes", ".exactly_one.", ".at_most_one."),
        ("the objective is turned round", "-self.candidates.gain)", "self.candidates.gain)"),
        ("an answer hides its supersets", "len(chosen) == self._puzzle._most_pieces", "True"),
    ],
    "shapes.py": [
        ("no piece flips", "range(2 if flip else 1)", "range(1)"),
    ],
}  # fmt: skip

BUGS = [(name, HOME + file, old, new) for file, bugs in _BY_FILE.items() for name, old, new in bugs]
