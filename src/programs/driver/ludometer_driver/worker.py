"""Calls a user's function for batches of trials.

After loading the function, the driver sends the line `#ready`. Each line that it then reads is a batch:

    {"timeout": 60, "timed": false, "calls": [trial, seed, index, ...], "arguments": [{"params": {...}}, ...]}

Each call has three numbers, of which the last is an index into `arguments`. The driver answers with a
line for each call: what the function returned, as JSON, or `#error` and a message as a JSON string.
A timed batch has one call, and gets a second line with the nanoseconds that the call took.
"""

from __future__ import annotations

import faulthandler
import inspect
import json
import marshal
import os
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

from . import channel, loader
from .seeding import Seeder

# A call that has used this share of its time limit prints its stack, since it may soon be killed.
STACK_DUMP_SHARE = 0.9


class NoSuchFunction(Exception):
    """The user's file lacks the function that the config names."""


class NotData(TypeError):
    """The function returned something that has no form in JSON."""


def plain(value: Any) -> Any:
    """Converts a value that `json` does not know, such as a numpy scalar or a `Fraction`."""
    if hasattr(value, "tolist") and type(converted := value.tolist()) is not type(
        value
    ):
        return converted
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "__float__") and not isinstance(value, complex):
        return float(value)
    raise NotData(f"a value of type {type(value).__name__}")


def make_encoder() -> Callable[[Any, int], Sequence[str]]:
    """A function that gives a value's JSON in pieces. `json.dumps` builds one for every value."""
    make = getattr(json.encoder, "c_make_encoder", None)
    if make is None:
        return lambda value, _: [json.dumps(value, default=plain)]
    quote = json.encoder.encode_basestring_ascii
    encoder = make(None, plain, quote, None, ":", ",", False, False, True)
    return cast("Callable[[Any, int], Sequence[str]]", encoder)


def error_line(message: str) -> str:
    printable = message.encode(errors="backslashreplace").decode()
    return f"#error {json.dumps(printable)}\n"


def describe(error: BaseException) -> str:
    """The exception on one line, and then its traceback if it has one."""
    traceback = channel.user_traceback(error)
    summary = f"{type(error).__name__}: {error}".splitlines()[0].rstrip(": ")
    return summary if traceback == summary else f"{summary}\n{traceback}"


class Caller:
    """Calls one function with the seed and the arguments of each trial."""

    def __init__(self, file: str, name: str) -> None:
        self.label = f"{file}:{name}"
        # What the file draws at random while it loads must be the same in every process.
        self.seeder = Seeder()
        module = loader.load(file)
        if not hasattr(module, name.partition(".")[0]):
            names = ", ".join(loader.functions(module)) or "none"
            raise NoSuchFunction(
                f"the file has no {name!r}; its functions are: {names}"
            )
        self.seeder.find_generators(module)
        self.function = loader.bind(module, name)
        parameters = inspect.signature(self.function).parameters
        self.takes_seed = "seed" in parameters
        self.takes_trial = "trial" in parameters
        self.takes_any_keyword = any(
            p.kind is p.VAR_KEYWORD for p in parameters.values()
        )
        self.encode = make_encoder()
        self.nanoseconds = 0

    def timed_call(self, /, **keywords: Any) -> Any:
        """Calls the function, and notes how long it took."""
        start = time.perf_counter_ns()
        result = self.function(**keywords)
        self.nanoseconds = time.perf_counter_ns() - start
        return result

    def answer(
        self, calls: list[int], arguments: list[dict[str, Any]], is_timed: bool
    ) -> str:
        """The reply to each call, one on a line."""
        params = [fields.pop("params") for fields in arguments]
        # The function may change a list such as `players`, so each call gets a copy of its own.
        extras = [fields and marshal.dumps(fields) for fields in arguments]
        # A function that is given other fields is promised its seed too.
        takes_seed = self.takes_seed or (self.takes_any_keyword and any(extras))
        takes_trial = self.takes_trial
        function = self.timed_call if is_timed else self.function
        encode, seed_generators = self.encode, self.seeder.seed
        pid = os.getpid()
        pieces: list[str] = []
        numbers = iter(calls)
        for trial, seed, index in zip(numbers, numbers, numbers):
            keywords = params[index]
            if extra := extras[index]:
                keywords.update(marshal.loads(extra))
            if takes_seed:
                keywords["seed"] = seed
            if takes_trial:
                keywords["trial"] = trial
            seed_generators(seed)
            try:
                result = function(**keywords)
            except BaseException as error:  # noqa: BLE001
                pieces.append(error_line(f"{self.label} raised {describe(error)}"))
                continue
            try:
                pieces += encode(result, 0)
                pieces.append("\n")
            except Exception as error:  # noqa: BLE001
                what = (
                    error
                    if isinstance(error, NotData)
                    else f"a value that is not plain data ({error})"
                )
                pieces.append(error_line(f"{self.label} returned {what}"))
        # A copy of this process that the function has forked must not reply as well.
        if os.getpid() != pid:
            os._exit(0)
        if is_timed:
            pieces.append(f"{self.nanoseconds}\n")
        return "".join(pieces)


def flush_prints() -> None:
    """Sends what the function has printed to the log."""
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream is not None and not stream.closed:
            stream.flush()


def main() -> None:
    file, name = sys.argv[2:]
    requests, replies = channel.take_standard_streams(output=2)
    # No text that the function prints may raise an error, whatever the locale.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    faulthandler.enable(2)
    try:
        caller = Caller(file, name)
        greeting = "#ready\n"
    except NoSuchFunction as error:
        greeting = error_line(str(error))
    except BaseException as error:  # noqa: BLE001
        greeting = error_line(describe(error))
    flush_prints()
    replies.write(greeting.encode())
    replies.flush()

    decode = json.JSONDecoder().raw_decode
    for line in requests:
        batch, _ = decode(line.decode())
        # Only a call that is sent alone fails by its time limit.
        is_alone = len(batch["calls"]) == 3
        if is_alone:
            faulthandler.dump_traceback_later(
                STACK_DUMP_SHARE * batch["timeout"], file=2
            )
        answer = caller.answer(batch["calls"], batch["arguments"], batch["timed"])
        if is_alone:
            faulthandler.cancel_dump_traceback_later()
        flush_prints()
        replies.write(answer.encode())
        replies.flush()
