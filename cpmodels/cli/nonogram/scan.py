"""`cpmodels nonogram scan`."""

import shlex
from pathlib import Path

import click

from cpmodels.budget import Budget
from cpmodels.cli import exits
from cpmodels.cli.nonogram.inputs import chosen_page_options, page_options
from cpmodels.cli.nonogram.outputs import check_answer_path
from cpmodels.cli.nonogram.solve import report
from cpmodels.cli.options import budget_options, example, json_option
from cpmodels.cli.output import error_fields, note, save_first, say, show_json
from cpmodels.drawing import PICTURE_SUFFIXES
from cpmodels.errors import InputError
from cpmodels.files import contents_of, name_of
from cpmodels.nonogram import display
from cpmodels.nonogram.formats.catalogue import FORMATS, WRITABLE
from cpmodels.nonogram.formats.detection import is_pdf
from cpmodels.nonogram.formats.writing import write
from cpmodels.nonogram.scanning.numbers import spelled
from cpmodels.nonogram.scanning.result import Scan
from cpmodels.nonogram.scanning.scans import find_puzzle, no_nonogram

SUFFIXES = (*(suffix for name in WRITABLE for suffix in FORMATS[name].suffixes), *PICTURE_SUFFIXES)
VERDICTS = {"unique": "there is just one solution", "multiple": "there are several solutions"}


@click.command(
    "scan",
    epilog=example(
        "cpmodels nonogram scan photo.jpg -o checked.png",
        "cpmodels nonogram scan photo.jpg --size 25x20 --no-solution",
        "cpmodels nonogram convert example:p98 example.pdf",
        "cpmodels nonogram scan example.pdf --page 1 -o puzzle.non",
    ),
)
@click.argument("source", metavar="IMAGE")
@page_options
@click.option(
    "--no-solution",
    "hides_solution",
    is_flag=True,
    help="Give the clues, the marks and the verdict, but not the solution.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="OUT",
    help="Save the puzzle, as .non, .xml, .json and so on; or as .svg, .png or .pdf, the page with "
    "the numbers as read and the solution.",
)
@json_option
@budget_options
def command(
    source: str,
    hides_solution: bool,
    output: Path | None,
    as_json: bool,
    time_limit: float | None,
    workers: int,
    seed: int,
) -> int:
    """Read a puzzle from a photo, a screenshot or a PDF, and solve it.

    Every number that had to be corrected is listed, and every doubtful one. IMAGE is a file, or -
    for standard input. This needs the scan extra: pip install ".[scan]" in a clone.

    Exit code: 0 solved, 1 no convincing reading, 2 bad input or no nonogram, 3 out of time.
    """
    budget = Budget(time_limit, workers, seed)
    name = error_fields["name"] = name_of(source)
    if output:
        check_answer_path(output, suffixes=SUFFIXES)
    data = contents_of(source)
    scan = find_puzzle(data, name, chosen_page_options(), budget)
    if scan is None:
        advice = ". `scan` reads printed puzzles; for one pixel a cell, use `solve --format png`"
        raise InputError(f"{no_nonogram(name)}{'' if is_pdf(data) else advice}")
    if hides_solution:
        scan = scan.without_solution()
    if output:
        save_first(_save, scan, output)
    if as_json:
        show_json({"name": name, **scan.to_dict()})
    else:
        _report(scan)
    if scan.result.solutions:
        return exits.FOUND
    if budget.expired or scan.convincing:
        return exits.UNDECIDED
    if output and output.suffix.lower() not in PICTURE_SUFFIXES:
        explain = shlex.join(["cpmodels", "nonogram", "explain", str(output)])
        note(f"Mend {output} against the page. To find the fault, run: {explain}")
    else:
        note("Add -o read.json to save what was read; then mend it, or run `explain` on it.")
    return exits.NONE_EXISTS


def _save(scan: Scan, output: Path) -> None:
    if output.suffix.lower() in PICTURE_SUFFIXES:
        display.save(scan, output)
    else:
        write(scan.puzzle, output)


def _report(scan: Scan) -> None:
    result, marks = scan.result, scan.puzzle.givens or scan.puzzle.saved
    if scan.shows_solution and (result.solutions or result.deduced):
        report(result)
    else:
        for line in scan.puzzle.lines:
            say(f"{line}: {spelled(line.blocks, scan.puzzle.palette)}")
        for row in marks.to_strings() if marks else ():
            say(row)
        say(f"{result.status}: {VERDICTS.get(result.status, result.reason)}")
    say(scan.summary())
    for remark in scan.remarks():
        say(remark)
