"""The exceptions that cpmodels raises."""


class InputError(ValueError):
    """The input is malformed or past a limit. The message names the place."""


class NoSolutionError(LookupError):
    """A solution was asked of a result that has none."""


class VerificationError(RuntimeError):
    """An answer failed its independent check. This is a bug in cpmodels or in OR-Tools."""


class GaveUpError(Exception):
    """Work ended undecided, for want of time or room. Public functions turn it into a result."""


def error_at(source: str, line: int | None, message: str) -> InputError:
    """An error in a file, worded `cat.non, line 7: message`. Lines count from 1."""
    place = source if line is None else f"{source}, line {line}"
    return InputError(f"{place}: {message}")
