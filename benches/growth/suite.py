"""The algorithms in `programs/`, and their true classes. It needs cc, rustc, python3, java and node."""

import csv
import subprocess
import sys
from pathlib import Path

PROGRAMS = Path(__file__).parent / "programs"


def classes() -> list[dict[str, str]]:
    """The language, name, time and space of each."""
    return list(csv.DictReader((PROGRAMS / "classes.csv").read_text().splitlines()))


def build(folder: Path) -> dict[str, list[str]]:
    """The command that starts each language's programs."""
    for command in (
        ["cc", "-O1", "-o", f"{folder}/c", "programs.c"],
        ["rustc", "-O", "--edition=2024", "-o", f"{folder}/rust", "programs.rs"],
        ["javac", "-d", str(folder), "Programs.java"],
    ):
        subprocess.run(command, cwd=PROGRAMS, check=True)
    return {
        "c": [f"{folder}/c"],
        "rust": [f"{folder}/rust"],
        "java": ["java", "-cp", str(folder), "Programs"],
        "python": [sys.executable, str(PROGRAMS / "programs.py")],
        "node": ["node", str(PROGRAMS / "programs.js")],
    }
