"""Loads a user's file, and finds the functions in it."""

from __future__ import annotations

import importlib
import importlib.util
import inspect
import os
import site
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import ModuleType
from typing import Any

# Code in these folders is not the user's own.
LIBRARY_FOLDERS = tuple(
    os.path.join(folder, "")
    for folder in (
        os.path.dirname(os.__file__),
        os.path.dirname(__file__),
        *site.getsitepackages(),
        site.getusersitepackages(),
    )
)
# Paths start from here, even if the user's code changes the current folder.
START_FOLDER = os.getcwd()
# Where the program that called the Python package looks for modules.
CALLER_PATH = os.environ.get("LUDOMETER_PYTHON_PATH", "").split(os.pathsep)


def load(
    file: str, loader_type: type[SourceFileLoader] = SourceFileLoader
) -> ModuleType:
    """Imports `file`, which can import its neighbours as it could if it were run as a script."""
    path = os.path.normpath(os.path.join(START_FOLDER, file))
    sys.path[:0] = [entry for entry in CALLER_PATH if entry and entry not in sys.path]
    name = module_name(path)
    package = name.rpartition(".")[0]
    if package:
        importlib.import_module(package)
    while name in sys.modules:
        if getattr(sys.modules[name], "__file__", None) == path:
            return sys.modules[name]
        # The file is named like a module that is in use, such as random.py.
        name += "_of_the_user"
    loader = loader_type(name, path)
    spec = importlib.util.spec_from_file_location(name, path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.argv = [file]
    try:
        loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def module_name(path: str) -> str:
    """The dotted name of the file at `path`. The folders that it imports from join `sys.path`."""
    folder, file_name = os.path.split(path)
    name = os.path.splitext(file_name)[0].replace(".", "_")
    root = folder
    while (
        os.path.isfile(os.path.join(root, "__init__.py"))
        and os.path.dirname(root) != root
    ):
        root, package = os.path.split(root)
        name = f"{package}.{name}"
    if root not in sys.path:
        sys.path.insert(0, root)
    sys.path.extend(other for other in (folder, os.getcwd()) if other not in sys.path)
    return name


def functions(module: ModuleType) -> dict[str, Callable[..., Any]]:
    """The functions that a module defines or exports, and the methods of its classes as `Class.method`."""
    found = {}
    exported = getattr(module, "__all__", ())
    for name, value in list(vars(module).items()):
        home = getattr(value, "__module__", None)
        if not callable(value) or (home != module.__name__ and name not in exported):
            continue
        if not inspect.isclass(value):
            found[name] = value
            continue
        for method_name in dir(value):
            method = getattr(value, method_name, None)
            is_own = getattr(method, "__module__", None) == home
            if is_own and inspect.isroutine(method):
                found[f"{name}.{method_name}"] = method
    return found


def owner(module: ModuleType, name: str) -> type | None:
    """The class of which `name` is an instance method, or `None` if it needs no instance."""
    class_name, _, method_name = name.rpartition(".")
    if not class_name:
        return None
    cls: type = getattr(module, class_name)
    method = inspect.getattr_static(cls, method_name)
    return None if isinstance(method, (staticmethod, classmethod)) else cls


def bind(module: ModuleType, name: str, instance: object = None) -> Callable[..., Any]:
    """The function called `name`, ready to call. A method gets `instance`, or else a new one."""
    class_name, _, function_name = name.rpartition(".")
    cls = owner(module, name)
    if cls is None:
        instance = getattr(module, class_name) if class_name else module
    elif instance is None:
        try:
            instance = cls()
        except TypeError as error:
            raise TypeError(
                f"{class_name}() cannot be made without arguments: {error}"
            ) from None
    function: Callable[..., Any] = getattr(instance, function_name)
    return function


def seed_generators(seed: int) -> None:
    """Seeds the global generators of `random` and numpy, if they have been imported."""
    for name in ("random", "numpy.random"):
        seed_generator = getattr(sys.modules.get(name), "seed", None)
        if seed_generator is not None:
            seed_generator(seed)
