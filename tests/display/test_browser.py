"""The widgets and pictures in real JupyterLab, in headless Chromium and Firefox."""

import itertools
import math
import random
import string

import nbformat
import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.mouse_button import MouseButton

from cpmodels import nonogram
from tests.conftest import ROOT
from tests.display.jupyterlab import KERNEL, Notebook, chromium, expect, firefox, serving

pytestmark = pytest.mark.browser

IMPORT = "from cpmodels import nonogram; print('ready')"
COLOURS = ", palette={'r': '#e8440a', 'g': '#1a9e4b'}"  # the same as the frames' colours
BLACK, WHITE = [0, 0, 0], [255, 255, 255]


@pytest.fixture(scope="module", params=[chromium, firefox])
def open_notebook(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with serving(folder) as (address, token), request.param() as browser:
        yield Notebook(browser, folder, address, token)


@pytest.fixture
def notebook(open_notebook):
    open_notebook.clear()
    open_notebook.start(IMPORT).expect_text("ready")
    return open_notebook


def editor_of(notebook, picture, more=""):
    output = notebook.start(f"editor = nonogram.Editor({picture}{more}); editor")
    return EditorPage(notebook, output)


class EditorPage:
    def __init__(self, notebook, output):
        self.notebook, self.output = notebook, output
        self.grid, self.verdict = output.part(".grid"), output.part(".verdict")
        self.rows, self.columns = output.part(".rows > div"), output.part(".columns > div")
        self.recent = output.part(".recent button")
        self.undo, self.repair = (output.part(f"[data-action={a}]") for a in ("undo", "repair"))
        expect(self.grid.count, 1)

    def drag(self, *cells, release=True, button=MouseButton.LEFT):
        self.grid.scroll_into_view()
        grid, height, width = self.grid.element(), self.rows.count(), self.columns.count()
        side = grid.rect["width"] / width
        actions = ActionChains(self.notebook.browser, duration=0)
        pointer = actions.w3c_actions.pointer_action
        for index, (row, column) in enumerate(cells):
            # Offsets count from the middle of the grid.
            pointer.move_to(
                grid, (column + 0.5 - width / 2) * side, (row + 0.5 - height / 2) * side
            )
            if index == 0:
                pointer.pointer_down(button)
        if release:
            pointer.pointer_up(button)
        actions.perform()

    def colour(self, row, column, across=0.5):
        script = """(canvas, y, x) => [
            ...canvas.getContext("2d").getImageData(x * canvas.width, y * canvas.height, 1, 1).data
        ]"""
        place = (row + 0.5) / self.rows.count(), (column + across) / self.columns.count()
        return self.grid.each(script, *place)[0][:3]

    def has_a_frame(self, row, column):
        """Whether something near the cell's left edge stands out from its middle."""
        middle = self.colour(row, column)
        return any(math.dist(self.colour(row, column, at), middle) > 100 for at in (0.08, 0.17))

    def open_recent(self, number):
        self.output.part(f".recent button:nth-child({number})").click()

    def expect_status(self, status):
        self.verdict.expect_property("dataset.status", status)


def test_dragging_paints_and_undo_takes_a_stroke_back(notebook):
    editor = editor_of(notebook, ["....", "...."])
    editor.expect_status("unique")
    editor.drag((0, 0), (0, 3), release=False)
    expect(editor.rows.texts, ["4", "0"])
    editor.expect_status("checking")  # the kernel's verdict is about the blank grid
    ActionChains(notebook.browser).release().perform()
    editor.expect_status("unique")
    editor.drag((0, 1))
    expect(editor.columns.texts, ["1", "0", "1", "1"])
    assert [editor.colour(0, 0), editor.colour(0, 1)] == [BLACK, WHITE]
    editor.undo.click()
    expect(editor.rows.texts, ["4", "0"])
    notebook.start("editor.puzzle.rows").expect_text("((4,), ())")


def test_ambiguous_cells_light_up_and_the_button_repairs_them(notebook):
    editor = editor_of(notebook, ["#..", "..."])
    editor.drag((1, 1))
    editor.expect_status("multiple")
    assert editor.colour(0, 1) != WHITE == editor.colour(0, 2)
    editor.repair.click()
    editor.verdict.expect_text("flipped 1 cell")
    notebook.start("nonogram.solve(editor.puzzle).status").expect_text("'unique'")


def test_colours_and_the_keyboard(notebook):
    editor = editor_of(notebook, ["..."], ", palette={'r': '#ff0000', 'n': '#0000ff'}")
    editor.output.part("button[title=n]").click()
    editor.grid.element().send_keys(Keys.RIGHT, Keys.SPACE, Keys.RIGHT, Keys.SPACE)
    expect(editor.rows.texts, ["2"])
    assert editor.colour(0, 1) == [0, 0, 255]
    notebook.press(Keys.CONTROL, "z")
    expect(editor.rows.texts, ["1"])
    notebook.start("editor.picture.to_strings()").expect_text("['.n.']")


def test_the_keys_for_undo_work_after_its_button_and_the_middle_button_does_not_paint(notebook):
    editor = editor_of(notebook, ["....."])
    editor.drag((0, 0))
    editor.drag((0, 2), button=MouseButton.MIDDLE)
    editor.drag((0, 4))
    expect(editor.columns.texts, ["1", "0", "0", "0", "1"])
    editor.undo.click()
    editor.undo.click()
    editor.undo.expect_property("disabled", True)
    for keys, clue in (((Keys.SHIFT, "z"), "1"), ("y", "11"), ("z", "1")):
        notebook.press(Keys.CONTROL, *keys)
        expect(editor.rows.texts, [clue])


RECORD_COMMANDS = """
    window.commandsRun = [];
    jupyterapp.commands.commandExecuted.connect((_, {id}) => commandsRun.push(id));"""


def test_no_key_reaches_the_notebook_until_escape(notebook):
    editor = editor_of(notebook, ["......"], COLOURS)
    editor.drag((0, 0), (0, 2))
    editor.expect_status("unique")
    notebook.browser.execute_script(RECORD_COMMANDS)
    plain_keys = f"{string.ascii_lowercase}{string.digits}ddii00{Keys.UP}{Keys.DOWN}{Keys.ENTER}"
    for focused in (editor.output.part("button[title=g]"), editor.grid):
        focused.element().send_keys(plain_keys)
        for keys in ("m", Keys.UP, Keys.ENTER):
            notebook.press(Keys.SHIFT, keys)
        notebook.press(Keys.CONTROL, "s")
        editor.output.part(".note").expect_text("Press Escape first")
    notebook.press(Keys.ESCAPE)
    assert notebook.evaluate("commandsRun") == []
    assert editor.rows.texts() == ["3"]
    notebook.press(Keys.CONTROL, "s")
    expect(lambda: "docmanager:save" in notebook.evaluate("commandsRun"))
    expect(lambda: notebook.evaluate("jupyterapp.shell.currentWidget.context.model.dirty"), False)


def test_paintings_outlive_restart_and_run_all_a_stray_click_and_a_second_editor(notebook):
    first = editor_of(notebook, ["....", "...."])
    first.drag((0, 0), (0, 3))
    first.expect_status("unique")
    second = editor_of(notebook, ["....", "...."])
    second.drag((1, 0), (1, 1))
    second.expect_status("unique")

    notebook.command("notebook:restart-run-all")
    notebook.part(".jp-Dialog .jp-mod-accept").click()
    for editor in (first, second):
        expect(editor.rows.texts, ["0", "0"])
        editor.expect_status("unique")
    second.drag((0, 0))
    second.expect_status("unique")
    expect(second.recent.count, 2)
    second.open_recent(1)
    expect(second.rows.texts, ["0", "2"])
    expect(first.recent.count, 3)
    first.open_recent(3)
    expect(first.rows.texts, ["4", "0"])
    second.undo.click()
    expect(second.rows.texts, ["1", "0"])


def test_a_reopened_page_shows_a_still_and_its_painting_opens_in_a_changed_palette(notebook):
    editor = editor_of(notebook, ["g..", "..."], COLOURS)
    editor.drag((1, 0), (1, 2))
    editor.expect_status("unique")
    still = editor.output.part(".cpmodels-stand-in img")
    assert still.each("image => image.checkVisibility()") == [False]
    notebook.evaluate("jupyterapp.shell.currentWidget.context.save()")
    notebook.evaluate(f"{KERNEL}.restartKernel()")
    notebook.browser.refresh()
    notebook.wait_for_kernel()
    editor.output.expect_text("model not found")
    assert editor.output.each("output => output.innerText.trim()") == [
        "This is a still picture. Run the cell to use it."
    ]
    assert still.each(WIDTH)[0] > 50

    notebook.start(IMPORT).expect_text("ready")
    editor = editor_of(notebook, ["....."], ", palette={'b': '#0000ff', 'r': '#ff0000'}")
    editor.open_recent(1)
    expect(editor.rows.texts, ["1", "3"])
    assert [editor.colour(0, 0), editor.colour(1, 0)] == [[0x1A, 0x9E, 0x4B], [255, 0, 0]]
    editor.drag((0, 2))
    editor.expect_status("unique")
    notebook.start("editor.picture.to_strings()").expect_text("['g.b', 'rrr']")


# As users' browsers hold it. Later releases must open this, so do not update it.
STORED = """{"time": %(time)d, "painting": {
    "rows": ["#.", ".#"],
    "palette": [
        {"char": ".", "rgb": "#ffffff", "name": "white"},
        {"char": "#", "rgb": "#000000", "name": "black"}
    ],
    "givens": [0],
    "details": {
        "title": "%(title)s",
        "author": "", "copyright": "", "licence": "", "source": "", "description": ""
    }
}}"""
NEWEST_TITLE = """Object.keys(localStorage)
    .filter(key => key.startsWith("cpmodels."))
    .map(key => JSON.parse(localStorage[key]))
    .sort((one, other) => other.time - one.time)[0].painting.details.title"""


def test_a_stored_painting_opens_whole_and_only_the_oldest_makes_room(notebook):
    stored = {
        f"cpmodels.painting.1.{n}": STORED % {"time": n, "title": f"<b>Dots {n}"}
        for n in range(100)
    }
    notebook.evaluate("void Object.assign(localStorage, arguments[0])", stored)
    editor = editor_of(notebook, ["..."])
    for title in ("<b>Dots 99", "<b>Dots 98", "<b>Dots 97"):
        editor.output.part(f'.recent [title="Open {title} 2×2"]').click()
        expect(lambda: notebook.evaluate(NEWEST_TITLE), title)
    details = notebook.start("editor.puzzle.title, str(editor.puzzle.givens)")
    details.expect_text(r"('<b>Dots 97', '#?\n??')")
    titles = [text.partition(" 2×2")[0] for text in editor.recent.texts()]
    assert sorted(titles) == sorted(f"<b>Dots {n}" for n in range(1, 100))


FILL_STORAGE = """
    for (let size = 2 ** 23; size >= 1; size /= 2) {
        try { localStorage.setItem(size, "x".repeat(size)); } catch {}
    }"""


def test_the_editor_says_so_when_the_browser_cannot_store_the_painting(notebook):
    editor = editor_of(notebook, ["..."])
    notebook.browser.execute_script(FILL_STORAGE)
    editor.drag((0, 0))
    editor.output.part(".unstored").expect_property("hidden", False)
    notebook.evaluate("localStorage.clear()")
    editor.drag((0, 1))
    editor.output.part(".unstored").expect_property("hidden", True)


def test_the_copied_picture_runs_in_a_fresh_cell(notebook):
    editor = editor_of(notebook, ["r..", "..\\"], r", palette={'r': '#e8440a', '\\': '#1a9e4b'}")
    editor.drag((0, 1))
    editor.output.part(".copy").click()
    editor.output.part(".note").expect_text("Copied")
    notebook.start("del editor, nonogram; print('forgotten')").expect_text("forgotten")
    cell = notebook.add_cell("")
    cell.part(".cm-content").click()
    notebook.press(Keys.CONTROL, "v")
    cell.expect_text("nonogram.Editor")
    notebook.press(Keys.CONTROL, Keys.ENTER)
    pasted = EditorPage(notebook, cell.part(".jp-OutputArea"))
    assert pasted.rows.texts() == ["2", "1"]
    assert pasted.colour(1, 2) == [0x1A, 0x9E, 0x4B]


def test_every_ambiguous_cell_is_marked_whatever_its_colour(notebook):
    def frames(side):
        return sum(editor.has_a_frame(*cell) for cell in itertools.product(range(side), repeat=2))

    editor = editor_of(notebook, ["r..", ".r.", "..r"], COLOURS)
    expect(lambda: frames(3), 9)
    editor = editor_of(notebook, ["g.", ".g"], COLOURS)
    editor.repair.click()
    editor.verdict.expect_text("flipped 1 cell")
    assert frames(2) == 1


def test_the_buttons_are_in_view_with_the_whole_of_a_25_by_20(notebook):
    editor_of(notebook, ["..."]).drag((0, 0))
    editor = editor_of(notebook, ["." * 25] * 20, COLOURS)
    editor.drag((19, 0), (19, 24))
    editor.output.scroll_into_view("start")
    brush = editor.output.part("button[title=g]")
    for part in (editor.grid, editor.verdict, editor.undo, brush, editor.recent):
        expect(part.is_in_view)


@pytest.mark.parametrize("ending", ["restartKernel", "shutdown"])
def test_strokes_that_the_kernel_never_got_are_kept(notebook, ending):
    editor = editor_of(notebook, ["r...", "...."], COLOURS)
    editor.drag((0, 1))
    editor.expect_status("unique")
    replay = notebook.start("nonogram.Replay(nonogram.example('p98'))")
    replay.expect_text("The start.")
    notebook.start("print('busy'); import time; time.sleep(600)").expect_text("busy")
    try:
        editor.drag((1, 3))
        editor.verdict.expect_text("has yet to get 1 stroke")
        notebook.evaluate(f"{KERNEL}.{ending}()")
        editor.verdict.expect_text("Disconnected from the kernel, which never got 1 stroke")
        editor.drag((1, 0), (1, 1))
        assert editor.rows.texts() == ["2", "1"]
        editor.undo.expect_property("disabled", True)
        if ending == "shutdown":  # which goes unnoticed until something is sent
            replay.part(".forward").click()
        replay.expect_text("Disconnected")
    finally:
        notebook.evaluate(
            f"!!{KERNEL}.session || {KERNEL}.changeKernel({{name: 'python3'}}).then(() => 0)"
        )
        notebook.wait_for_kernel()

    notebook.start(IMPORT).expect_text("ready")
    editor = editor_of(notebook, ["."])
    editor.open_recent(1)
    expect(editor.rows.texts, ["2", "1"])
    notebook.start("editor.picture.to_strings()").expect_text("['rr..', '...r']")


def test_a_slow_check_does_not_block_painting(notebook):
    chance = random.Random(0)
    noise = ["".join(chance.choices("#.", k=120)) for _ in range(119)]  # no stage solves it
    editor = editor_of(notebook, ["." * 120, *noise], ", time_limit=None")
    editor.grid.element().send_keys(Keys.SPACE, Keys.RIGHT, Keys.SPACE)
    expect(lambda: editor.rows.texts()[0], "2")
    notebook.press(Keys.CONTROL, "z")  # only the kernel can undo, so it is not blocked either
    expect(lambda: editor.rows.texts()[0], "1")
    notebook.start("print(editor.result); editor.close()").expect_text("None")


def test_the_slider_replays_a_solve(notebook):
    output = notebook.start("replay = nonogram.Replay(nonogram.example('p98')); replay")
    output.part("output").expect_text("Step 0 of")
    blank = output.part(".beside img").each("image => image.src")
    output.part("input").element().send_keys(Keys.RIGHT)
    expect(lambda: output.part(".beside img").each("image => image.src") != blank)
    output.part(".forward").click()
    second = list(nonogram.steps(nonogram.example("p98")))[1]
    expect(output.part(".sentence").texts, [second.sentence])
    notebook.start("replay.step = 1")
    output.part("input").expect_property("value", "1")


def test_a_replays_words_are_in_view_with_its_slider_and_it_ends_solved(notebook):
    output = notebook.start("nonogram.Replay(nonogram.example('lighthouse'))")
    output.expect_text("The start.")
    output.part("input").element().send_keys(Keys.END)
    output.part(".sentence").expect_text("Solved")
    output.part(".beside img").each("image => image.decode()")
    output.scroll_into_view("start")
    for part in ("input", ".sentence", ".beside img"):
        expect(output.part(part).is_in_view)


WIDTH = "image => image.decode().then(() => image.naturalWidth)"


def test_a_huge_picture_fits_its_output_and_a_title_is_not_markup(notebook):
    source = "nonogram.Puzzle([[1]] * 1000, [[1]] * 1000, title='</text><script>')"
    image = notebook.start(source).part("img")
    expect(image.count, 1)
    [share] = image.each("image => image.width / image.parentElement.clientWidth")
    assert 0.9 < share <= 1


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
    output.expect_text("1/2 <b>p98, stuck")
    output.part("progress").expect_property("value", 1)
    notebook.command("notebook:interrupt-kernel")
    output.expect_text("1 kept")
    expect(output.part("progress").count, 0)


# Saved as plain text, so that the server does not sign it.
OPEN_UNTRUSTED = """(async (path, content) => {
    await jupyterapp.serviceManager.contents.save(path, {type: "file", format: "text", content});
    const kernelPreference = {shouldStart: false, canStart: false};
    const panel = await jupyterapp.commands.execute("docmanager:open", {path, kernelPreference});
    await panel.context.ready;
    window.opened = panel;
    return [panel.id, [...panel.model.cells].some(cell => cell.type === "code" && !cell.trusted)];
})(...arguments)"""


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_shows_its_pictures_before_it_is_trusted(open_notebook, path):
    outputs = [o for cell in nbformat.read(path, 4).cells for o in cell.get("outputs", [])]
    pictures = sum(any("image" in kind for kind in o.get("data", ())) for o in outputs)
    panel, is_untrusted = open_notebook.evaluate(OPEN_UNTRUSTED, path.name, path.read_text("utf-8"))
    try:
        assert is_untrusted
        images = open_notebook.part(f'[id="{panel}"] .jp-OutputArea img')
        expect(images.count, pictures)
        assert all(width > 50 for width in images.each(WIDTH))
    finally:
        open_notebook.evaluate("opened.dispose()")
