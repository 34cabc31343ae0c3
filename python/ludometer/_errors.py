"""The exceptions that the package raises, and its warning."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._growth_results import Growth
    from ._run_results import Run


class Error(Exception):
    """The base of ludometer's errors. It has the message that the command would print."""

    __module__ = "ludometer"


class InputError(Error, ValueError):
    """An argument or a config is wrong."""

    __module__ = "ludometer"


class CodeError(Error):
    """The code under test raised an error, crashed or hung. The message has its traceback."""

    __module__ = "ludometer"
    #: The results of the trials that did not fail, if this was a run.
    run: Run | None = None


class Refuted(AssertionError):
    """`assert_growth` found that a claim is false."""

    __module__ = "ludometer"
    result: Growth


class Inconclusive(AssertionError):
    """`assert_growth` could not decide whether a claim is true."""

    __module__ = "ludometer"
    result: Growth


class NotMeasured(CodeError, AssertionError):
    """`assert_growth` could not measure a function, because that failed."""

    __module__ = "ludometer"


class LudometerWarning(UserWarning):
    """A warning that the command would print."""

    __module__ = "ludometer"
