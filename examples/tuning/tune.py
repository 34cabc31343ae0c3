"""Tunes a player of the dice game Pig with Optuna, and confirms the result on a fresh seed.

Run it with `python examples/tuning/tune.py`. It needs `pip install optuna`.
"""

from __future__ import annotations

import random
from typing import Any

import ludometer
import optuna

GOAL = 100
TUNING_SEED = 1
FRESH_SEED = 2


def pig(players: list[dict[str, Any]], seed: int) -> list[int]:
    """Plays one game. A player holds at `hold` points, and takes more `risk` when it is behind."""
    dice = random.Random(seed)
    scores = [0, 0]
    seat = 0
    while max(scores) < GOAL:
        settings = players[seat]["settings"]
        behind = scores[1 - seat] - scores[seat]
        target = min(settings["hold"] + settings["risk"] * behind, GOAL - scores[seat])
        points = 0
        while points < max(target, 1):
            roll = dice.randint(1, 6)
            if roll == 1:
                points = 0
                break
            points += roll
        scores[seat] += points
        seat = 1 - seat
    return scores


def rating(settings: dict[str, Any], trials: int, seed: int) -> dict[str, Any]:
    """The row of the summary that has the player's Elo against a cautious one."""
    run = ludometer.run(
        kind="match",
        function=pig,
        params={"agent": "tuned", "opponent": "cautious"},
        agents={"tuned": settings, "cautious": {"hold": 10, "risk": 0.0}},
        trials=trials,
        seed=seed,
    )
    return next(row for row in run.summary if row["metric"] == "elo")


def objective(trial: optuna.Trial) -> float:
    settings = {
        "hold": trial.suggest_int("hold", 5, 40),
        "risk": trial.suggest_float("risk", 0.0, 0.5),
    }
    return float(rating(settings, trials=500, seed=TUNING_SEED)["mean"])


def main() -> None:
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(seed=TUNING_SEED)
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.optimize(objective, n_trials=15)
    print(f"best while tuning: {study.best_value:.0f} Elo, with {study.best_params}")

    # The best of many noisy results is too high, so only new games give the figure to report.
    elo = rating(study.best_params, trials=10_000, seed=FRESH_SEED)
    low, high = elo["ci_low"], elo["ci_high"]
    print(f"on a fresh seed: {elo['mean']:.0f} Elo (95%: {low:.0f} to {high:.0f})")


if __name__ == "__main__":
    main()
