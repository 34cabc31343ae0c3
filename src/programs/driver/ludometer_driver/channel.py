"""The pipe to ludometer, on which each request and each reply is one line of JSON."""

from __future__ import annotations

import ast
import os
import traceback
from typing import BinaryIO

DRIVER_FOLDER = os.path.dirname(__file__)
# The traceback of a deep recursion is cut to this many frames at each end.
MAX_END_FRAMES = 8


def take_standard_streams(output: int) -> tuple[BinaryIO, BinaryIO]:
    """Returns the pipes of requests and replies, which the user's code can then no longer touch.

    What that code prints goes to the file descriptor `output`, and its standard input is empty.
    """
    requests = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(output, 1)
    return requests, replies


def user_traceback(error: BaseException) -> str:
    """The traceback of `error`, without the frames of the driver, the parser and the import system."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((DRIVER_FOLDER, ast.__file__, "<frozen "))
    ]
    if len(frames) > 2 * MAX_END_FRAMES:
        frames = frames[:MAX_END_FRAMES] + frames[-MAX_END_FRAMES:]
    lines = ["Traceback (most recent call last):\n"] if frames else []
    lines += traceback.format_list(frames)
    lines += traceback.format_exception_only(type(error), error)
    return "".join(lines).replace(os.getcwd() + os.sep, "").rstrip()
