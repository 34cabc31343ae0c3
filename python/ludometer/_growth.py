"""`growth` and `assert_growth`."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Union, overload

from ._binary import call, flags
from ._errors import CodeError, Inconclusive, InputError, NotMeasured, Refuted
from ._functions import Function, locate, without_packed_file
from ._growth_results import Growth, GrowthList
from ._run_results import RunFolder
from ._workspace import PathLike, Workspace

# A function, or its name as in "Sort.java:mergeSort".
Subject = Union[Function, PathLike]


@overload
def growth(  # type: ignore[overload-overlap]
    function: Subject,
    args: str | None = ...,
    *,
    time: str | None = ...,
    space: str | None = ...,
    setup: Function | str | None = ...,
    case: str | None = ...,
    budget: float | None = ...,
    min_n: int | None = ...,
    max_n: int | None = ...,
    out: PathLike | None = ...,
) -> Growth: ...
@overload
def growth(
    function: Sequence[Subject],
    args: str | None = ...,
    *,
    time: str | None = ...,
    space: str | None = ...,
    setup: Function | str | None = ...,
    case: str | None = ...,
    budget: float | None = ...,
    min_n: int | None = ...,
    max_n: int | None = ...,
    out: PathLike | None = ...,
) -> GrowthList: ...
def growth(
    function: Subject | Sequence[Subject],
    args: str | None = None,
    *,
    time: str | None = None,
    space: str | None = None,
    setup: Function | str | None = None,
    case: str | None = None,
    budget: float | None = None,
    min_n: int | None = None,
    max_n: int | None = None,
    out: PathLike | None = None,
) -> Growth | GrowthList:
    """Finds how the time and the space of `function` grow, and judges the claims `time` and `space`.

    `args` describes the arguments, as in "ints(n), -1"; by default they follow from the types. Or
    `setup` takes the sizes and returns them. `case` tries only one shape of input, such as "sorted".
    `budget` is in seconds. The run folder is kept only if `out` is given.

    A list of functions gives a list of results, in which one that failed has an `error`.
    """
    __tracebackhide__ = True
    is_several = isinstance(function, (list, tuple))
    subjects: list[Any] = list(function) if is_several else [function]  # type: ignore[arg-type]
    if not subjects:
        raise InputError("the list of functions is empty")
    if args is not None and not isinstance(args, str):
        raise InputError(
            'args must be a string such as "ints(n), -1"; pass a function that builds the arguments as setup='
        )
    if isinstance(setup, str) and ":" not in setup:
        setup = getattr(function, "__globals__", {}).get(setup, setup)
    workspace = Workspace()
    out_folder = workspace.out_folder(out)
    names, working_folder = target_names([*subjects, setup], out_folder)
    options = {"args": args, "setup": names.pop(), "time": time, "space": space}
    options |= {"case": case, "out": str(out_folder)}
    limits = {"budget": budget, "from": min_n, "to": max_n, "no_report": out is None}
    words = [
        "growth",
        "--json",
        *flags(options),
        *flags(limits),
        "--",
        *map(str, names),
    ]
    output = call(words, folder=working_folder)
    if output.error is not None:
        output.error = in_python_terms(output.error)
    output.check(CodeError)
    output.warn()

    found = json.loads(output.data)
    text = in_python_terms(output.text).strip("\n")
    if out is None:
        text = text.partition("\n\nReport: ")[0]
    results = []
    for fields in found if isinstance(found, list) else [found]:
        folder = (
            RunFolder(Path(fields["folder"]), workspace) if fields["folder"] else None
        )
        results.append(Growth(fields, text, folder))
    return GrowthList(results, text) if is_several else results[0]


def assert_growth(
    function: Subject,
    args: str | None = None,
    *,
    time: str | None = None,
    space: str | None = None,
    **options: Any,
) -> Growth:
    """Raises an AssertionError unless the claims `time` and `space` are supported.

    The error is `Refuted`, `Inconclusive`, or `NotMeasured` if the function itself failed. The other
    keywords are those of `growth`.
    """
    __tracebackhide__ = True
    if time is None and space is None:
        raise InputError('give a claim to check, such as time="O(n log n)"')
    if isinstance(function, (list, tuple)):
        raise InputError("assert_growth takes one function; call it for each")
    try:
        result = growth(function, args, time=time, space=space, **options)
    except CodeError as error:
        raise NotMeasured(f"could not measure {error}") from None
    claims = [("time", time, result.time), ("space", space, result.space)]
    outcomes: list[tuple[str, str, type[Refuted | Inconclusive]]] = [
        ("refuted", "refuted", Refuted),
        ("inconclusive", "could not decide", Inconclusive),
    ]
    for verdict, heading, error_type in outcomes:
        for resource, claim, found in claims:
            if found.verdict == verdict:
                measured = f"; measured {found.best}" if found.best else ""
                failure = error_type(
                    f"{heading}: {resource} {claim}{measured}\n\n{result}"
                )
                failure.result = result
                raise failure
    return result


def target_names(
    subjects: list[Any], out: Path
) -> tuple[list[str | None], Path | None]:
    """The `FILE:FUNCTION` of each subject that is not `None`, and the folder that they start from."""
    is_name = [one is None or isinstance(one, (str, os.PathLike)) for one in subjects]
    functions = [one for one, is_named in zip(subjects, is_name) if not is_named]
    targets = locate(functions, out, for_growth=True)
    located = iter(targets.names)
    names: list[str | None] = []
    for subject, is_named in zip(subjects, is_name):
        if not is_named:
            names.append(next(located))
        elif subject is None:
            names.append(None)
        elif targets.packed_folder is None:
            names.append(os.fspath(subject))
        else:
            names.append(os.path.abspath(subject))
    return names, targets.packed_folder


def in_python_terms(text: str) -> str:
    """The binary's text, with our keywords in place of its flags."""
    text = without_packed_file(text)
    text = re.sub(r"(?<=as in )--(args|setup|case|time|space) ", r"\1=", text)
    text = re.sub(r"(?<!\S)--(args|setup|case|time|space|budget)\b", r"\1", text)
    return re.sub(r"(?<!\S)--to\b", "max_n", re.sub(r"(?<!\S)--from\b", "min_n", text))
