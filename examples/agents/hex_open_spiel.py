"""OpenSpiel's Monte Carlo tree search as a Hex agent. It needs `pip install open_spiel`.

In a config:

    [agents.open-spiel]
    command = ["python3", "hex_open_spiel.py"]
    playouts = 1000   # optional, for each move
    uct_c = 2.0       # optional: the weight of exploration, for results of -1 and 1
"""

import json
import string
import sys
from typing import Any

import pyspiel  # type: ignore

MAX_MEMORY_MB = 1000


class Player:
    """One game. OpenSpiel numbers cells row by row, and mirrors a swapped stone as we do."""

    def __init__(self, start: dict[str, Any]) -> None:
        params, settings, seed = start["params"], start["settings"], start["seed"]
        rules = {"board_size": params["side"], "swap": params["swap"]}
        game = pyspiel.load_game("hex", rules)
        self.side = params["side"]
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

    def action(self, move: str) -> int:
        """OpenSpiel's own names for cells have no column after z, so moves go by number."""
        if move == "swap":
            return int(self.side**2)
        letters = move.rstrip(string.digits)
        column = 0
        for letter in letters:
            column = 26 * column + 1 + string.ascii_lowercase.index(letter)
        return int((int(move[len(letters) :]) - 1) * self.side + column - 1)

    def choose(self, moves: list[str], legal: list[str]) -> str:
        for move in moves[self.state.move_number() :]:
            self.state.apply_action(self.action(move))
        chosen = self.bot.step(self.state)
        return next(move for move in legal if self.action(move) == chosen)


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            player = Player(message)
        elif message["type"] == "move":
            move = player.choose(message["state"]["moves"], message["legal"])
            print(json.dumps({"move": move}), flush=True)


if __name__ == "__main__":
    main()
