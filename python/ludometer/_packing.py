"""Pickles functions that no file holds as they are: those of a notebook, closures and lambdas.

cloudpickle copies a function with all that it refers to. This module adds the source, from which
`growth` counts steps, and mends what a plain copy would get wrong. The driver's `packed.py` reads
the result.
"""

from __future__ import annotations

import functools
import hashlib
import inspect
import io
import linecache
import os
import pickle
import random
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Callable, Sequence
from importlib.machinery import PathFinder
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from ._errors import InputError
from ._progress import ipython

Function = Callable[..., Any]

MODULE_FILE = "__main__.py"
STANDARD_LIBRARY = os.path.join(sysconfig.get_path("stdlib"), "")
CachedFunction = type(functools.cache(len))
# cloudpickle has one list of the modules that it copies, for all threads.
LOCK = threading.Lock()


def pack(
    functions: Sequence[Function], parent: Path, for_growth: bool
) -> tuple[list[str], Path]:
    """Writes a module that has the `functions`. Returns their `FILE:FUNCTION`s, and its folder."""
    named: dict[str, object] = {}
    targets = []
    for function in functions:
        name, value, method = export(function, for_growth)
        while named.setdefault(name, value) is not value:
            name += "_"
        targets.append(f"{MODULE_FILE}:{name}{method}")
    with LOCK:
        pickler = FunctionPickler(needs_source=for_growth)
        data = pickler.pickle(named, [home_module(function) for function in functions])
    # The folder is named after its contents, so stored results are reused only for the same code.
    folder = parent / hashlib.sha256(data).hexdigest()[:16]
    folder.mkdir(parents=True, exist_ok=True)
    write((folder / MODULE_FILE).with_suffix(".pickle"), data)
    write(folder / MODULE_FILE, module_text(pickler).encode())
    return targets, folder


def write(path: Path, data: bytes) -> None:
    """Makes the file unless it exists. Another call may be reading it, or making it too."""
    if not path.exists():
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(data)
        os.replace(file.name, path)


def export(function: Function, for_growth: bool) -> tuple[str, object, str]:
    """A name in the module, its value, and the suffix that leads from there to `function`."""
    namespace = getattr(inspect.unwrap(function), "__globals__", {})
    class_name, _, method = getattr(function, "__qualname__", "").partition(".")
    owner = namespace.get(class_name)
    if inspect.isclass(owner) and getattr(owner, method, None) is function:
        return class_name, owner, f".{method}"
    inner = innermost(function)
    name = getattr(inner, "__name__", type(inner).__name__).strip("<>")
    if namespace.get(name) is not function:
        # A decorator's wrapper or a lambda is better known by the global that holds it.
        holders = [key for key, value in namespace.items() if value is function]
        name = next((key for key in holders if not key.startswith("_")), name)
    if not name.isidentifier():
        name = "function"
    if for_growth and (inspect.isbuiltin(inner) or inspect.isclass(inner)):
        # Steps are charged to the line that calls a built-in, so there must be such a line.
        return name, lambda *arguments: function(*arguments), ""
    return name, function, ""


def innermost(function: Function) -> Function:
    while isinstance(function, functools.partial):
        function = function.func
    return function


def home_module(function: Function) -> ModuleType | None:
    return sys.modules.get(getattr(innermost(function), "__module__", ""))


def is_library(module: ModuleType) -> bool:
    file = getattr(module, "__file__", None) or STANDARD_LIBRARY
    is_installed = {"site-packages", "dist-packages"} & set(Path(file).parts)
    return file.startswith(STANDARD_LIBRARY) or bool(is_installed)


def can_be_imported(module: ModuleType) -> bool:
    """Whether another process would find the module by its name, unlike one loaded from a path."""
    top = sys.modules.get(module.__name__.partition(".")[0])
    spec = PathFinder.find_spec(top.__name__) if top else None
    return spec is not None and spec.origin == getattr(top, "__file__", None)


class FunctionPickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles functions, and notes the code and the random generators that go with them."""

    def __init__(self, needs_source: bool) -> None:
        self.buffer = io.BytesIO()
        super().__init__(self.buffer)
        self.needs_source = needs_source
        #: Each function that is copied, with the name of its file or cell.
        self.functions: list[tuple[FunctionType, str]] = []
        self.generators: list[object] = []
        self.sources: dict[str, str] = {}
        #: The user's modules whose functions are copied, and those that the other process imports.
        self.copied_modules: set[str] = set()
        self.imported_modules: set[str] = set()
        self.registered: list[ModuleType] = []

    def pickle(self, named: dict[str, object], homes: list[ModuleType | None]) -> bytes:
        """Two pickles that share their objects: `named`, and what was noted about it."""
        try:
            for module in homes:
                if module is not None and not is_library(module):
                    self.copy_module(module)
            self.dump(named)
            contents = {
                "folder": os.getcwd(),
                "functions": list(self.functions),
                "generators": list(self.generators),
                "modules": sorted(self.copied_modules),
                "sources": self.sources,
            }
            self.dump(contents)
        except (pickle.PicklingError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(self.failure_message(error)) from None
        finally:
            for module in self.registered:
                cloudpickle.unregister_pickle_by_value(module)
        return self.buffer.getvalue()

    def failure_message(self, error: Exception) -> str:
        if isinstance(error, InputError):
            return str(error)
        user = self.functions[-1][0].__name__ if self.functions else "the function"
        return (
            f"{user} uses a value that cannot be copied to another process: {error}. "
            "Make that value inside the function, or move both to a .py file and import them."
        )

    def copy_module(self, module: ModuleType) -> None:
        if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self.registered.append(module)

    def reducer_override(self, value: Any) -> Any:
        """How to pickle `value`. Pickle asks this once for each object that is not plain data."""
        if (shared := reduce_global_generator(value)) is not None:
            return shared
        if is_generator(value):
            self.generators.append(value)
        if isinstance(value, CachedFunction):
            return reduce_cached_function(value)
        if isinstance(value, (ModuleType, FunctionType, type)):
            return self.reduce_definition(value)
        return NotImplemented

    def reduce_definition(self, value: ModuleType | FunctionType | type) -> Any:
        """Pickles a module, a function or a class: by its name if that is enough, or else whole."""
        name = value.__name__ if isinstance(value, ModuleType) else value.__module__
        module = sys.modules.get(name)
        is_users = module is not None and name != "__main__" and not is_library(module)
        if module is not None and is_users:
            if can_be_imported(module):
                self.imported_modules.add(name)
            else:
                self.copy_module(module)
        reduced = super().reducer_override(value)
        if reduced is NotImplemented or isinstance(value, ModuleType):
            return reduced
        if name and (module is None or is_users or name in ("__main__", __name__)):
            self.copied_modules.add(name)
        if isinstance(value, FunctionType):
            self.note_source(value)
            return reduced
        # cloudpickle gives each class a random id, with which no two pickles would be equal.
        class_id = cloudpickle.cloudpickle._DYNAMIC_CLASS_TRACKER_BY_CLASS.get(value)
        rebuild, arguments, *rest = reduced
        return (
            rebuild,
            tuple(None if one is class_id else one for one in arguments),
            *rest,
        )

    def note_source(self, function: FunctionType) -> None:
        file = function.__code__.co_filename
        is_installed = "site-packages" in file
        if file.startswith(("<frozen ", STANDARD_LIBRARY)) and not is_installed:
            return
        source = "".join(linecache.getlines(file, function.__globals__))
        # Methods that dataclasses and the like generate have no source.
        if function.__name__.startswith("__") and file.startswith("<") and not source:
            return
        if not source and file == "<string>":
            source = command_line_source()
        self.functions.append((function, file_label(file)))
        if source:
            self.sources[file_label(file)] = source
        elif self.needs_source:
            raise InputError(
                f"Python has kept no source for {function.__name__}, so its steps cannot be counted. "
                "Define it in a file, or in a notebook cell without %%time."
            )


def file_label(file: str) -> str:
    """A cell's name, such as `In[3]`, in place of the random file name that IPython gives it."""
    name_of = getattr(getattr(ipython(), "compile", None), "format_code_name", None)
    name = name_of(file) if name_of else None
    return file if name is None else str(name[1])


def command_line_source() -> str:
    """The program of `python -c`, if that is how Python was started."""
    words = getattr(sys, "orig_argv", [])
    return str(words[words.index("-c") + 1]) if "-c" in words[:-1] else ""


def reduce_global_generator(value: object) -> Any:
    """`from random import choice` gives a method of a hidden generator, which must not be copied."""
    for module_name, name in [("random", "_inst"), ("numpy.random.mtrand", "_rand")]:
        module = sys.modules.get(module_name)
        if module is not None and value is getattr(module, name):
            return getattr, (module, name)
    return None


def is_generator(value: object) -> bool:
    numpy_random = sys.modules.get("numpy.random")
    if numpy_random is None:
        return isinstance(value, random.Random)
    kinds = (random.Random, numpy_random.Generator, numpy_random.RandomState)
    return isinstance(value, kinds)


def reduce_cached_function(function: Any) -> Any:
    """Pickles a function that has `@cache` or `@lru_cache`, with its cache empty."""
    module = sys.modules.get(function.__module__)
    if module is not None and module.__name__ != "__main__" and is_library(module):
        return NotImplemented
    return functools.lru_cache(**function.cache_parameters()), (function.__wrapped__,)


def module_text(pickler: FunctionPickler) -> str:
    """The module that loads the pickle.

    The binary reads it too: it watches the files that this imports, and `growth` chooses its inputs
    from the letters and numbers in the source.
    """
    text = "from ludometer_driver.packed import unpack\n\nunpack(globals())\n"
    for name in sorted(pickler.imported_modules):
        text += f"if False: import {name}\n"
    for function, file in pickler.functions:
        code = function.__code__
        lines = pickler.sources.get(file, "").splitlines(True)
        if code.co_name != "<lambda>" and code.co_firstlineno <= len(lines):
            block = "".join(inspect.getblock(lines[code.co_firstlineno - 1 :]))
            text += "\n" + "".join(f"# {line}\n" for line in block.splitlines())
    return text
