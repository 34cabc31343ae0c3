"""A Hex agent that plays where both players' shortest routes across the board meet.

In a config:

    [agents.router]
    command = ["python3", "hex_shortest_path.py"]
"""

import json
import random
import sys
from collections import deque

Cell = tuple[int, int]  # Row and column, from 0.
Stones = dict[Cell, int]
RED, BLUE = 0, 1  # Red joins the first row to the last, and Blue the columns.
AROUND = [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)]


def parse(name: str) -> Cell:
    letters = name.rstrip("0123456789")
    column = 0
    for letter in letters:
        column = 26 * column + ord(letter) - ord("a") + 1
    return int(name[len(letters) :]) - 1, column - 1


def stones_after(moves: list[str]) -> Stones:
    stones: Stones = {}
    for number, move in enumerate(moves):
        if move == "swap":
            row, column = parse(moves[0])
            stones = {(column, row): BLUE}
        else:
            stones[parse(move)] = number % 2
    return stones


def costs(side: int, stones: Stones, player: int, line: int) -> dict[Cell, int]:
    """For each cell, how many more stones would connect it to the edge at `line`."""
    edge = [(line, i) if player == RED else (i, line) for i in range(side)]
    queue = deque((cell, 0) for cell in edge)
    found: dict[Cell, int] = {}
    while queue:
        cell, cost = queue.popleft()
        if cell in found or min(cell) < 0 or max(cell) >= side:
            continue
        found[cell] = cost
        around = [(cell[0] + down, cell[1] + right) for down, right in AROUND]
        if cell not in stones:
            queue.extend((near, cost + 1) for near in around)
        elif stones[cell] == player:
            queue.extendleft((near, cost) for near in around)
    return found


def choose(side: int, moves: list[str], legal: list[str], rng: random.Random) -> str:
    stones = stones_after(moves)
    lines = (0, side - 1)
    edges = [costs(side, stones, who, line) for who in (RED, BLUE) for line in lines]
    cells = [move for move in legal if move != "swap"]
    rng.shuffle(cells)
    return min(cells, key=lambda cell: sum(to.get(parse(cell), side) for to in edges))


def main() -> None:
    rng = random.Random()
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "start":
            rng.seed(message["seed"])
        elif message["type"] == "move":
            state = message["state"]
            move = choose(state["side"], state["moves"], message["legal"], rng)
            print(json.dumps({"move": move}), flush=True)


if __name__ == "__main__":
    main()
