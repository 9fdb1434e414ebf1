"""The examples in the README, the docs and `--help` run, and the links lead somewhere."""

import re
import shlex

import click
import pytest

from cpmodels.cli.app import root
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]

# The examples that show a puzzle with no solution, or a batch that finds fault. All others give 0.
EXIT_WITH_1 = {
    "nonogram check example:p98 example:ambiguous",
    "nonogram check example:p98 example:ambiguous example:lighthouse",
    "nonogram explain example:typo",
    "nonogram explain example:typo --trust 'rows 1-12, column 24'",
}

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def check_example(cli, command):
    words = shlex.split(command, comments=True)
    done = cli(*words)
    assert done.code == (1 if shlex.join(words) in EXIT_WITH_1 else 0), f"{command}: {done.err}"


@every_page
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").symlink_to(ROOT / "docs")
    namespace = {"__name__": "example"}
    for language, code in re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.M | re.S):
        if language == "python":
            exec(compile(code, str(page), "exec"), namespace)
        elif language == "console":
            for command in re.findall(r"^\$ cpmodels (.*)", code, re.M):
                check_example(cli, command)


@every_page
def test_the_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`.*?`", "", page.read_text(), flags=re.M | re.S)
    for path, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def commands(command=root, words=()):
    yield words
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from commands(command.get_command(context, name), (*words, name))


@pytest.mark.parametrize("words", list(commands()), ids=" ".join)
def test_help_gives_an_example_that_runs(words, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^ +cpmodels (.*)", cli(*words, "--help").out.split("Example")[1], re.M)
    self_contained = [line for line in examples if "example" in line or "--random" in line]
    assert self_contained
    for line in self_contained:
        check_example(cli, line)
