"""Reads a table of a run from its CSV, with each value in its own type."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

Row = dict[str, Any]
# The values of each parameter, by their text in a table.
Parameters = Mapping[str, Mapping[str, Any]]

# These columns hold text, even where that looks like a number, as the class "1" does.
TEXT_COLUMNS = {
    "metric",
    "unit",
    "over",
    "claim",
    "best",
    "plausible",
    "error",
    "player",
}
# Every other column of these tables is a metric, whatever its name.
TABLES_OF_TRIALS = {"trials", "samples"}
# The columns of a comparison that hold a value of the parameter `over`.
LEVEL_COLUMNS = {"level_a", "level_b"}
MAX_CACHED_FIELDS = 4_096
# An integer, or a decimal number with an optional exponent.
NUMBER = re.compile(r"-?(?:(?P<integer>\d+)|(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?)")


def unescaped(field: str) -> str:
    """A field without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return field[1:] if re.match("'[-=+@\t\r]", field) else field


def number_or_text(field: str) -> Any:
    if not field:
        return None
    if number := NUMBER.fullmatch(field):
        return int(field) if number["integer"] else float(field)
    return unescaped(field)


def converter(
    table: str, column: str, parameters: Parameters
) -> Callable[[str], Any] | None:
    """The function that reads a column's fields, or `None` if their look tells their type."""
    if column in parameters:
        values = parameters[column]
    elif table in TABLES_OF_TRIALS:
        return None
    elif column in LEVEL_COLUMNS:
        values = {
            text: one for some in parameters.values() for text, one in some.items()
        }
    else:
        return unescaped if column in TEXT_COLUMNS else None
    return lambda field: values.get(unescaped(field), unescaped(field) or None)


def read_rows(table: str, data: bytes, parameters: Parameters) -> list[Row]:
    reader = csv.reader(io.StringIO(data.decode(), newline=""))
    columns = next(reader)
    # Most columns have few distinct fields, and a cache is much quicker than reading each again.
    readers = [
        lru_cache(MAX_CACHED_FIELDS)(
            converter(table, column, parameters) or number_or_text
        )
        for column in columns
    ]
    return [
        {column: read(field) for column, read, field in zip(columns, readers, fields)}
        for fields in reader
    ]


def read_frame(table: str, data: bytes, parameters: Parameters) -> pandas.DataFrame:
    try:
        import pandas
    except ImportError as error:
        raise ImportError(
            "to_pandas needs pandas: run `pip install pandas`, or use .table() for a list of dicts"
        ) from error
    columns = pandas.read_csv(io.BytesIO(data), nrows=0).columns
    readers = {column: converter(table, column, parameters) for column in columns}
    return pandas.read_csv(
        io.BytesIO(data),
        converters={column: cache(read) for column, read in readers.items() if read},
        keep_default_na=False,
        na_values={column: [""] for column, read in readers.items() if not read},
    )
