"""The results of `growth`. Their fields are those of `ludometer growth --json`."""

from __future__ import annotations

import html
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._run import load
from ._run_results import Run, RunFolder


@dataclass(frozen=True)
class Resource:
    """How time or space grows."""

    #: What was measured, such as "steps".
    metric: str
    #: The class that fits best, such as "n log n", or `None` if the data do not show one.
    best: str | None
    #: All the classes that the data allow.
    plausible: list[str]
    #: The slope on log-log axes.
    exponent: float | None
    #: The base, if the growth is exponential.
    base: float | None
    #: The fitted formula.
    formula: str | None
    #: "supported", "refuted" or "inconclusive", or `None` if there was no claim.
    verdict: str | None


@dataclass(frozen=True)
class Case:
    """The growth on one shape of input."""

    time: Resource
    space: Resource


@dataclass(frozen=True)
class Hotspot:
    """A line that much of the time goes to."""

    file: str | None
    line: int | None
    function: str
    #: The class of the line's own steps.
    best: str
    #: Its share of all steps, at the largest size.
    share: float


class Growth:
    """How one function grows. `time` and `space` are those of the worst case."""

    def __init__(
        self, fields: dict[str, Any], text: str, folder: RunFolder | None
    ) -> None:
        self.target: str = fields["target"]
        #: The arguments that the function was called with, such as "ints(n)".
        self.args: str | None = fields["args"]
        self.time = Resource(**fields["time"])
        self.space = Resource(**fields["space"])
        #: The growth on each shape of input, such as "sorted".
        self.cases = {
            name: Case(Resource(**case["time"]), Resource(**case["space"]))
            for name, case in fields["cases"].items()
        }
        #: The lines that the growth comes from, the largest contributor first.
        self.hotspots = [Hotspot(**hotspot) for hotspot in fields["hotspots"]]
        self.notes: list[str] = fields["notes"]
        #: Why the function could not be measured, if it was one of several.
        self.error: str | None = fields["error"]
        #: The run folder. If `out` was given, it has report.html.
        self.folder: Path | None = folder.path if folder else None
        self._text = text
        self._folder = folder

    @property
    def run(self) -> Run:
        """The measurements themselves, for tables and charts."""
        if self._folder is None:
            raise ValueError(f"{self.target} was not measured: {self.error}")
        run = load(self._folder.path)
        run._folder = self._folder
        return run

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str | None:
        if self._folder is None:
            return None
        # The table and the chart say nothing of the lines that the growth comes from.
        details = html.escape(self._text[max(self._text.find("Time: "), 0) :])
        return (
            f'{self._folder.html()}<pre style="font-family: monospace">{details}</pre>'
        )


class GrowthList(list[Growth]):
    """The growth of several functions, which are shown in one table and one chart."""

    def __init__(self, results: Iterable[Growth], text: str) -> None:
        super().__init__(results)
        self._text = text

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str | None:
        folder = self[0]._folder if self else None
        return folder.html() if folder else None
