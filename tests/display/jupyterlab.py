"""A JupyterLab of our own on loopback, a browser, and a notebook in them as a user sees it."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat
import pytest
from selenium import webdriver
from selenium.common import exceptions
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

PATIENCE = 180
"""Seconds. Every wait is for a condition, so only a failure takes this long."""

# Nothing may ask the internet for news, updates or extensions.
SERVER_OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--expose-app-in-browser",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
}
CHROMIUM_OPTIONS = [
    "--headless",
    "--disable-dev-shm-usage",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
# What the browser raises while the page is still being drawn.
NOT_YET = (
    exceptions.NoSuchElementException,
    exceptions.StaleElementReferenceException,
    exceptions.ElementNotInteractableException,
    exceptions.ElementClickInterceptedException,
)
KERNEL = "jupyterapp.shell.currentWidget.sessionContext"
HOMES = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
HOMES += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]


@contextmanager
def serving(folder):
    """Yields the server's address and token. It reads and writes nothing outside `folder`."""
    for name, values in SETTINGS.items():
        path = folder / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    token = secrets.token_hex()
    environment = os.environ | {name: str(folder / name) for name in HOMES}
    command = [sys.executable, "-m", "jupyterlab", *SERVER_OPTIONS]
    with (folder / "server.log").open("w") as log:
        server = subprocess.Popen(
            command, cwd=folder, env=environment | {"JUPYTER_TOKEN": token}, stdout=log, stderr=log
        )
    try:
        yield _address(server, folder), token
    finally:
        server.terminate()
        try:
            server.wait(PATIENCE)
        finally:
            server.kill()


def _address(server, folder):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        for path in (folder / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json"):
            if (text := path.read_text()).endswith("}"):
                return json.loads(text)["url"]
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{(folder / 'server.log').read_text()}")


def _program(variable, *names):
    """The path of a program. Selenium would download any that it is not given."""
    for name in (os.environ.get(variable), *names):
        if name and (path := shutil.which(name)):
            return path
    pytest.fail(f"install {names[0]}, or name it in the variable {variable}")


def chromium():
    options = webdriver.ChromeOptions()
    options.binary_location = _program("CHROMIUM", "chromium", "chromium-browser", "google-chrome")
    for option in CHROMIUM_OPTIONS:
        options.add_argument(option)
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it does not start as root otherwise
    service = webdriver.ChromeService(_program("CHROMEDRIVER", "chromedriver"))
    return webdriver.Chrome(options, service)


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("FIREFOX", "firefox-esr", "firefox")
    options.add_argument("-headless")
    service = webdriver.FirefoxService(_program("GECKODRIVER", "geckodriver"))
    return webdriver.Firefox(options, service)


def expect(read, wanted=True):
    """Wait until `read()` returns `wanted`."""
    __tracebackhide__ = True
    deadline = time.monotonic() + PATIENCE
    while True:
        try:
            seen = read()
        except NOT_YET as error:
            seen = error
        if seen == wanted:
            return
        assert time.monotonic() < deadline, f"expected {wanted!r}, but saw {seen!r}"
        time.sleep(0.1)


class Part:
    """The elements that match a CSS selector. They are looked up anew at each use."""

    def __init__(self, browser, selector):
        self.browser, self.selector = browser, selector

    def part(self, selector):
        return Part(self.browser, f"{self.selector} {selector}")

    def element(self):
        return self.browser.find_element(By.CSS_SELECTOR, self.selector)

    def each(self, function, *arguments):
        """What a JavaScript function returns for each element."""
        script = f"""const [selector, ...more] = arguments;
            return Promise.all(
                [...document.querySelectorAll(selector)].map(one => ({function})(one, ...more))
            );"""
        return self.browser.execute_script(script, self.selector, *arguments)

    def texts(self):
        return self.each("one => one.textContent")

    def count(self):
        return len(self.each("() => 1"))

    def expect_text(self, text):
        expect(lambda: text if text in (seen := "".join(self.texts())) else seen, text)

    def expect_property(self, name, value):
        expect(lambda: self.each(f"one => one.{name}"), [value])

    def is_in_view(self):
        """Whether both its corners show, with nothing in front of them."""
        return self.each("""one => {
            const {left, top, right, bottom} = one.getBoundingClientRect();
            return [[left + 3, top + 3], [right - 3, bottom - 3]]
                .every(corner => one.contains(document.elementFromPoint(...corner)));
        }""") == [True]

    def scroll_into_view(self, block="nearest"):
        expect(lambda: bool(self.each("(one, block) => one.scrollIntoView({block})", block)))

    def click(self):
        self.expect_property("matches(':disabled')", False)
        self.scroll_into_view()
        expect(lambda: self.element().click(), None)


class Notebook:
    """An open notebook with a live kernel."""

    def __init__(self, browser, folder, address, token):
        name = secrets.token_hex(4)
        kernel = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(
            nbformat.v4.new_notebook(metadata={"kernelspec": kernel}), folder / f"{name}.ipynb"
        )
        self.browser = browser
        browser.set_script_timeout(PATIENCE)
        browser.set_window_size(1280, 940)
        browser.get(f"{address}lab/workspaces/{name}/tree/{name}.ipynb?token={token}")
        self.wait_for_kernel()

    def part(self, selector):
        return Part(self.browser, selector)

    def evaluate(self, expression, *arguments):
        return self.browser.execute_script(f"return {expression}", *arguments)

    def wait_for_kernel(self):
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        states = f"[{kernel}?.connectionStatus, {kernel}?.status]"
        expect(lambda: self.evaluate(states), ["connected", "idle"])
        expect(self.part("#jupyterlab-splash").count, 0)

    def clear(self):
        """Leave one empty cell, and no stored paintings."""
        self.browser.execute_script("""
            const cells = jupyterapp.shell.currentWidget.content.model.sharedModel;
            cells.insertCell(0, {cell_type: "code", source: ""});
            cells.deleteCellRange(1, cells.cells.length);
            localStorage.clear();""")

    def add_cell(self, source):
        """Add a last cell and make it the active one. Returns the cell."""
        index = self.browser.execute_script(
            """const notebook = jupyterapp.shell.currentWidget.content;
            const cell = {cell_type: "code", source: arguments[0], metadata: {trusted: true}};
            notebook.model.sharedModel.addCell(cell);
            return notebook.activeCellIndex = notebook.widgets.length - 1;""",
            source,
        )
        return self.part(f'.jp-Notebook .jp-Cell[data-windowed-list-index="{index}"]')

    def start(self, source):
        """Run `source` in a new last cell, without waiting for it. Returns the cell's output."""
        cell = self.add_cell(source)
        self.command("notebook:run-cell")
        return cell.part(".jp-OutputArea")

    def command(self, name):
        """Choose one of JupyterLab's own commands, as from its menus, without waiting for it."""
        self.browser.execute_script("jupyterapp.commands.execute(arguments[0])", name)

    def press(self, *keys):
        """Press the keys together, wherever the focus is."""
        actions = ActionChains(self.browser)
        for key in keys:
            actions.key_down(key)
        for key in reversed(keys):
            actions.key_up(key)
        actions.perform()
