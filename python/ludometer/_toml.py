"""Writes Python values as TOML, which the standard library can only read."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import InputError


def document(config: Mapping[str, object]) -> str:
    """A config as its user would write it: plain keys first, and then the tables."""
    plain = ""
    tables = ""
    for name, value in config.items():
        if isinstance(value, Mapping):
            tables += f"\n[{key(name)}]\n{lines(value)}"
        elif is_list_of_tables(value):
            tables += "".join(f"\n[[{key(name)}]]\n{lines(table)}" for table in value)  # type: ignore[attr-defined]
        else:
            plain += lines({name: value})
    return plain + tables


def is_list_of_tables(value: object) -> bool:
    if not isinstance(value, (list, tuple)) or not value:
        return False
    return all(isinstance(item, Mapping) for item in value)


def lines(table: Mapping[str, object]) -> str:
    return "".join(f"{entry(name, value)}\n" for name, value in table.items())


def entry(name: str, value: object) -> str:
    return f"{key(name)} = {inline(value, name)}"


def key(name: object) -> str:
    text = str(name)
    return text if re.fullmatch("[A-Za-z0-9_-]+", text) else quoted(text)


def quoted(text: str) -> str:
    # TOML's strings are JSON's, except that they may not hold the character DEL.
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def inline(value: Any, name: str) -> str:
    """A value on one line. An error calls it `name`."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return repr(int(value))
    if isinstance(value, float):
        return repr(float(value))
    if isinstance(value, (str, os.PathLike)):
        return quoted(os.fspath(value))
    if isinstance(value, Mapping):
        return "{ " + ", ".join(entry(*item) for item in value.items()) + " }"
    if isinstance(value, (set, frozenset)):
        value = sorted(value)
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return "[" + ", ".join(inline(item, name) for item in value) + "]"
    raise InputError(
        f"{name} cannot be {value!r}; give numbers, text or booleans. "
        "A function can look up other values by name, or get them from functools.partial."
    )
