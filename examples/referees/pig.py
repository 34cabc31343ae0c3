"""A referee for the dice game Pig, for any number of players.

A player rolls until it holds, and then banks its total. A 1 ends the turn with nothing.
"""

import random
from typing import Any


def take_turn(hold: int, needed: int, dice: random.Random) -> int:
    """The points banked in a turn by a player who stops at `hold` or `needed` points."""
    total = 0
    while total < min(hold, needed):
        roll = dice.randint(1, 6)
        if roll == 1:
            return 0
        total += roll
    return total


def play(players: list[dict[str, Any]], seed: int, goal: int = 100) -> dict[str, Any]:
    dice = random.Random(seed)
    scores = [0] * len(players)
    turns: list[str] = []
    while max(scores) < goal:
        seat = len(turns) % len(players)
        # A player with no `hold` picks a new one in each turn.
        hold = players[seat]["settings"].get("hold") or dice.randint(2, 50)
        banked = take_turn(hold, goal - scores[seat], dice)
        scores[seat] += banked
        turns.append(str(banked))
    return {
        "scores": scores,
        "record": " ".join(turns),
        "metrics": {"turns": len(turns)},
    }
