"""A JupyterLab of our own on loopback, and a notebook in it as a user sees it."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

import nbformat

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
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
HOMES = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
HOMES += ["JUPYTERLAB_SETTINGS_DIR", "JUPYTERLAB_WORKSPACES_DIR"]


@contextmanager
def serving(folder):
    """Yields the server's address and token. It reads and writes nothing outside `folder`."""
    for name, values in SETTINGS.items():
        path = folder / "JUPYTERLAB_SETTINGS_DIR" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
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


class Notebook:
    """An open notebook with a live kernel."""

    def __init__(self, page, folder, address, token):
        name = secrets.token_hex(4)
        kernel = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(
            nbformat.v4.new_notebook(metadata={"kernelspec": kernel}), folder / f"{name}.ipynb"
        )
        self.page = page
        page.goto(f"{address}lab/workspaces/{name}/tree/{name}.ipynb?token={token}")
        self.wait_for_kernel()
        page.locator("#jupyterlab-splash").wait_for(state="detached")

    def wait_for_kernel(self):
        self.page.wait_for_function("""() => {
            const kernel = window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel;
            return kernel?.connectionStatus === "connected" && kernel.status === "idle";
        }""")

    def start(self, source):
        """Run `source` in a new last cell, without waiting for it. Returns the cell's output."""
        index = self.page.evaluate(
            """source => {
                const notebook = jupyterapp.shell.currentWidget.content;
                const cell = {cell_type: "code", source, metadata: {trusted: true}};
                notebook.model.sharedModel.addCell(cell);
                notebook.activeCellIndex = notebook.widgets.length - 1;
                jupyterapp.commands.execute("notebook:run-cell");
                return notebook.activeCellIndex;
            }""",
            source,
        )
        return self.page.locator(".jp-Notebook .jp-Cell").nth(index).locator(".jp-OutputArea")

    def command(self, name, **arguments):
        """Choose one of JupyterLab's own commands, as from its menus."""
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args); }"
        self.page.evaluate(script, [name, arguments])
