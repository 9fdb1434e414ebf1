"""What the widgets share."""

from pathlib import Path
from typing import Any

from anywidget import AnyWidget

from cpmodels.nonogram import display
from cpmodels.nonogram.figure import Figure


def asset(name: str) -> str:
    """The text of a script or a style sheet in this folder."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


class FigureWidget(AnyWidget):
    """A widget that also has a still picture, which code hosts and exports show in its place."""

    _css = asset("widgets.css")

    def _figure_(self) -> Figure:
        raise NotImplementedError

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        png, size = display.png(self)
        still = {"text/plain": repr(self), "image/svg+xml": display.svg(self), "image/png": png}
        return data | still, metadata | {"image/png": size}
