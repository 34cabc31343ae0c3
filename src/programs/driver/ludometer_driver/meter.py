"""Counts the steps of one call, line by line. Rewritten code calls these functions as it runs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

Item = TypeVar("Item")

# Effort estimates how long counting takes, in lines. A step inside a built-in is this much quicker.
BUILT_IN_SPEED_UP = 16


class Line(NamedTuple):
    """A line of the user's code that can cost steps. Its index in `lines` is called its site."""

    file: str
    number: int
    function: str
    # The first and last line of the outermost function around it.
    extent: tuple[int, int]


class TooMuchWork(BaseException):
    """Ends a call that has used up its effort. `except Exception` does not catch it."""


lines: list[Line] = []
# For each site, its steps.
steps: list[float] = []
# For each site, the items that it passed to code whose cost is unknown.
unpriced: list[float] = []
effort_left = float("inf")
depth = 0
max_depth = 0
# The size of the largest integer that arithmetic has produced.
max_bits = 0


def add_line(line: Line) -> int:
    """Registers a line, and returns its site."""
    lines.append(line)
    steps.append(0)
    unpriced.append(0)
    return len(lines) - 1


def reset(max_effort: float) -> None:
    """Clears the counts for a new call."""
    global effort_left, depth, max_depth, max_bits
    steps[:] = unpriced[:] = [0] * len(lines)
    effort_left = max_effort
    depth = max_depth = max_bits = 0


def step(site: int) -> bool:
    """Counts one statement or one turn of a loop. It returns true, so it can be a condition."""
    global effort_left
    steps[site] += 1
    effort_left -= 1
    if effort_left < 0:
        raise TooMuchWork
    return True


def charge(site: int, cost: float) -> None:
    """Counts the steps of a built-in operation."""
    steps[site] += cost
    spend(cost / BUILT_IN_SPEED_UP)


def charge_unpriced(site: int, items: float) -> None:
    """Notes that code of unknown cost was given so many items."""
    unpriced[site] += items
    spend(items / BUILT_IN_SPEED_UP)


def charge_big_integer(bits: int) -> None:
    """Notes an integer that outgrew a machine word. That takes effort, but costs no steps."""
    global max_bits
    max_bits = max(max_bits, bits)
    spend((bits / 64) ** 1.3 / BUILT_IN_SPEED_UP)


def spend(effort: float) -> None:
    global effort_left
    effort_left -= effort
    if effort_left < 0:
        raise TooMuchWork


def counted(site: int, items: Iterable[Item]) -> Iterator[Item]:
    """Yields `items`, and counts a step for each one that is taken."""
    for item in items:
        step(site)
        yield item


def enter(site: int) -> None:
    """Counts the start of a call."""
    global depth, max_depth
    step(site)
    depth += 1
    max_depth = max(max_depth, depth)


def leave() -> None:
    global depth
    depth -= 1
