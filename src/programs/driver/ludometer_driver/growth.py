"""Serves `ludometer growth`: lists a file's functions, and measures one call at a time."""

from __future__ import annotations

import ast
import contextlib
import gc
import importlib
import inspect
import io
import json
import linecache
import os
import sys
import threading
import time
import tracemalloc
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from . import channel, fresh_modules, loader, meter, rewrite

Json = dict[str, Any]

# Tracing memory slows down with the depth of the stack, so deeper calls would take too long.
MAX_DEPTH = 3_000
STACK_BYTES = 128 << 20
MAX_MEMORY_BYTES = 4 << 30
# A call that is quicker than this is timed twice, since the first time is mostly cold caches.
MAX_REPEATED_SECONDS = 0.002
# CPU time does not depend on how busy the machine is, but Windows counts it only in 16 ms ticks.
clock = time.perf_counter if os.name == "nt" else time.process_time


def discarded_output() -> io.TextIOWrapper:
    """A stand-in for standard output, with no buffer that could pass for the call's memory."""
    return io.TextIOWrapper(
        io.FileIO(os.devnull, "w"), "utf-8", "replace", write_through=True
    )


def undecorated(function: Callable[..., Any], name: str) -> Callable[..., Any]:
    """The function called `name` that a decorator has wrapped without `functools.wraps`."""
    if getattr(function, "__name__", name) != name:
        for value in inspect.getclosurevars(function).nonlocals.values():
            if inspect.isfunction(value) and value is not function:
                inner = undecorated(value, name)
                if inner.__name__ == name:
                    return inner
    return function


def parameters(function: Callable[..., Any], has_self: bool) -> list[inspect.Parameter]:
    """The parameters that a call must fill, or else the first that it may fill."""
    try:
        declared = list(inspect.signature(function).parameters.values())[has_self:]
    except ValueError:
        return []
    positional = [
        one for one in declared if one.kind not in (one.KEYWORD_ONLY, one.VAR_KEYWORD)
    ]
    required = [
        one
        for one in positional
        if one.default is one.empty and one.kind != one.VAR_POSITIONAL
    ]
    return required or positional[:1]


def type_text(annotation: object) -> str:
    if annotation is inspect.Parameter.empty:
        return ""
    return (
        annotation
        if isinstance(annotation, str)
        else inspect.formatannotation(annotation)
    )


def holds_data(cls: type) -> bool:
    """Whether the class, or one that it extends, has a constructor."""
    return any("__init__" in vars(base) for base in cls.__mro__[:-1])


def list_functions(file: str) -> Json:
    fresh_modules.forget(ast.parse)
    module = loader.load(file, fresh_modules.FreshLoader)
    listed = []
    for name, function in loader.functions(module).items():
        if inspect.isfunction(function):
            function = undecorated(function, name.rpartition(".")[2])
        owner = loader.owner(module, name)
        found = parameters(function, owner is not None)
        described = [
            {"name": one.name, "type": type_text(one.annotation)} for one in found
        ]
        has_state = owner is not None and holds_data(owner)
        listed.append({"name": name, "parameters": described, "has_state": has_state})
    return {"functions": listed}


def convert(value: Json) -> Any:
    """Turns `{"#as": type, "items": list}` in a request into a collection of that type."""
    if "#as" not in value:
        return value
    if value["#as"] == "ndarray":
        return importlib.import_module("numpy").array(value["items"])
    if value["#as"] == "dict":
        return dict(enumerate(value["items"]))
    return {"tuple": tuple, "set": set, "deque": deque}[value["#as"]](value["items"])


def parse_arguments(request: Json) -> list[Any]:
    arguments: list[Any] = json.loads(request["arguments"], object_hook=convert)
    return arguments


class Call:
    """One call of the function, on newly loaded code and newly built arguments."""

    def __init__(
        self, request: Json, parser: fresh_modules.Parser, max_effort: float
    ) -> None:
        meter.reset(float("inf"))
        fresh_modules.forget(parser)
        target, setup = request["function"], request["setup"]
        module = loader.load(target["file"], fresh_modules.FreshLoader)
        loader.seed_generators(request["seed"])
        self.arguments = parse_arguments(request)
        instance = None
        if setup:
            build = loader.bind(
                loader.load(setup["file"], fresh_modules.FreshLoader), setup["name"]
            )
            meter.reset(max_effort)
            instance = self.take_setup(
                build(*self.arguments),
                target["arity"],
                loader.owner(module, target["name"]),
            )
        self.function = loader.bind(module, target["name"], instance)

    def take_setup(self, built: Any, arity: int, owner: type | None) -> object:
        """Takes the arguments from what a set-up returned. Returns the instance, if that comes first."""
        is_several = isinstance(built, tuple) or (
            isinstance(built, list) and (arity > 1 or len(built) == 1)
        )
        self.arguments = list(built) if is_several else [built]
        if (
            owner
            and len(self.arguments) > arity
            and isinstance(self.arguments[0], owner)
        ):
            return self.arguments.pop(0)
        return None

    def run(self) -> object:
        result = self.function(*self.arguments)
        if inspect.iscoroutine(result):
            return importlib.import_module("asyncio").run(result)
        if isinstance(result, Iterator):
            # A generator does its work only as its items are taken.
            deque(
                meter.counted(RESULT_SITE, result)
                if meter.effort_left < float("inf")
                else result,
                maxlen=0,
            )
        return result


