"""The results of a run."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._binary import Output, call, flags
from ._errors import Error
from ._figure import Figure
from ._tables import Row, read_frame, read_rows
from ._workspace import Workspace

if TYPE_CHECKING:
    import pandas


class RunFolder:
    """A run folder as one call left it."""

    def __init__(self, path: Path, workspace: Workspace | None) -> None:
        self.path = path
        # A temporary folder lasts for as long as something refers to its workspace.
        self.workspace = workspace
        self.manifest = self.read_manifest()

    def read_manifest(self) -> bytes:
        try:
            return (self.path / "manifest.json").read_bytes()
        except FileNotFoundError:
            raise Error(f"the run folder {self.path} is gone") from None

    def call(self, command: str, options: Mapping[str, object]) -> Output:
        """Runs a command on the folder, unless that now shows another run."""
        __tracebackhide__ = True
        if self.read_manifest() != self.manifest:
            raise Error(
                f"a later run has replaced these results in {self.path}; "
                "give each run its own name or out, or load() the folder again"
            )
        output = call([command, *flags(options), str(self.path)])
        output.check()
        return output

    def html(self) -> str:
        return self.call("export", {"html": True}).data.decode()


class Run:
    """The results of `run`, `simulate` or `load`."""

    def __init__(self, output: Output, workspace: Workspace | None) -> None:
        fields = json.loads(output.data)
        #: The run folder. If `out` was given, it has report.html.
        self.folder = Path(fields["folder"])
        self.kind: str = fields["kind"]
        self.title: str = fields["title"]
        #: The sentences that open the report.
        self.answer: str = fields["answer"]
        #: Whether every trial has a result.
        self.complete: bool = fields["complete"]
        #: Whether every claim and check is supported, and every SPRT has passed.
        self.passed: bool = fields["passed"]
        #: Known reasons to distrust some of the numbers.
        self.caveats: list[str] = fields["caveats"]
        #: The rows of summary.csv: one for each cell and metric.
        self.summary: list[Row] = fields["summary"]
        self._leading_metric: str | None = fields["metric"]
        self._parameters = fields["parameters"]
        self._text = output.text.strip("\n")
        self._folder = RunFolder(self.folder, workspace)

    def table(self, name: str = "summary") -> list[Row]:
        """The rows of a table such as "trials", "comparisons" or "ratings". A missing value is `None`."""
        name = name.removesuffix(".csv")
        return read_rows(name, self._csv(name), self._parameters)

    def to_pandas(self, name: str = "summary") -> pandas.DataFrame:
        """The same table as a DataFrame."""
        name = name.removesuffix(".csv")
        return read_frame(name, self._csv(name), self._parameters)

    def _csv(self, name: str) -> bytes:
        return self._folder.call("export", {"table": name}).data

    def plot(
        self,
        metric: str | Sequence[str] | None = None,
        *,
        where: Mapping[str, object] | None = None,
        **options: Any,
    ) -> Figure:
        """A chart of `metric`, by default the leading one.

        `where` keeps the cells with these values, as in `{"size": [8, 12]}`. The `options` are the
        flags of `ludometer plot`, such as `x="size"`, `form="histogram"` and `claim=True`.
        """
        options["metric"] = metric or (
            [] if options.get("claim") else self._leading_metric
        )
        options["where"] = [condition(*item) for item in (where or {}).items()]

        def draw(path: str, force: bool) -> None:
            self._folder.call("plot", {**options, "to": path, "force": force}).warn()

        return Figure(draw)

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return self._folder.html()


def condition(name: str, wanted: object) -> str:
    values = wanted if isinstance(wanted, (list, tuple, set, range)) else [wanted]
    texts = [str(one).lower() if isinstance(one, bool) else str(one) for one in values]
    return f"{name}={','.join(texts)}"
