"""A model that a user has written as a function: its name, and the blame for what it raises."""

from collections.abc import Callable
from functools import partial
from typing import Any

from cpmodels.errors import GaveUpError, ModelRaisedError

Function = Callable[..., object]


def unwrapped(function: Function) -> Function:
    """The function, without any `partial` around it."""
    return unwrapped(function.func) if isinstance(function, partial) else function


def function_name(function: Function) -> str:
    """What messages and tables call it."""
    named = unwrapped(function)
    return str(getattr(named, "__name__", type(named).__name__))


def blamed(model: Function) -> Function:
    """The same model, but whatever it raises becomes a `ModelRaisedError`.

    Commands and batches need that to tell the user's bug from one of ours. The cause's traceback
    starts in the user's function.
    """

    def call_or_blame(*arguments: Any) -> None:
        try:
            model(*arguments)
        except GaveUpError:  # ours, from something that the model has called
            raise
        except Exception as error:
            error.__traceback__ = error.__traceback__ and error.__traceback__.tb_next
            raise ModelRaisedError(f"the model raised {type(error).__name__}") from error

    call_or_blame.__name__ = function_name(model)
    return call_or_blame


def add_note(error: Exception, note: str) -> None:
    """Add a note to the exception that a model raised, even if it has been `blamed`."""
    users = error.__cause__ if isinstance(error, ModelRaisedError) else None
    (users or error).add_note(note)
