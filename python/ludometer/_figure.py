"""A chart, which a notebook shows and which can be saved."""

from __future__ import annotations

from collections.abc import Callable

from ._workspace import PathLike, Workspace, absolute_path

# Draws the chart to a path, and replaces a file of the user's only if the flag is set.
Draw = Callable[[str, bool], None]


class Figure:
    """One chart. A notebook shows it inline."""

    def __init__(self, draw: Draw) -> None:
        self._draw = draw
        #: The chart as SVG.
        self.svg = self._render("svg").decode()

    def save(self, path: PathLike, *, force: bool = False) -> None:
        """Writes a .pdf, .svg or .png. A file that ludometer did not write is replaced only by `force`."""
        self._draw(absolute_path(path), force)

    def _render(self, extension: str) -> bytes:
        workspace = Workspace()
        path = workspace.path / f"figure.{extension}"
        self._draw(str(path), False)
        return path.read_bytes()

    def _repr_svg_(self) -> str:
        return self.svg

    def __repr__(self) -> str:
        return "<ludometer.Figure; write it to a file with .save(path)>"
