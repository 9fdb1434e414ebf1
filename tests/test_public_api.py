"""What is public is promised. `public_api.txt` may gain lines and optional arguments, no more.

After an addition, renew it with `python -m tests.test_public_api > tests/public_api.txt`.
"""

import ast
import dataclasses
import inspect
import textwrap
from pathlib import Path

import click

import cpmodels
from cpmodels.cli.app import root

BUILT_BY_USERS = {"Block", "Colour", "Editor", "Piece", "Puzzle", "Replay"}


def signature(function):
    full = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in full.parameters.values() if p.name != "self"]
    return str(full.replace(parameters=bare, return_annotation=full.empty))


def instance_attributes(kind):
    """The fields of a dataclass, or else whatever `__init__` assigns to `self`."""
    if dataclasses.is_dataclass(kind):
        return [field.name for field in dataclasses.fields(kind)]
    if not inspect.isfunction(init := vars(kind).get("__init__")):
        return []
    nodes = ast.walk(ast.parse(textwrap.dedent(inspect.getsource(init))))
    targets = [n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)]
    return [target.attr for target in targets if ast.unparse(target.value) == "self"]


def describe(name, thing):
    is_class = inspect.isclass(thing)
    is_called = inspect.isfunction(thing) or inspect.ismethod(thing)
    is_called |= is_class and thing.__name__ in BUILT_BY_USERS
    yield name + (signature(thing) if is_called else "")
    if is_class:
        bases = [base for base in thing.__mro__ if base.__module__.startswith("cpmodels")]
        members = {name for base in bases for name in (*vars(base), *instance_attributes(base))}
        for member in sorted(members):
            if not member.startswith("_"):
                yield from describe(f"{name}.{member}", getattr(thing, member, None))


def describe_command(name, command):
    if isinstance(command, click.Group):
        context = click.Context(command)
        for word in command.list_commands(context):
            yield from describe_command(f"{name} {word}", command.get_command(context, word))
    else:
        flags = [o for p in command.params if isinstance(p, click.Option) for o in p.opts]
        yield " ".join([name, *sorted(flags)])


def public_api():
    for module in (cpmodels, cpmodels.nonogram, cpmodels.tetromino):
        for name in sorted(module.__all__):
            yield from describe(f"{module.__name__}.{name}", getattr(module, name))
    yield from describe_command("cpmodels", root)


def test_the_public_names_and_signatures_are_pinned():
    pinned = Path(__file__).with_name("public_api.txt").read_text().splitlines()
    assert list(public_api()) == pinned


if __name__ == "__main__":
    print(*public_api(), sep="\n")
