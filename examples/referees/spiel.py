"""A referee for any OpenSpiel game, with OpenSpiel's own bots. It needs `pip install open_spiel`.

A player with the setting `simulations` searches by MCTS, and any other plays at random.
MCTS sees the whole state, so it cheats in a game of hidden information.
"""

import functools
import random
from typing import Any

import pyspiel  # type: ignore[import-not-found, import-untyped, unused-ignore]

MCTS_EXPLORATION = 2.0
MCTS_MEMORY_MB = 1_000


@functools.cache
def load(name: str) -> Any:
    """The game of this name. Simultaneous moves become turns that the others cannot see."""
    return pyspiel.load_game_as_turn_based(name)


def make_bot(game: Any, seat: int, settings: dict[str, Any], seed: int) -> Any:
    if "simulations" not in settings:
        return pyspiel.make_uniform_random_bot(seat, seed)
    rollouts = pyspiel.RandomRolloutEvaluator(1, seed)
    simulations = settings["simulations"]
    return pyspiel.MCTSBot(
        game, rollouts, MCTS_EXPLORATION, simulations, MCTS_MEMORY_MB, True, seed, False
    )


def play(players: list[dict[str, Any]], seed: int, game: str) -> dict[str, Any]:
    rules = load(game)
    if rules.num_players() != len(players):
        raise ValueError(f"{game} needs seats = {rules.num_players()}")
    chance = random.Random(seed)
    bots = [
        make_bot(rules, seat, player["settings"], chance.getrandbits(31))
        for seat, player in enumerate(players)
    ]
    state = rules.new_initial_state()
    while not state.is_terminal():
        if state.is_chance_node():
            outcomes, weights = zip(*state.chance_outcomes())
            state.apply_action(chance.choices(outcomes, weights)[0])
        else:
            state.apply_action(bots[state.current_player()].step(state))
    return {"scores": state.returns(), "record": state.history_str()}
