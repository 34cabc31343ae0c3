"""Loads functions that the Python package has pickled, because no file holds them as they are.

The package writes a small module, which calls `unpack`, and a file beside it with two pickles.
"""

from __future__ import annotations
import __future__

import ast
import functools
import linecache
import os
import pickle
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any

Parser = Callable[[bytes, str], ast.Module]


def unpack(namespace: dict[str, Any]) -> None:
    """Fills the `namespace` of a module from the pickles beside its file."""
    with open(namespace["__file__"].removesuffix(".py") + ".pickle", "rb") as file:
        unpickler = pickle.Unpickler(file)
        named = unpickler.load()
        contents = unpickler.load()
    os.chdir(contents["folder"])
    for name, source in contents["sources"].items():
        # An entry with no time is never checked against the disk.
        linecache.cache[name] = (len(source), None, source.splitlines(True), name)
    namespace.update(named, __all__=list(named))
    # `Seeder` looks for generators among a module's globals.
    for index, generator in enumerate(contents["generators"]):
        namespace[f"_generator_{index}"] = generator
    for function, file_name in contents["functions"]:
        function.__code__ = in_file(function.__code__, file_name)
    # Only the loader that `growth` uses has a parser.
    loader = namespace["__loader__"]
    if hasattr(loader, "adopt"):
        parser = loader.adopt(contents["modules"])
        for function, file_name in contents["functions"]:
            recompile(function, contents["sources"][file_name], parser)


def in_file(code: CodeType, file: str) -> CodeType:
    """`code` and the code inside it, with the file name that tracebacks are to show."""
    constants = tuple(
        in_file(constant, file) if isinstance(constant, CodeType) else constant
        for constant in code.co_consts
    )
    return code.replace(co_filename=file, co_consts=constants)


def recompile(function: FunctionType, source: str, parser: Parser) -> None:
    """Replaces the code of `function` with that which `parser` makes of its `source`."""
    code = function.__code__
    flags = code.co_flags & __future__.annotations.compiler_flag
    key = (code.co_name, code.co_firstlineno)
    plain = compiled(source, code.co_filename, flags, ast.parse).get(key, [])
    parsed = compiled(source, code.co_filename, flags, parser).get(key, [])
    if not plain or len(plain) != len(parsed):
        raise RuntimeError(
            f"{code.co_name} is no longer at line {code.co_firstlineno} of {code.co_filename}; "
            "if you have edited that file, load it again"
        )
    # Several lambdas may share a line.
    best = max(range(len(plain)), key=lambda index: likeness(plain[index], code))
    # A copy has none of the interpreter's caches, which would make a call depend on the last.
    function.__code__ = parsed[best].replace()


def likeness(one: CodeType, other: CodeType) -> list[bool]:
    """How alike two code objects are. Their bytecode may differ though their source is the same."""
    fields = ["co_freevars", "co_varnames", "co_names", "co_code", "co_consts"]
    return [getattr(one, field) == getattr(other, field) for field in fields]


@functools.cache
def compiled(
    source: str, file: str, flags: int, parser: Parser
) -> dict[tuple[str, int], list[CodeType]]:
    """The code of the functions in `source`, by their names and first lines."""
    tree = parser(source.encode(), file)
    flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    found: dict[tuple[str, int], list[CodeType]] = {}
    for code in nested(compile(tree, file, "exec", flags, dont_inherit=True)):
        found.setdefault((code.co_name, code.co_firstlineno), []).append(code)
    return found


def nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from nested(constant)
