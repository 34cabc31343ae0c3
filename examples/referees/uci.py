"""A referee for chess between two UCI engines. It needs `pip install chess`.

A player's settings are its `engine`, its `nodes` or `seconds` for a move, and any UCI options.
"""

import contextlib
import random
from typing import Any

import chess
import chess.engine
import chess.pgn

OWN_SETTINGS = ("engine", "nodes", "seconds")


def opening(plies: int, seed: int) -> chess.Board:
    """The board after some random moves. Both games of a pair have the same seed, and so the same board."""
    chance = random.Random(seed)
    board = chess.Board()
    while board.ply() < plies and not board.is_game_over():
        board.push(chance.choice(list(board.legal_moves)))
    return board


def play(
    players: list[dict[str, Any]], seed: int, opening_plies: int = 4
) -> dict[str, Any]:
    board = opening(opening_plies, seed)
    faults: list[int] = []
    with contextlib.ExitStack() as stack:
        engines, limits = [], []
        for settings in (player["settings"] for player in players):
            engine = chess.engine.SimpleEngine.popen_uci(settings["engine"])
            stack.callback(engine.close)
            engine.configure(
                {k: v for k, v in settings.items() if k not in OWN_SETTINGS}
            )
            engines.append(engine)
            limits.append(
                chess.engine.Limit(
                    nodes=settings.get("nodes"), time=settings.get("seconds")
                )
            )
        while not faults and not board.is_game_over(claim_draw=True):
            seat = board.ply() % 2
            try:
                move = engines[seat].play(board, limits[seat]).move
            except (chess.engine.EngineError, TimeoutError):
                move = None
            if move:
                board.push(move)
            else:
                faults.append(seat)

    result = ["0-1", "1-0"][faults[0]] if faults else board.result(claim_draw=True)
    record = chess.pgn.Game.from_board(board)
    record.headers.update(
        White=players[0]["name"], Black=players[1]["name"], Result=result
    )
    return {
        "scores": {"1-0": [1, 0], "0-1": [0, 1]}.get(result, [0.5, 0.5]),
        "faults": faults,
        "record": str(record),
        "metrics": {"plies": board.ply()},
    }
