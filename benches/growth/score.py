"""Scores the verdicts of `ludometer fit` on series whose true class is known.

Usage: score.py LUDOMETER SERIES.csv [--no-timing]

The file has the columns series, true_class, kind, n and y. A kind that starts with "time" is judged
with --timing, unless --no-timing is given. Every series is judged against
O, Theta and Omega of each of the twelve classes.
"""

import argparse
import csv
import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# Each class with its power of n, from the lowest up.
POWERS = {
    "1": 0,
    "log n": 0,
    "sqrt n": 0.5,
    "n": 1,
    "n log n": 1,
    "n^1.5": 1.5,
    "n^2": 2,
    "n^2 log n": 2,
    "n^2.5": 2.5,
    "n^3": 3,
    "n^4": 4,
    "exponential": 99,
}
CLASSES = list(POWERS)
TIMES_N = {
    "1": "n",
    "log n": "n log n",
    "sqrt n": "n^1.5",
    "n": "n^2",
    "n log n": "n^2 log n",
    "n^1.5": "n^2.5",
    "n^2": "n^3",
    "n^2 log n": "n^3 log n",
    "n^3": "n^4",
}
OVER_N = {higher: lower for lower, higher in TIMES_N.items()}
BOUNDS = ("O", "Theta", "Omega")

Findings = dict[str, dict[str, Any]]


def fit(ludometer: str, path: str, kind: str, claim: str, is_timing: bool) -> Findings:
    command = [ludometer, "fit", path, "--x", "n", "--y", "y", "--by", "series"]
    command += ["--where", f"kind={kind}", "--claim", claim, "--json"]
    command += ["--timing"] if is_timing else []
    output = subprocess.run(command, capture_output=True, check=True).stdout
    return {finding["group"]: finding for finding in json.loads(output)}


def is_true(bound: str, claimed: str, truth: str) -> bool:
    above = CLASSES.index(claimed) - CLASSES.index(truth)
    return {"O": above >= 0, "Theta": above == 0, "Omega": above <= 0}[bound]


def outcomes(truth: str, found: Findings) -> Iterator[tuple[str, bool]]:
    """What one series adds to each figure, given its finding for each claim."""
    verdict = {claim: finding["verdict"] for claim, finding in found.items()}
    yield "the true O is supported", verdict[f"O({truth})"] == "supported"
    yield "the true Theta is supported", verdict[f"Theta({truth})"] == "supported"
    if truth in TIMES_N:
        yield "a loose O is supported", verdict[f"O({TIMES_N[truth]})"] == "supported"
    if truth in OVER_N:
        yield "a low O is refuted", verdict[f"O({OVER_N[truth]})"] == "refuted"
    yield "the true class is plausible", truth in found["O(1)"]["plausible"]
    claims = [
        (claimed, is_true(bound, claimed, truth), verdict[f"{bound}({claimed})"])
        for bound in BOUNDS
        for claimed in CLASSES
    ]
    for _, true, said in claims:
        if true:
            yield "true claims supported", said == "supported"
    false = [
        claimed for claimed, true, said in claims if said == "supported" and not true
    ]
    yield (
        "a true claim is refuted",
        any(true and said == "refuted" for _, true, said in claims),
    )
    yield "a false claim is supported", bool(false)
    yield "  by more than a log", any(POWERS[each] != POWERS[truth] for each in false)


def main(ludometer: str, path: str, no_timing: bool) -> None:
    truths: dict[str, dict[str, str]] = {}
    for row in csv.DictReader(Path(path).read_text().splitlines()):
        truths.setdefault(row["kind"], {})[row["series"]] = row["true_class"]
    claims = [f"{bound}({each})" for bound in BOUNDS for each in CLASSES]
    for kind, series in truths.items():
        is_timing = kind.startswith("time") and not no_timing
        found = {
            claim: fit(ludometer, path, kind, claim, is_timing)
            for claim in [*claims, "O(n^3 log n)"]
        }
        figures: dict[str, list[bool]] = {}
        for name, truth in series.items():
            for figure, is_met in outcomes(truth, {c: found[c][name] for c in found}):
                figures.setdefault(figure, []).append(is_met)
        print(kind)
        for figure, met in figures.items():
            print(
                f"  {figure:30} {sum(met):4} of {len(met):<4} {sum(met) / len(met):6.1%}"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ludometer")
    parser.add_argument("path")
    parser.add_argument("--no-timing", action="store_true")
    main(**vars(parser.parse_args()))
