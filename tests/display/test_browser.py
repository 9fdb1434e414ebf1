"""The widgets and pictures in real JupyterLab, in headless Chromium."""

import os
import shutil

import nbformat
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.conftest import ROOT
from tests.display.jupyterlab import CHROMIUM_OPTIONS, PATIENCE, Notebook, serving

pytestmark = pytest.mark.browser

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
        page = browser.new_page(viewport={"width": 1400, "height": 1200})
        page.set_default_timeout(PATIENCE * 1000)
        notebook = Notebook(page, folder, address, token)
        expect(notebook.start("from cpmodels import nonogram; 'ready'")).to_contain_text("ready")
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

    def colour(self, row, column):
        script = """(canvas, [y, x]) => [
            ...canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data
        ]"""
        place = [(row + 0.5) / self.size[0], (column + 0.5) / self.size[1]]
        return self.canvas.evaluate(script, place)[:3]

    def click(self, name):
        self.output.get_by_role("button", name=name).click()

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
