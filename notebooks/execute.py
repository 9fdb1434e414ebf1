"""Run notebooks and store their outputs: `python notebooks/execute.py [NOTEBOOK...]`."""

import base64
import io
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from PIL import Image

from cpmodels.nonogram.engine.loading import COMPILING

FOLDER = Path(__file__).parent
CELL_SECONDS = 600  # only to end a cell that hangs
PNG_COLOURS = 128  # enough for a heat map and for smooth letters
WIDGET = "application/vnd.jupyter.widget-view+json"
STAND_IN = "cpmodels-stand-in"  # a second copy of a widget's still picture


def executed(path: Path) -> nbformat.NotebookNode:
    """The notebook with fresh outputs. An error in any cell raises."""
    notebook = nbformat.read(path, as_version=4)
    client = NotebookClient(
        notebook,
        timeout=CELL_SECONDS,
        startup_timeout=CELL_SECONDS,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
    )
    client.execute()
    for cell in notebook.cells:
        for output in list(cell.get("outputs", [])):
            # Warnings, and the notice of the first compilation, are about this run and its paths.
            if output.get("name") == "stderr":
                print(output.text, end="", file=sys.stderr)
                cell.outputs.remove(output)
            elif output.get("name") == "stdout":
                output.text = output.text.replace(f"{COMPILING}\n", "")
                if not output.text:
                    cell.outputs.remove(output)
            # A widget dies with its kernel. Without this, viewers show its still picture.
            data = output.get("data", {})
            data.pop(WIDGET, None)
            was_a_progress_bar = data == {"text/plain": ""}
            if was_a_progress_bar or STAND_IN in data.get("text/html", ""):
                cell.outputs.remove(output)
            # JupyterLab shows no SVG until it trusts the notebook, so only the PNG is stored.
            if "image/png" in data:
                data.pop("image/svg+xml", None)
                data["image/png"] = shrunk(data["image/png"])
    return notebook


def shrunk(png: str) -> str:
    """A PNG in base 64, with a palette in place of full colour."""
    image = Image.open(io.BytesIO(base64.b64decode(png))).convert("RGB")
    image = image.quantize(PNG_COLOURS, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    image.save(file := io.BytesIO(), "PNG", optimize=True)
    return base64.b64encode(file.getvalue()).decode()


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:] or sorted(FOLDER.glob("*.ipynb"))):
        start = time.perf_counter()
        nbformat.write(executed(path), path)
        print(f"{path.name}: {time.perf_counter() - start:.0f} s")
