"""What the widgets share."""

import base64
from html import escape
from pathlib import Path
from typing import Any

import IPython.display
from anywidget import AnyWidget

from cpmodels.nonogram import display
from cpmodels.nonogram.figure import Figure


def asset(name: str) -> str:
    """The text of a script or a style sheet in this folder."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class FigureWidget(AnyWidget):
    """A widget that also has a still picture, which is shown where the widget cannot run."""

    _css = asset("widgets.css")

    def _figure_(self) -> Figure:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        png, size = display.png(self)
        return data | {"text/plain": repr(self), "image/png": png}, metadata | {"image/png": size}

    def _ipython_display_(self) -> None:
        """Show the widget, and after it a hidden copy of its still picture.

        Code hosts fall back on the picture in the widget's own output, but JupyterLab does not.
        """
        data, metadata = self._repr_mimebundle_()
        stand_in = asset("stand_in.html").format(
            png=base64.b64encode(data["image/png"]).decode(),
            width=metadata["image/png"]["width"],
            description=escape(repr(self)),
        )
        publish: Any = IPython.display.display
        publish(data, metadata=metadata, raw=True)
        publish({"text/html": stand_in}, raw=True)
