"""Exit codes. A command returns one of these."""

FOUND = 0
NONE_EXISTS = 1
BAD_INPUT = 2
UNDECIDED = 3
INTERNAL_ERROR = 70  # EX_SOFTWARE; Python's own 1 would read as "there is no solution"
INTERRUPTED = 130
CLOSED_PIPE = 141
