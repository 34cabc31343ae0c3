"""`run`, `simulate` and `load`."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from . import _toml
from ._binary import call, flags
from ._errors import CodeError, InputError
from ._functions import Function, locate, without_packed_file
from ._run_results import Run
from ._workspace import PathLike, Workspace, absolute_path, short_path

# The keywords that are flags of `ludometer run`, and not keys of a config.
RUN_FLAGS = [
    "trials",
    "seed",
    "jobs",
    "fresh",
    "reuse",
    "force",
    "check",
    "logs",
    "portable",
]

# The workspace of each call that was interrupted, by its config's name. The next such call goes on
# from the trials in it.
interrupted: dict[str, Workspace] = {}


def run(
    config: PathLike | None = None,
    *,
    out: PathLike | None = None,
    name: str | None = None,
    **keys: Any,
) -> Run:
    """Runs an experiment, which is either the file `config` or the config that the `keys` make.

    With a file, `trials`, `seed`, `params` and `agents` override its values. `jobs`, `fresh` and
    the other flags of `ludometer run` are keywords too. The results are kept only if `out` is
    given, in a folder that is called `name`, or else after the file, the function or the kind.
    """
    __tracebackhide__ = True
    options = {flag: keys.pop(flag) for flag in RUN_FLAGS if flag in keys}
    keys = {key: value for key, value in keys.items() if value is not None}
    if config is not None and name is not None:
        raise InputError("the run folder of a config file is named after that file")
    name = name or default_name(config, keys)
    if Path(name).name != name:
        raise InputError(f"name cannot be the path {name!r}; put the folders in out")
    workspace = interrupted.pop(name, None) or Workspace()
    options["out"] = out_folder = workspace.out_folder(out)
    options["no_report"] = out is None
    if config is None:
        # The report shows the config, so that should hold all that decides the results.
        for key in ("trials", "seed"):
            if (value := options.pop(key, None)) is not None:
                keys[key] = value
        path = write_config(keys, workspace.path / f"{name}.toml", out_folder)
    else:
        path = Path(os.path.expanduser(config))
        if path.is_dir():
            raise InputError(f"{path} is a folder; run each of its configs by itself")
        options["set"] = overrides(keys)
    try:
        output = call(["run", "--json", *flags(options), "--", str(path)])
    except KeyboardInterrupt:
        interrupted[name] = workspace
        raise
    finally:
        if config is None:
            path.unlink()
    if output.error is not None:
        output.error = output.error.replace(f"{workspace.path}{os.sep}", "")
    output.check()
    # The text should not send its reader to a temporary folder.
    lines = output.text.splitlines(keepends=True)
    output.text = "".join(line for line in lines if str(workspace.path) not in line)
    result = Run(output, workspace)
    if output.status == 1:
        error = CodeError(without_packed_file("\n".join(result.caveats)))
        error.run = result
        raise error
    output.warn()
    return result


def simulate(
    function: Function | str,
    params: Mapping[str, Any] | None = None,
    trials: int | None = None,
    **keys: Any,
) -> Run:
    """Calls `function` `trials` times for each combination of `params`, on every core.

    The function gets the parameters as keywords, and `seed` if it takes one. It returns a number,
    or a dict of numbers and booleans. The other keywords are those of `run`.
    """
    __tracebackhide__ = True
    return run(
        kind="simulation", function=function, params=params, trials=trials, **keys
    )


def load(folder: PathLike) -> Run:
    """Reads a run folder, such as "results/snake-scores", and changes nothing in it."""
    __tracebackhide__ = True
    output = call(["export", absolute_path(folder)])
    output.check()
    output.warn()
    return Run(output, None)


def default_name(config: PathLike | None, keys: Mapping[str, Any]) -> str:
    if config is not None:
        return Path(config).stem
    if "kind" not in keys:
        raise InputError('give a config file, or a kind such as kind="snake.scores"')
    function = keys.get("function")
    function = getattr(function, "func", function)
    name = getattr(function, "__name__", None) or str(keys["kind"])
    return re.sub(r"\W+", "-", name).strip("-")


def write_config(keys: dict[str, Any], path: Path, out: Path) -> Path:
    """Writes a config whose paths start from the current folder."""
    function = keys.get("function")
    if function is not None and not isinstance(function, str):
        targets = locate([function], out, for_growth=False)
        keys["function"] = targets.names[0]
        if targets.packed_folder is not None:
            keys["function"] = f"{short_path(targets.packed_folder)}/{targets.names[0]}"
        keys.setdefault("title", targets.names[0].rpartition(":")[2])
    keys["frozen"] = {"folder": os.getcwd()}
    path.write_bytes(_toml.document(keys).encode())
    return path


def overrides(keys: dict[str, Any]) -> list[str]:
    """The values of `--set` for the `params` and `agents` among the `keys`."""
    values = dict(keys.pop("params", {}))
    for agent, settings in keys.pop("agents", {}).items():
        for setting, value in settings.items():
            values[f"{agent}.{setting}"] = value
    if keys:
        raise InputError(
            f"{', '.join(keys)} cannot be given with a config file; "
            "only trials, seed, params and agents override its values"
        )
    return [f"{name}={_toml.inline(value, name)}" for name, value in values.items()]
