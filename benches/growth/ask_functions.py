"""Ask `growth` for the true Θ of space of each function in functions/space.py.

Usage: ask_functions.py LUDOMETER OUT_FOLDER
"""

import ast
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

FUNCTIONS = Path(__file__).parent / "functions" / "space.py"


def main(ludometer: str, out: str) -> None:
    verdicts: Counter[str] = Counter()
    for node in ast.parse(FUNCTIONS.read_text()).body:
        if not isinstance(node, ast.FunctionDef):
            continue
        claim = f"Theta({ast.get_docstring(node)})"
        target = f"{FUNCTIONS}:{node.name}"
        command = [
            ludometer,
            "growth",
            target,
            "--space",
            claim,
            "--json",
            "--out",
            out,
        ]
        output = subprocess.run(command, capture_output=True, check=True).stdout
        space = json.loads(output)["space"]
        verdicts[space["verdict"]] += 1
        print(f"{node.name:24} {claim:20} {space['best']!s:12} {space['verdict']}")
    print(dict(verdicts))


if __name__ == "__main__":
    main(*sys.argv[1:])
