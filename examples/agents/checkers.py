"""A checkers agent: takes as many pieces as it can, and otherwise avoids being jumped.

[agents.careful]
command = ["python3", "checkers.py"]
"""

import json
import random
import sys

Square = tuple[int, int]
Board = dict[Square, str]  # "B" and "W" for men, "BK" and "WK" for kings


def square(number: str) -> Square:
    """The row and column of a square numbered 1 to 32, from the top left."""
    row, place = divmod(int(number) - 1, 4)
    return row, 2 * place + 1 - row % 2


def read_fen(fen: str) -> Board:
    board: Board = {}
    for side in fen.split(":")[1:]:
        for piece in filter(None, side[1:].split(",")):
            board[square(piece.lstrip("K"))] = side[0] + "K" * piece.startswith("K")
    return board


def is_exposed(board: Board, step: str) -> bool:
    """Whether the piece that makes this step can then be jumped."""
    start, (row, column) = map(square, step.split("-"))
    if row in (0, 7) or column in (0, 7):
        return False
    enemy, ahead = ("W", 1) if board[start][0] == "B" else ("B", -1)
    for down, right in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
        attacker = board.get((row + down, column + right))
        landing = (row - down, column - right)
        can_jump = attacker == enemy + "K" or (attacker == enemy and down == ahead)
        if can_jump and (landing == start or landing not in board):
            return True
    return False


def choose(fen: str, legal: list[str], chance: random.Random) -> str:
    board = read_fen(fen)
    chance.shuffle(legal)
    return max(legal, key=lambda move: move.count("x") or -is_exposed(board, move))


def main() -> None:
    chance = random.Random()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            chance.seed(message["seed"])
        elif message["type"] == "move":
            move = choose(message["state"]["fen"], message["legal"], chance)
            print(json.dumps({"move": move}), flush=True)


if __name__ == "__main__":
    main()
