"""Turns a Python function into a `FILE:FUNCTION` that the binary can load in another process."""

from __future__ import annotations

import ast
import inspect
import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ._errors import InputError
from ._workspace import short_path

Function = Callable[..., Any]


@dataclass
class Targets:
    #: A `FILE:FUNCTION` for each function.
    names: list[str]
    #: The folder that their files are in, if they were pickled.
    packed_folder: Path | None = None


def locate(functions: Sequence[Function], out: Path, *, for_growth: bool) -> Targets:
    """Names the functions by their files if it can, and otherwise pickles them into `out`.

    They are all pickled if one is, so that they still share their classes and globals.
    """
    for function in functions:
        if not callable(function):
            raise InputError(f"expected a function, and got {function!r}")
    names = [name_in_file(function, for_growth) for function in functions]
    if all(names):
        return Targets(names)
    # This import takes longer than all the rest of the package, and is often not needed.
    from ._packing import pack

    return Targets(*pack(functions, out / ".functions", for_growth))


def without_packed_file(text: str) -> str:
    """`text` without the file of pickled functions, whose name means nothing to the user."""
    return re.sub(r"(\S*[0-9a-f]{16}[/\\])?__main__\.py:(?!\d)", "", text)


def name_in_file(function: Function, for_growth: bool) -> str:
    """`FILE:FUNCTION` if loading that file would give the same function, and otherwise ""."""
    if inspect.ismethod(function):
        return ""
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    file = namespace.get("__file__") or ""
    name = getattr(function, "__qualname__", "")
    if not (file.endswith(".py") and os.path.isfile(file)) or is_running(namespace):
        return ""
    if look_up(name, namespace) is not function:
        return ""
    # `growth` is better off with the file's empty cache than with a list or dict that has filled up.
    if has_changed(namespace, file, only_constants=for_growth):
        return ""
    return f"{short_path(file)}:{name}"


def look_up(name: str, namespace: dict[str, Any]) -> Any:
    """The value of a name such as `sort` or `Solution.sort`, or `None`."""
    first, _, method = name.partition(".")
    value = namespace.get(first)
    return getattr(value, method, None) if method else value


def is_running(namespace: dict[str, Any]) -> bool:
    """Whether the module is a script or is still being imported. Loading it would repeat this call."""
    frame = inspect.currentframe()
    while frame is not None:
        if frame.f_globals is namespace and frame.f_code.co_name == "<module>":
            return True
        frame = frame.f_back
    return namespace.get("__name__") == "__main__"


def has_changed(namespace: dict[str, Any], file: str, *, only_constants: bool) -> bool:
    """Whether a global that the file sets to a literal now has another value, as after `model.P = 0.3`."""
    try:
        statements = ast.parse(Path(file).read_bytes()).body
    except SyntaxError:
        return True
    for statement in statements:
        if isinstance(statement, ast.Assign):
            target = statement.targets[0]
        elif isinstance(statement, ast.AnnAssign):
            target = statement.target
        else:
            continue
        if not isinstance(target, ast.Name) or statement.value is None:
            continue
        try:
            literal = ast.literal_eval(statement.value)
        except (ValueError, TypeError):
            continue
        if only_constants and isinstance(literal, (list, dict, set)):
            continue
        current = namespace.get(target.id)
        if type(current) is not type(literal) or repr(current) != repr(literal):
            return True
    return False
