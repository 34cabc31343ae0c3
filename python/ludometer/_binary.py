"""Starts the `ludometer` binary, and turns what it prints into values, warnings and exceptions."""

from __future__ import annotations

import functools
import json
import os
import signal
import subprocess
import sys
import sysconfig
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from ._errors import Error, InputError, LudometerWarning
from ._progress import Progress

BAD_INPUT_STATUS = 2
INTERRUPTED_STATUSES = (130, -signal.SIGINT)
# The binary ends itself within a second of an interrupt.
MAX_SECONDS_TO_STOP = 5


@dataclass
class Output:
    """What one command printed, and its exit status."""

    status: int = 0
    data: bytes = b""
    #: The text for people.
    text: str = ""
    warnings: list[str] = field(default_factory=list)
    error: str | None = None

    def take_note(self, note: str) -> None:
        if note.startswith("warning: "):
            self.warnings.append(note.removeprefix("warning: ").rstrip())
        elif note.startswith("error: "):
            self.error = note.removeprefix("error: ").rstrip()
        else:
            self.text += note

    def check(self, failure: type[Error] = Error) -> None:
        """Raises the command's error. One that is not about its input is raised as `failure`."""
        __tracebackhide__ = True
        if self.error is not None:
            kind = InputError if self.status == BAD_INPUT_STATUS else failure
            raise kind(self.error)
        if self.status != 0 and not self.data:
            raise Error(f"ludometer ended with status {self.status}\n{self.text}")

    def warn(self) -> None:
        """Issues the command's warnings, on the line of the user's that called the package."""
        for warning in self.warnings:
            warnings.warn(warning, LudometerWarning, stacklevel=depth_of_caller())


def depth_of_caller() -> int:
    depth = 1
    frame = sys._getframe(1)
    while (
        frame.f_back is not None and frame.f_globals.get("__package__") == __package__
    ):
        frame = frame.f_back
        depth += 1
    return depth


@functools.cache
def find_binary() -> str:
    """The binary that was installed with this package, or the one that LUDOMETER_BINARY names."""
    if chosen := os.environ.get("LUDOMETER_BINARY"):
        return os.path.abspath(chosen)
    name = "ludometer.exe" if sys.platform == "win32" else "ludometer"
    packages = Path(__file__).parent.parent
    # These cover a virtual environment, `pip install --user` and `pip install --target`.
    nearby = ["bin", "../../../bin", "../Scripts", "../../Scripts"]
    folders = [os.path.normpath(packages / folder) for folder in nearby]
    for folder in [*folders, sysconfig.get_path("scripts")]:
        if os.path.isfile(path := os.path.join(folder, name)):
            return path
    raise Error(
        f"cannot find the program {name} for the package in {packages}; install it again"
    )


def flags(options: Mapping[str, object]) -> list[str]:
    """Keyword arguments as flags: `log_x=True` is `--log-x`, and a list repeats its flag."""
    words = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            words.append(flag)
        elif isinstance(value, (list, tuple)):
            words += [f"{flag}={item}" for item in value]
        elif value is not None and value is not False:
            words.append(f"{flag}={value}")
    return words


def call(
    words: Iterable[str], *, folder: Path | None = None, stdin: bytes = b""
) -> Output:
    """Runs one command in `folder`, and shows its progress. An interrupt stops the command too."""
    environment = dict(os.environ, LUDOMETER_PYTHON=sys.executable)
    search_path = [os.path.abspath(entry) for entry in sys.path]
    environment["LUDOMETER_PYTHON_PATH"] = os.pathsep.join(search_path)
    output = Output()
    # With files for the other two streams, this thread needs to read only one pipe.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(stdin)
        given.seek(0)
        with subprocess.Popen(
            [find_binary(), "--events", *words],
            cwd=folder,
            env=environment,
            stdin=given,
            stdout=printed,
            stderr=subprocess.PIPE,
        ) as process:
            try:
                assert process.stderr is not None
                read_events(process.stderr, output)
                output.status = process.wait()
            except BaseException:
                stop(process)
                raise
        printed.seek(0)
        output.data = printed.read()
    if output.status in INTERRUPTED_STATUSES:
        raise KeyboardInterrupt
    return output


def read_events(events: IO[bytes], output: Output) -> None:
    with Progress() as progress:
        for line in events:
            if not line.startswith(b'{"'):
                # A usage error or a panic is plain text.
                output.take_note(line.decode(errors="replace"))
            elif "note" in (event := json.loads(line)):
                output.take_note(event["note"])
            else:
                progress.show(event["progress"], event["message"])


def stop(process: subprocess.Popen[bytes]) -> None:
    """Ends the binary. Its own children end with it, and its journal keeps the finished trials."""
    try:
        process.send_signal(signal.SIGTERM)
        process.communicate(timeout=MAX_SECONDS_TO_STOP)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()
        process.wait()
