"""Times the algorithms in `programs/` at many sizes, and prints the series as CSV for `score.py`.

Each algorithm gives two series: the time that it reports for its work, and that of the whole
process, start-up included.
"""

import csv
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from suite import build, classes

REPEATS = 3
LONGEST_SECONDS = 0.3
MOST_SIZES = 10
# Beyond these, a size overflows or the stack does.
LARGEST = {"formula": 2**30, "powers": 2**60, "descend": 2**17}


def ladder(true_class: str, largest: int) -> Iterator[int]:
    factor = {"1": 8, "log n": 64, "sqrt n": 4, "n^3": 1.5}.get(true_class, 2)
    n = 8
    while n <= largest:
        yield n
        n = n + 2 if true_class == "exponential" else round(n * factor)


def run(command: list[str], n: int) -> tuple[float, float]:
    """The seconds of the work, and of the whole process."""
    start = time.perf_counter()
    output = subprocess.check_output([*command, str(n)], text=True)
    return float(output.split()[2]), time.perf_counter() - start


def measure(
    command: list[str], sizes: Iterator[int]
) -> Iterator[tuple[int, float, float]]:
    reached = []
    for n in sizes:
        reached.append(n)
        if run(command, n)[0] > LONGEST_SECONDS:
            break
    for n in reached[-MOST_SIZES:] * REPEATS:
        yield n, *run(command, n)


def main() -> None:
    table = csv.writer(sys.stdout, lineterminator="\n")
    table.writerow(["series", "true_class", "kind", "n", "y"])
    with tempfile.TemporaryDirectory() as folder:
        commands = build(Path(folder))
        for row in classes():
            language, name, true_class = row["language"], row["name"], row["time"]
            sizes = ladder(true_class, LARGEST.get(name, 2**62))
            for n, *seconds in measure([*commands[language], name], sizes):
                for part, y in zip(["work", "process"], seconds, strict=True):
                    table.writerow(
                        [f"{language}-{name}-{part}", true_class, "time", n, y]
                    )


if __name__ == "__main__":
    main()
