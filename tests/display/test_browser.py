"""The widgets and pictures in real JupyterLab, in headless Chromium."""

import itertools
import math
import os
import shutil

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from cpmodels import nonogram
from tests.conftest import ROOT
from tests.display.jupyterlab import CHROMIUM_OPTIONS, PATIENCE, Notebook, serving

pytestmark = pytest.mark.browser

IMPORT = "from cpmodels import nonogram; print('ready')"
KERNEL = "jupyterapp.shell.currentWidget.sessionContext"
COLOURS = ", palette={'r': '#e8440a', 'g': '#1a9e4b'}"  # those of the marks
BLACK, WHITE = [0, 0, 0], [255, 255, 255]


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    chromium = next(filter(None, map(shutil.which, names)), None)
    if chromium is None:
        pytest.fail("install Chromium, or name it in the variable CHROMIUM")
    folder = tmp_path_factory.mktemp("lab")
    expect.set_options(timeout=PATIENCE * 1000)
    with serving(folder) as (address, token), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_OPTIONS)
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(PATIENCE * 1000)
        notebook = Notebook(page, folder, address, token)
        expect(notebook.start(IMPORT)).to_contain_text("ready")
        yield notebook
        browser.close()


class EditorPage:
    def __init__(self, notebook, picture, more=""):
        self.output = notebook.start(f"editor = nonogram.Editor({picture}{more}); editor")
        self.mouse, self.size = notebook.page.mouse, (len(picture), len(picture[0]))
        self.canvas, self.verdict = self.output.locator("canvas"), self.output.locator(".verdict")
        self.rows = self.output.locator(".rows > div")
        self.columns = self.output.locator(".columns > div")

    def move_to(self, row, column):
        box = self.canvas.bounding_box()
        side = box["width"] / self.size[1]
        self.canvas.hover(position={"x": (column + 0.5) * side, "y": (row + 0.5) * side})

    def drag(self, *cells, release=True):
        self.move_to(*cells[0])
        self.mouse.down()
        for cell in cells[1:]:
            self.move_to(*cell)
        if release:
            self.mouse.up()

    def colour(self, row, column, across=0.5):
        script = """(canvas, [y, x]) => [
            ...canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data
        ]"""
        place = [(row + 0.5) / self.size[0], (column + across) / self.size[1]]
        return self.canvas.evaluate(script, place)[:3]

    def has_a_frame(self, row, column):
        """Whether something near the cell's left edge stands out from its middle."""
        middle = self.colour(row, column)
        return any(math.dist(self.colour(row, column, at), middle) > 100 for at in (0.08, 0.17))

    def button(self, name):
        return self.output.get_by_role("button", name=name, exact=True)

    def click(self, name):
        self.button(name).click()

    def expect_status(self, status):
        expect(self.verdict).to_have_attribute("data-status", status)


def test_dragging_paints_and_undo_takes_a_stroke_back(notebook):
    editor = EditorPage(notebook, ["....", "...."])
    editor.expect_status("unique")
    editor.drag((0, 0), (0, 3), release=False)
    expect(editor.rows).to_have_text(["4", "0"])
    editor.expect_status("checking")  # the kernel's verdict is about the blank grid
    editor.mouse.up()
    editor.expect_status("unique")
    editor.drag((0, 1))
    expect(editor.columns).to_have_text(["1", "0", "1", "1"])
    assert [editor.colour(0, 0), editor.colour(0, 1)] == [BLACK, WHITE]
    editor.click("Undo")
    expect(editor.rows).to_have_text(["4", "0"])
    expect(notebook.start("editor.puzzle.rows")).to_contain_text("((4,), ())")


def test_ambiguous_cells_light_up_and_the_button_repairs_them(notebook):
    editor = EditorPage(notebook, ["#..", "..."])
    editor.drag((1, 1))
    editor.expect_status("multiple")
    assert editor.colour(0, 1) != WHITE == editor.colour(0, 2)
    editor.click("Repair")
    expect(editor.verdict).to_contain_text("flipped 1 cell")
    expect(notebook.start("nonogram.solve(editor.puzzle).status")).to_contain_text("'unique'")


def test_colours_and_the_keyboard(notebook):
    editor = EditorPage(notebook, ["..."], ", palette={'r': '#ff0000', 'n': '#0000ff'}")
    editor.output.get_by_role("button", name="n", exact=True).click()
    for key in ("ArrowRight", "Space", "ArrowRight", "Space"):
        editor.canvas.press(key)
    expect(editor.rows).to_have_text(["2"])
    assert editor.colour(0, 1) == [0, 0, 255]
    editor.canvas.press("Control+z")
    expect(editor.rows).to_have_text(["1"])
    expect(notebook.start("editor.picture.to_strings()")).to_contain_text("['.n.']")