# The site of the steps that take the items of a returned iterator. It belongs to no line.
RESULT_SITE = meter.add_line(meter.Line("", 0, "", (0, -1)))


def count_steps(request: Json) -> Json:
    max_effort = request["max_effort"]
    call = Call(request, rewrite.with_step_counts, max_effort)
    setup_effort = max_effort - meter.effort_left if request["setup"] else 0
    meter.reset(max_effort)
    call.run()
    if meter.effort_left < 0:
        # The user's code caught the exception that should have ended it.
        raise meter.TooMuchWork
    return {
        "steps": round(sum(meter.steps)),
        "effort": max(max_effort - meter.effort_left, setup_effort),
        "depth": meter.max_depth,
        "unpriced": sum(meter.unpriced),
        "bits": meter.max_bits,
        "profile": profile() if request["wants_profile"] else [],
    }


def profile() -> list[Json]:
    """Every line of each function that ran, with its steps."""
    sites = {(line.file, line.number): site for site, line in enumerate(meter.lines)}
    ran = {
        (line.file, line.extent)
        for site, line in enumerate(meter.lines)
        if meter.steps[site]
    }
    numbers = {
        (file, number)
        for file, (first, last) in ran
        for number in range(first, last + 1)
    }
    rows = []
    for file, number in sorted(numbers):
        site = sites.get((file, number))
        rows.append(
            {
                "file": os.path.relpath(file)
                if file.startswith(os.getcwd()[:3])
                else file,
                "line": number,
                "code": linecache.getline(file, number).rstrip(),
                "function": "" if site is None else meter.lines[site].function,
                "cost": 0 if site is None else round(meter.steps[site]),
                "unpriced": 0 if site is None else meter.unpriced[site],
            }
        )
    return rows


def seconds(request: Json) -> float:
    call = Call(request, ast.parse, float("inf"))
    gc.disable()
    try:
        start = clock()
        call.run()
        return clock() - start
    finally:
        gc.enable()


def peak_bytes(request: Json) -> int:
    # The input is traced too, so that a list which the call extends is not counted whole.
    tracemalloc.start()
    try:
        call = Call(request, ast.parse, float("inf"))
        # This also empties the interpreter's free lists, which would hide small objects.
        gc.collect()
        before = tracemalloc.get_traced_memory()[0]
        tracemalloc.reset_peak()
        call.run()
        peak = tracemalloc.get_traced_memory()[1] - before
        if request["setup"]:
            return peak
        # Writing a number over another takes no more space in a textbook, whatever Python allocates.
        after = release_numbers(call.arguments)
        return (
            max(peak - max(after - release_numbers(parse_arguments(request)), 0), 0)
            if after
            else peak
        )
    finally:
        tracemalloc.stop()


def release_numbers(items: list[Any]) -> int:
    """Drops the numbers in a list and in the lists inside it, and returns the bytes that this frees."""
    if not set(map(type, items)) <= {int, float}:
        return sum(release_numbers(item) for item in items if type(item) is list)
    before = tracemalloc.get_traced_memory()[0]
    items[:] = [0] * len(items)
    return before - tracemalloc.get_traced_memory()[0]


def measure(request: Json) -> Json:
    # Counting comes first, because only it can stop a call that does too much work.
    reply = count_steps(request)
    reply["seconds"] = seconds(request)
    if reply["seconds"] < MAX_REPEATED_SECONDS:
        reply["seconds"] = min(reply["seconds"], seconds(request))
    reply["bytes"] = peak_bytes(request)
    return reply


def answer(request: Json) -> Json:
    try:
        return (
            list_functions(request["list"]) if "list" in request else measure(request)
        )
    except meter.TooMuchWork:
        return {"failure": "work"}
    except RecursionError as error:
        return {"failure": "depth", "traceback": channel.user_traceback(error)}
    except MemoryError:
        return {"failure": "memory"}
    except BaseException as error:  # noqa: BLE001 - sys.exit() is the user's error too
        return {"failure": "error", "traceback": channel.user_traceback(error)}


def serve() -> None:
    requests, replies = channel.take_standard_streams(os.open(os.devnull, os.O_WRONLY))
    sys.stdout = sys.stderr = discarded_output()
    fresh_modules.install()
    for line in requests:
        sys.setrecursionlimit(MAX_DEPTH)
        reply = answer(json.loads(line))
        replies.write(b"#reply " + json.dumps(reply).encode() + b"\n")
        replies.flush()
        # What survives is mostly libraries, which later collections then need not go through.
        gc.collect()
        gc.freeze()
    os._exit(0)


def main() -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(
                resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES)
            )
    threading.stack_size(STACK_BYTES)
    threading.Thread(target=serve).start()
