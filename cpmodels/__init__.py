"""Two grid puzzles solved with OR-Tools CP-SAT: `from cpmodels import nonogram, tetromino`."""

from cpmodels import nonogram, tetromino
from cpmodels.errors import InputError, NoSolutionError, VerificationError

__all__ = ["InputError", "NoSolutionError", "VerificationError", "nonogram", "tetromino"]
__version__ = "1.1.0"