def test_undos_keys_outlast_a_button_and_the_middle_button_does_not_paint(notebook):
    editor = EditorPage(notebook, ["....."])
    editor.drag((0, 0))
    editor.move_to(0, 2)
    editor.mouse.down(button="middle")
    editor.mouse.up(button="middle")
    editor.drag((0, 4))
    expect(editor.columns).to_have_text(["1", "0", "0", "0", "1"])
    editor.click("Undo")
    editor.click("Undo")
    expect(editor.button("Undo")).to_be_disabled()
    for key, clue in (("Control+Shift+z", "1"), ("Control+y", "11"), ("Control+z", "1")):
        notebook.page.keyboard.press(key)
        expect(editor.rows).to_have_text([clue])


def test_the_notebook_keeps_its_keys_and_running_the_cell_again_loses_nothing(notebook):
    page, editor = notebook.page, EditorPage(notebook, ["......"])
    is_saved = "() => !jupyterapp.shell.currentWidget.context.model.dirty"
    editor.drag((0, 0), (0, 2))
    editor.expect_status("unique")
    assert not page.evaluate(is_saved)
    page.keyboard.press("Control+s")
    page.wait_for_function(is_saved)
    page.keyboard.press("Shift+Enter")
    expect(editor.rows).to_have_text(["0"])
    editor.click("Restore the last painting")
    expect(editor.rows).to_have_text(["3"])

    editor.drag((0, 3))
    active = page.locator(".jp-Cell.jp-mod-active canvas")
    page.keyboard.press("ArrowUp")
    expect(active).to_have_count(1)
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowDown")
    expect(active).to_have_count(0)


def test_every_ambiguous_cell_is_marked_whatever_its_colour(notebook):
    editor = EditorPage(notebook, ["r..", ".r.", "..r"], COLOURS)
    editor.expect_status("multiple")
    expect(notebook.start("editor._bench.wait(); print('done')")).to_contain_text("done")
    for row, column in itertools.product(range(3), repeat=2):
        assert editor.has_a_frame(row, column)
    editor = EditorPage(notebook, ["g.", ".g"], COLOURS)
    editor.click("Repair")
    expect(editor.verdict).to_contain_text("flipped 1 cell")
    assert sum(editor.has_a_frame(*cell) for cell in itertools.product(range(2), repeat=2)) == 1


def test_the_buttons_are_in_view_with_the_whole_of_a_25_by_20(notebook):
    editor = EditorPage(notebook, ["." * 25] * 20, COLOURS)
    editor.drag((19, 0), (19, 24))
    editor.output.evaluate("output => output.scrollIntoView()")
    for part in (editor.canvas, editor.verdict, editor.button("Undo"), editor.button("g")):
        expect(part).to_be_in_viewport(ratio=1)


@pytest.fixture
def a_new_kernel_afterwards(notebook):
    yield
    notebook.page.evaluate(f"""async () => {{
        if (!{KERNEL}.session) await {KERNEL}.changeKernel({{name: "python3"}});
    }}""")
    notebook.wait_for_kernel()
    expect(notebook.start(IMPORT)).to_contain_text("ready")


@pytest.mark.parametrize("ending", ["restartKernel", "shutdown"])
def test_the_picture_outlives_the_kernel(notebook, ending, a_new_kernel_afterwards):
    editor = EditorPage(notebook, ["r...", "...."], COLOURS)
    editor.drag((0, 1))
    editor.expect_status("unique")
    replay = notebook.start("nonogram.Replay(nonogram.example('p98'))")
    expect(replay).to_contain_text("The start.")
    expect(notebook.start("print('busy'); import time; time.sleep(600)")).to_contain_text("busy")
    editor.drag((1, 3))
    expect(editor.verdict).to_contain_text("has yet to get 1 stroke")
    notebook.page.evaluate(f"async () => {{ await {KERNEL}.{ending}(); }}")
    expect(editor.verdict).to_contain_text("Disconnected from the kernel, which never got 1 stroke")
    editor.drag((1, 0), (1, 1))
    editor.move_to(0, 3)
    expect(editor.rows).to_have_text(["2", "1"])
    expect(editor.button("Undo")).to_be_disabled()

    notebook.page.context.grant_permissions(["clipboard-read"])
    editor.click("Copy the picture")
    source = notebook.page.evaluate("navigator.clipboard.readText()")
    exec(source, names := {"nonogram": nonogram})
    assert names["editor"].picture.to_strings() == ["rr..", "...r"]
    assert names["editor"].picture.palette[1].rgb == "#e8440a"
    names["editor"].close()
    if ending == "shutdown":  # which goes unnoticed until something is sent
        replay.get_by_role("button", name="Next step").click()
    expect(replay).to_contain_text("Disconnected")


