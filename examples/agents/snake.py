"""A Snake agent: it heads for the apple, but never into a space too small for its body.

To play it, name it among a config's agents and add:

    [agents.mine]
    command = ["python3", "snake.py"]
"""

import json
import sys

Square = tuple[int, int]

STEPS: dict[str, Square] = {
    "up": (0, -1),
    "right": (1, 0),
    "down": (0, 1),
    "left": (-1, 0),
}


def room(start: Square, size: int, body: set[Square]) -> int:
    """Count the squares that can be reached from `start`, up to the snake's length."""
    seen = {start}
    frontier = [start]
    while frontier and len(seen) <= len(body):
        x, y = frontier.pop()
        for dx, dy in STEPS.values():
            square = (x + dx, y + dy)
            if (
                0 <= min(square)
                and max(square) < size
                and square not in body
                and square not in seen
            ):
                seen.add(square)
                frontier.append(square)
    return min(len(seen), len(body) + 1)


def choose(size: int, body: list[Square], apple: Square, legal: list[str]) -> str:
    """Take the legal move with the most room, and of those the one nearest the apple."""

    def merit(move: str) -> tuple[int, int]:
        x, y = body[0][0] + STEPS[move][0], body[0][1] + STEPS[move][1]
        return room((x, y), size, set(body[:-1])), -abs(x - apple[0]) - abs(
            y - apple[1]
        )

    return max(legal, key=merit)


def main() -> None:
    for line in sys.stdin:
        message = json.loads(line)
        if message["type"] == "move":
            state = message["state"]
            body = [(x, y) for x, y in state["body"]]
            move = choose(state["size"], body, tuple(state["apple"]), message["legal"])
            print(json.dumps({"move": move}), flush=True)


if __name__ == "__main__":
    main()
