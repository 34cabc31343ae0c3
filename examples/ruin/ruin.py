"""The gambler's ruin, as a simulation for ludometer."""

import random


def play(p: float, stake: int, goal: int) -> dict[str, float]:
    """Bets 1 at a time, winning with probability p, until broke or at the goal."""
    bets = 0
    while 0 < stake < goal:
        stake += 1 if random.random() < p else -1
        bets += 1
    return {"ruined": stake == 0, "bets": bets}
