"""What kind of work this process is doing, and which threads may outlive a call."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Thread
from typing import Literal
from weakref import WeakSet

Role = Literal["command", "program", "batch"]
"""A command answers one question and ends. A program may ask many, and a batch surely does."""

role: ContextVar[Role] = ContextVar("role", default="program")

compilers: WeakSet[Thread] = WeakSet()
"""Threads that load the kernels. A command waits for these, so that a compilation is cached."""

solvers: WeakSet[Thread] = WeakSet()
"""Threads that run CP-SAT. One that has been told to stop is not worth waiting for."""


@contextmanager
def running_as(new_role: Role) -> Iterator[None]:
    """Give the calls in this block a role, from which the engine tells what is worth loading."""
    token = role.set(new_role)
    try:
        yield
    finally:
        role.reset(token)