HOLD_UP_CHECKS = """
import threading
from cpmodels.nonogram.widgets import workbench
gate, solver = threading.Event(), workbench.solve_within
workbench.solve_within = lambda *arguments: gate.wait() and solver(*arguments)
'held'
"""


def test_a_slow_check_does_not_block_painting(notebook):
    expect(notebook.start(HOLD_UP_CHECKS)).to_contain_text("held")
    try:
        editor = EditorPage(notebook, ["#.", ".#"])
        editor.drag((0, 1))
        editor.drag((1, 0))
        expect(editor.rows).to_have_text(["2", "2"])
        editor.click("Undo")  # only the kernel can do this, so it is not blocked either
        expect(editor.rows).to_have_text(["2", "1"])
        editor.expect_status("checking")
    finally:
        notebook.start("workbench.solve_within = solver; gate.set()")
    editor.expect_status("unique")


def test_the_slider_replays_a_solve(notebook):
    output = notebook.start("replay = nonogram.Replay(nonogram.example('p98')); replay")
    expect(output.locator("output")).to_contain_text("Step 0 of")
    blank = output.locator("img").get_attribute("src")
    output.get_by_role("slider").fill("3")
    expect(output.locator("img")).not_to_have_attribute("src", blank)
    output.get_by_role("button", name="Next step").click()
    hint = notebook.start("print(list(nonogram.steps(nonogram.example('p98')))[3].sentence)")
    printed = hint.locator("[data-mime-type$=stdout]").filter(has_text=".").inner_text()
    expect(output.locator(".sentence")).to_have_text(printed.strip())
    notebook.start("replay.step = 1")
    expect(output.get_by_role("slider")).to_have_value("1")


def test_a_replays_words_are_in_view_with_its_slider_and_it_ends_solved(notebook):
    output = notebook.start("nonogram.Replay(nonogram.example('lighthouse'))")
    output.get_by_role("slider").press("End")
    expect(output.locator(".sentence")).to_contain_text("Solved")
    output.evaluate("output => output.scrollIntoView()")
    for part in ("input", ".sentence", "img"):
        expect(output.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_huge_picture_is_shown_and_a_title_is_not_markup(notebook):
    source = "nonogram.Puzzle([[1]] * 1000, [[1]] * 1000, title='</text><script>')"
    image = notebook.start(source).locator("img")
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 500


def test_a_race_has_a_bar_and_an_interrupt_keeps_its_rows(notebook):
    source = """
import time
def stuck(cp, line, cells):
    while True:
        time.sleep(0.1)
table = nonogram.compare({"<b>p98": "example:p98"}, ["runs", stuck])
f"{len(table)} kept"
"""
    output = notebook.start(source)
    expect(output).to_contain_text("1/2 <b>p98, stuck")
    expect(output.locator("progress")).to_have_attribute("value", "1")
    notebook.command("notebook:interrupt-kernel")
    expect(output).to_contain_text("1 kept")
    expect(output.locator("progress")).to_have_count(0)


# Saved as plain text, so that the server does not sign it.
OPEN_UNTRUSTED = """async ([path, content]) => {
    await jupyterapp.serviceManager.contents.save(path, {type: "file", format: "text", content});
    const kernelPreference = {shouldStart: false, canStart: false};
    const panel = await jupyterapp.commands.execute("docmanager:open", {path, kernelPreference});
    await panel.context.ready;
    window.opened = panel;
    return [panel.id, [...panel.model.cells].some(cell => cell.type === "code" && !cell.trusted)];
}"""


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_shows_its_pictures_before_it_is_trusted(notebook, path):
    outputs = [o for cell in nbformat.read(path, 4).cells for o in cell.get("outputs", [])]
    pictures = sum(any("image" in kind for kind in o.get("data", ())) for o in outputs)
    panel, is_untrusted = notebook.page.evaluate(
        OPEN_UNTRUSTED, [path.name, path.read_text("utf-8")]
    )
    try:
        assert is_untrusted
        images = notebook.page.locator(f'[id="{panel}"] .jp-OutputArea img')
        expect(images).to_have_count(pictures)
        for image in images.all():
            assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 50
    finally:
        notebook.page.evaluate("opened.dispose()")
