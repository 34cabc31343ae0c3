"""A snakes and ladders player that values what it carries as well as how far it gets.

Name it in a config, and take a seat against it:

    [agents.careful]
    command = ["python3", "ladders.py"]

    ludometer play ladders human careful --config FILE --set board=forks
"""

from __future__ import annotations

import json
import sys
from typing import TypedDict

PIPS_IN_A_TURN = 3.5
WORTH_IN_PIPS = {"shield": 4.0, "bonus": 2.0}


class End(TypedDict):
    """One way that the roll can end."""

    way: str
    space: str
    inventory: list[str]
    wait: int
    pips_to_goal: int | None


def cost(end: End) -> float:
    """A guess at the pips that the rest of the game will take."""
    if end["pips_to_goal"] is None:
        return float("inf")
    if end["pips_to_goal"] == 0:
        return float("-inf")
    carried = sum(WORTH_IN_PIPS[item] for item in end["inventory"])
    return end["pips_to_goal"] + PIPS_IN_A_TURN * end["wait"] - carried


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "move":
            best: End = min(message["state"]["ends"], key=cost)
            print(json.dumps({"move": best["way"]}), flush=True)


if __name__ == "__main__":
    main()
