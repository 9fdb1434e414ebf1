"""A progress bar for a terminal or a notebook. It leaves nothing behind."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from html import escape
from importlib import import_module

from rich import progress
from rich.console import Console
from rich.table import Column

from cpmodels.text import printable

Show = Callable[[int, str], object]
"""Takes how many steps are done, and what the next one is."""

REFRESHES_PER_SECOND = 4  # drawing takes time from the run that is being measured


def progress_bar(total: int, is_wanted: bool) -> AbstractContextManager[Show]:
    """A bar of `total` steps, if there is anywhere to show one."""
    console = Console(stderr=True)
    if is_wanted and console.is_jupyter:
        return _in_notebook(total)
    if is_wanted and sys.stderr.isatty() and not console.is_dumb_terminal:
        return _in_terminal(total, console)
    return nullcontext(lambda *_: None)


@contextmanager
def _in_terminal(total: int, console: Console) -> Iterator[Show]:
    the_rest = Column(ratio=1, no_wrap=True)
    with progress.Progress(
        progress.BarColumn(bar_width=24),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False, table_column=the_rest),
        console=console,
        expand=True,
        refresh_per_second=REFRESHES_PER_SECOND,
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("", total=total)
        yield lambda done, step: bar.update(task, completed=done, description=printable(step))


@contextmanager
def _in_notebook(total: int) -> Iterator[Show]:
    """Plain HTML, since rich's bar is a widget, which a saved notebook shows as an error."""
    handle = import_module("IPython.display").display({"text/plain": ""}, raw=True, display_id=True)

    def show(done: int, step: str) -> None:
        text = f"{done}/{total} {printable(step)}"
        html = f'<progress value="{done}" max="{total}"></progress> {escape(text)}'
        handle.update({"text/plain": text, "text/html": html}, raw=True)

    try:
        yield show
    finally:
        handle.update({"text/plain": ""}, raw=True)
