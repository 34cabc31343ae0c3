"""Imports the user's modules afresh for each call, so that no cache or global carries over."""

from __future__ import annotations

import ast
import importlib
import marshal
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from .loader import LIBRARY_FOLDERS

Parser = Callable[[bytes, str], ast.Module]

# LeetCode imports these modules, and everything in them, before a solution runs.
USUAL_MODULES = "sys re random copy operator string math typing functools itertools bisect heapq collections"

# The names of the user's modules.
names: set[str] = set()
# The names of the modules whose functions and classes came in a pickle.
adopted_names: set[str] = set()
# How the user's source becomes a syntax tree, at present.
parser: Parser = ast.parse
# The compiled code of each file, for each parser.
compiled: dict[tuple[str, Parser], bytes] = {}
# For each file, the usual imports that its code mentions.
usual_imports: dict[str, dict[str, Any]] = {}


class ListNode:
    """LeetCode's linked list, which its solutions use without defining it."""

    def __init__(self, val: Any = 0, next: ListNode | None = None) -> None:
        self.val = val
        self.next = next


class TreeNode:
    """LeetCode's binary tree, which its solutions use without defining it."""

    def __init__(
        self, val: Any = 0, left: TreeNode | None = None, right: TreeNode | None = None
    ) -> None:
        self.val = val
        self.left = left
        self.right = right


def is_of_the_user(value: object) -> bool:
    """Whether a function or a class comes from the user's code, whose steps count themselves."""
    module = getattr(value, "__module__", None)
    return module in names or module in adopted_names or module == __name__


class FreshLoader(SourceFileLoader):
    """Loads one of the user's modules with the current parser, and writes no cache to disk."""

    def get_code(self, fullname: str) -> CodeType:
        if (self.path, parser) not in compiled:
            tree = parser(self.get_data(self.path), self.path)
            code = compile(tree, self.path, "exec", dont_inherit=True)
            compiled[self.path, parser] = marshal.dumps(code)
        # A new copy has none of the interpreter's caches, which would make a call depend on the last.
        copy: CodeType = marshal.loads(compiled[self.path, parser])
        return copy

    def exec_module(self, module: ModuleType) -> None:
        names.add(module.__name__)
        if self.path not in usual_imports:
            usual_imports[self.path] = find_usual_imports(
                self.get_data(self.path), self.path
            )
        vars(module).update(usual_imports[self.path])
        super().exec_module(module)

    def adopt(self, modules: list[str]) -> Parser:
        """Counts what was pickled from `modules` as the user's code. Returns the parser for it."""
        adopted_names.update(modules)
        return parser


class UserModuleFinder(PathFinder):
    """Gives each source file outside Python's libraries to `FreshLoader`."""

    @classmethod
    def find_spec(
        cls,
        fullname: str,
        path: Sequence[str] | None = None,
        target: ModuleType | None = None,
    ) -> ModuleSpec | None:
        spec = super().find_spec(fullname, path, target)
        if (
            spec
            and isinstance(spec.loader, SourceFileLoader)
            and not spec.loader.path.startswith(LIBRARY_FOLDERS)
        ):
            spec.loader = FreshLoader(fullname, spec.loader.path)
        return spec


def find_usual_imports(source: bytes, file: str) -> dict[str, Any]:
    """The modules and names that pasted code uses, and that LeetCode would have imported for it."""
    mentioned = {
        node.id
        for node in ast.walk(ast.parse(source, file))
        if isinstance(node, ast.Name)
    }
    found: dict[str, Any] = {"ListNode": ListNode, "TreeNode": TreeNode}
    for module in USUAL_LIBRARY:
        public = getattr(module, "__all__", dir(module))
        found.update(
            {name: getattr(module, name) for name in mentioned.intersection(public)}
        )
    found.update({module.__name__: module for module in USUAL_LIBRARY})
    return {
        name: found[name]
        for name in mentioned & found.keys()
        if name not in sys.modules["builtins"].__dict__ and not name.startswith("_")
    }


# These are imported before the user's folder is searched, which may have a heapq.py of its own.
# A name in a later module wins, so `Counter` is the class from `collections`.
USUAL_LIBRARY = [importlib.import_module(name) for name in USUAL_MODULES.split()]


def install() -> None:
    """Sends every later import of the user's own modules through `FreshLoader`."""
    sys.meta_path.insert(sys.meta_path.index(PathFinder), UserModuleFinder)


def forget(new_parser: Parser) -> None:
    """Drops the user's modules, so that they are next imported anew, through `new_parser`."""
    global parser
    parser = new_parser
    for name in names:
        sys.modules.pop(name, None)
