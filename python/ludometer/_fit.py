"""`fit`, for measurements that the user has taken."""

from __future__ import annotations

import base64
import csv
import html
import io
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import SupportsFloat

from ._binary import Output, call, flags
from ._errors import InputError
from ._figure import Figure

Numbers = Iterable[SupportsFloat]

VALUE_COLUMN = "value"


@dataclass(frozen=True)
class Prediction:
    """The value at a larger size, with a range that allows for every plausible class."""

    value: float
    low: float
    high: float


class Fit:
    """How some measurements grow. The fields are those of `ludometer fit --json`."""

    def __init__(self, table: bytes, options: dict[str, object]) -> None:
        __tracebackhide__ = True
        self._table = table
        self._options = options
        output = self._call({"json": True})
        output.warn()
        [fields] = json.loads(output.data)
        #: The class that fits best, such as "n log n", or `None` if the data do not show one.
        self.best: str | None = fields["best"]
        #: All the classes that the data allow.
        self.plausible: list[str] = fields["plausible"]
        #: The slope on log-log axes.
        self.exponent: float | None = fields["exponent"]
        #: The base, if the growth is exponential.
        self.base: float | None = fields["base"]
        self.formula: str | None = fields["formula"]
        #: "supported", "refuted" or "inconclusive", or `None` if there was no claim.
        self.verdict: str | None = fields["verdict"]
        prediction = fields.get("prediction")
        self.prediction = Prediction(**prediction) if prediction else None

    def _call(self, options: Mapping[str, object]) -> Output:
        __tracebackhide__ = True
        output = call(
            ["fit", *flags({**self._options, **options}), "-"], stdin=self._table
        )
        output.check()
        return output

    def plot(self) -> Figure:
        """A chart of the data, the fit and the claim."""

        def draw(path: str, force: bool) -> None:
            self._call({"chart": path, "force": force})

        return Figure(draw)

    def __repr__(self) -> str:
        return self._call({}).data.decode().rstrip()

    def _repr_html_(self) -> str:
        chart = base64.b64encode(self.plot().svg.encode()).decode()
        return (
            f'<pre style="font-family: monospace">{html.escape(repr(self))}</pre>'
            f'<img alt="The data and their fit" src="data:image/svg+xml;base64,{chart}">'
        )


def fit(
    sizes: Numbers | Mapping[str, Numbers],
    values: Numbers,
    claim: str | None = None,
    *,
    timing: bool = False,
    stat: str | None = None,
    at: float | None = None,
) -> Fit:
    """Finds how `values` grow with `sizes`, and judges a `claim` such as "O(n^2)".

    Values with the same size are repeats, which `stat` sums up. Several sizes are given by name, as
    in `{"n": [...], "m": [...]}`. Set `timing` if the values are times, and `at` to predict a size.
    """
    __tracebackhide__ = True
    named = dict(sizes) if isinstance(sizes, Mapping) else {"n": sizes}
    columns = {name: numbers(name, column) for name, column in named.items()}
    measured = numbers("values", values)
    for name, column in columns.items():
        if len(column) != len(measured):
            raise InputError(
                f"there are {len(column)} sizes of {name}, but {len(measured)} values"
            )
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow([*columns, VALUE_COLUMN])
    writer.writerows(zip(*columns.values(), measured))
    options = {"x": list(columns), "y": VALUE_COLUMN, "claim": claim}
    return Fit(
        table.getvalue().encode(), {**options, "timing": timing, "stat": stat, "at": at}
    )


def numbers(name: str, column: Numbers) -> list[int | float]:
    """The column as plain numbers. Whole ones stay whole, since `fit` tells counts from times."""
    try:
        floats = [float(one) for one in column]
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a list of numbers: {error}") from None
    return [int(one) if one.is_integer() else one for one in floats]
