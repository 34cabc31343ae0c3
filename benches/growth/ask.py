"""Asks `ludometer growth` whether each algorithm in `programs/` has its true classes.

Usage: ask.py LUDOMETER OUT BUDGET [LANGUAGE[-NAME]...]

It prints a line for each program, and then how often each verdict came. The run folders go to OUT.
"""

import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from suite import build, classes

ASPECTS = ("time", "space")


def claim(true_class: str) -> str:
    return true_class if true_class == "exponential" else f"Theta({true_class})"


def main(ludometer: str, out: str, budget: str, *chosen: str) -> None:
    Path(out).mkdir(parents=True, exist_ok=True)
    commands = build(Path(out).resolve())
    tally = {aspect: Counter[str]() for aspect in ASPECTS}
    for row in classes():
        language, name = row["language"], row["name"]
        if chosen and not {language, f"{language}-{name}"} & set(chosen):
            continue
        command = [ludometer, "growth", "--json", "--out", out, "--budget", budget]
        command += [f"--{aspect}={claim(row[aspect])}" for aspect in ASPECTS]
        command += ["--", *commands[language], name, "{n}"]
        start = time.perf_counter()
        answer = json.loads(subprocess.check_output(command))
        line = f"{language:7}{name:12}{time.perf_counter() - start:3.0f} s"
        for aspect in ASPECTS:
            found = answer[aspect]
            tally[aspect][found["verdict"]] += 1
            line += f" | {row[aspect]:12}{found['verdict']:13}"
            line += f"{found['best'] or '':12}{found['metric']:12}"
        print(line, flush=True)
    for aspect, verdicts in tally.items():
        print(aspect, dict(verdicts))


if __name__ == "__main__":
    main(*sys.argv[1:])
