"""Fails if a folder of src/ imports from a later one, or if any modules import each other in a circle.

A folder's own mod.rs counts as one of its files, but only for what it defines: a name that it
passes on is put down to the file that it comes from.
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

# The folders of src/, in the order of docs/methods/architecture.md.
LAYERS = [
    "support",
    "stats",
    "model",
    "pipeline",
    "report",
    "import",
    "matches",
    "programs",
    "games",
    "cli",
]

USE = re.compile(r"^\s*(pub(?:\(\w+\))? )?use ([^;]+);", re.MULTILINE)
INLINE_PATH = re.compile(r"\b(?:crate|super)(?:::\w+)+")


def expand(tree: str) -> Iterator[Module]:
    """Each path of a `use` tree such as `a::{b, c::{d, e}}`."""
    innermost = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if innermost:
        flat = ",".join(innermost[1] + part for part in innermost[2].split(",") if part)
        yield from expand(tree[: innermost.start()] + flat + tree[innermost.end() :])
    else:
        yield from (tuple(path.split("::")) for path in tree.split(",") if path)


def read_modules(source: Path) -> dict[Module, str]:
    """The code of each module, without its comments and its tests."""
    modules = {}
    for path in source.rglob("*.rs"):
        parts = path.relative_to(source).with_suffix("").parts
        if {"tests", "testing", "main"}.isdisjoint(parts):
            code = re.split(r"#\[cfg\(test\)\]\nmod tests \{", path.read_text())[0]
            name = parts[:-1] if parts[-1] in ("mod", "lib") else parts
            modules[name] = re.sub(r"//.*", "", code)
    return modules


def absolute(path: Module, module: Module) -> Module:
    if path[0] == "crate":
        return path[1:]
    while path and path[0] in ("super", "self"):
        module, path = module[:-1] if path[0] == "super" else module, path[1:]
    return module + path


def imports(modules: dict[Module, str]) -> Iterator[tuple[Module, Module]]:
    """Each module with one that it takes a name from."""
    named: list[tuple[Module, Module]] = []
    passed_on: dict[Module, Module] = {}
    for module, code in modules.items():
        for is_public, tree in USE.findall(code):
            for path in expand(re.sub(r"\s+as \w+|\s", "", tree)):
                named.append((module, absolute(path, module)))
                if is_public:
                    passed_on[(*module, path[-1])] = absolute(path, module)
        for inline in INLINE_PATH.findall(USE.sub("", code)):
            named.append((module, absolute(tuple(inline.split("::")), module)))
    for module, path in named:
        while path not in modules:
            is_moved = passed_on.get(path, path) != path
            path = passed_on[path] if is_moved else path[:-1]
        yield module, path


def is_upward(module: Module, target: Module) -> bool:
    """Whether `module` imports from a later folder than its own."""
    if not module or not target:
        return False
    return LAYERS.index(target[0]) > LAYERS.index(module[0])


def main() -> int:
    for folder in Path("src").iterdir():
        if folder.is_dir() and folder.name not in LAYERS:
            print(
                f"add {folder} to LAYERS and to docs/methods/architecture.md",
                file=sys.stderr,
            )
            return 1
    all_imports = sorted(set(imports(read_modules(Path("src")))))
    upward = [pair for pair in all_imports if is_upward(*pair)]
    for module, target in upward:
        print(f"{'/'.join(module)} must not import {'/'.join(target)}", file=sys.stderr)
    if upward:
        return 1

    # An import ties together the two entries of the folder where its ends part ways.
    graph: dict[Module, set[Module]] = defaultdict(set)
    for module, target in all_imports:
        shared = 0
        while (
            module[shared:]
            and module[shared : shared + 1] == target[shared : shared + 1]
        ):
            shared += 1
        if module != target:
            graph[module[: shared + 1]].add(target[: shared + 1])
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        circle = " <- ".join("/".join(module) or "lib" for module in error.args[1])
        print(f"these import each other: {circle}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
