"""Shows how far a long call has come: a bar in a notebook or a terminal, and a line in a log."""

from __future__ import annotations

import html
import os
import sys
import time
from typing import Any

# A call that is quicker than this shows nothing.
QUIET_SECONDS = 1.0
LOG_INTERVAL_SECONDS = 15.0
BAR_WIDTH = 20


def ipython() -> Any:
    """The running IPython shell, or `None`."""
    module = sys.modules.get("IPython")
    return module.get_ipython() if module is not None else None


class Progress:
    """A context in which progress is shown. The bar is removed at its end."""

    def __init__(self) -> None:
        self.started = self.last_logged = time.monotonic()
        self.notebook_output: Any = None
        self.line_width = 0

    def __enter__(self) -> Progress:  # noqa: PYI034 - Python 3.9 has no Self
        return self

    def __exit__(self, *_: object) -> None:
        if self.notebook_output is not None:
            self.notebook_output.update({"text/plain": "", "text/html": ""}, raw=True)
        if self.line_width:
            self.show_line("")

    def show(self, share: float, message: str) -> None:
        now = time.monotonic()
        if now - self.started < QUIET_SECONDS:
            return
        if hasattr(ipython(), "kernel"):
            self.show_in_notebook(share, message)
        elif sys.stderr is not None and sys.stderr.isatty():
            bar = "=" * round(min(share, 1) * BAR_WIDTH)
            self.show_line(f"[{bar:{BAR_WIDTH}}] {message}")
        elif now - self.last_logged >= LOG_INTERVAL_SECONDS:
            print(f"ludometer: {message}", file=sys.stderr, flush=True)
            self.last_logged = now

    def show_in_notebook(self, share: float, message: str) -> None:
        bar = f'<progress value="{share}"></progress> {html.escape(message)}'
        forms = {"text/plain": message, "text/html": bar}
        if self.notebook_output is None:
            display = sys.modules["IPython.display"].display
            self.notebook_output = display(forms, raw=True, display_id=True)
        else:
            self.notebook_output.update(forms, raw=True)

    def show_line(self, line: str) -> None:
        """Writes `line` over the last one. A line that wrapped could not be overwritten."""
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        line = line[: columns - 1]
        print(line.ljust(self.line_width), end="\r", file=sys.stderr, flush=True)
        self.line_width = len(line)
