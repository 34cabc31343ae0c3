"""Where a call keeps its files."""

from __future__ import annotations

import os
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import Union

PathLike = Union[str, "os.PathLike[str]"]


class Workspace:
    """A temporary folder, which is deleted once no result refers to it, or when Python exits."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="ludometer-"))
        weakref.finalize(self, remove, self.path, os.getpid())

    def out_folder(self, out: PathLike | None) -> Path:
        """The folder for results: the user's `out`, or else one in here."""
        if out is None:
            return self.path / "results"
        return Path(absolute_path(out))


def remove(path: Path, owner: int) -> None:
    # A forked process has a copy of each workspace, and must leave them to its parent.
    if os.getpid() == owner:
        shutil.rmtree(path, ignore_errors=True)


def absolute_path(path: PathLike) -> str:
    """A path of the user's, which may start with `~`, from the root."""
    return os.path.abspath(os.path.expanduser(path))


def short_path(path: PathLike) -> str:
    """`path` from the current folder if it is inside that, and otherwise from the root."""
    absolute = Path(os.path.abspath(path))
    if absolute.is_relative_to(Path.cwd()):
        return absolute.relative_to(Path.cwd()).as_posix()
    return absolute.as_posix()
