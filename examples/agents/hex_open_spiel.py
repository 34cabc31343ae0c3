"""OpenSpiel's Monte Carlo tree search as a Hex agent. It needs `pip install open_spiel`.

In a config:

    [agents.open-spiel]
    command = ["python3", "hex_open_spiel.py"]
    playouts = 1000   # optional, for each move
    uct_c = 2.0       # optional: the weight of exploration, for results of -1 and 1
"""

import json
import sys
from typing import Any

import pyspiel  # type: ignore

MAX_MEMORY_MB = 1000


class Player:
    """One game. OpenSpiel names cells, and mirrors a swapped stone, just as ludometer does."""

    def __init__(self, start: dict[str, Any]) -> None:
        params, settings, seed = start["params"], start["settings"], start["seed"]
        rules = {"board_size": params["side"], "swap": params["swap"]}
        game = pyspiel.load_game("hex", rules)
        self.state = game.new_initial_state()
        self.bot = pyspiel.MCTSBot(
            game,
            pyspiel.RandomRolloutEvaluator(n_rollouts=1, seed=seed),
            uct_c=settings.get("uct_c", 2.0),
            max_simulations=settings.get("playouts", 1000),
            max_memory_mb=MAX_MEMORY_MB,
            solve=True,
            seed=seed,
            verbose=False,
        )

    def choose(self, moves: list[str]) -> str:
        for move in moves[self.state.move_number() :]:
            self.state.apply_action(self.state.string_to_action(move))
        return str(self.state.action_to_string(self.bot.step(self.state)))


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            player = Player(message)
        elif message["type"] == "move":
            move = player.choose(message["state"]["moves"])
            print(json.dumps({"move": move}), flush=True)


if __name__ == "__main__":
    main()
