"""Two grid puzzles solved with OR-Tools CP-SAT: `from cpmodels import nonogram, tetromino`."""

# Nothing is imported until it is used, so that the command can catch Ctrl-C from its first moment.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from cpmodels import nonogram, tetromino
    from cpmodels.errors import InputError, NoSolutionError, VerificationError

__all__ = ["InputError", "NoSolutionError", "VerificationError", "nonogram", "tetromino"]
__version__ = "1.2.0"

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        from importlib import import_module

        if name in ("errors", "nonogram", "tetromino"):
            return import_module(f"cpmodels.{name}")
        if name in __all__:
            return getattr(import_module("cpmodels.errors"), name)
        raise AttributeError(f"module 'cpmodels' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
