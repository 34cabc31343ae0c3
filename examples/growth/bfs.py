"""The fewest rolls that finish a board of snakes and ladders, by breadth-first search.

Both functions claim O(n) time and space for a board of n squares. Only one is right:

    ludometer growth examples/growth/bfs.py:first_try --setup board --time "O(n)"
    ludometer growth examples/growth/bfs.py:fewest_rolls --setup board --time "O(n)" --space "O(n)"
"""

import random
from collections import deque


def first_try(jumps: list[int]) -> int:
    queue = deque([(0, 0)])
    seen = [0]
    while queue:
        square, rolls = queue.popleft()
        if square == len(jumps) - 1:
            return rolls
        for landing in jumps[square + 1 : square + 7]:
            if landing not in seen:
                seen.append(landing)
                queue.append((landing, rolls + 1))
    return -1


def fewest_rolls(jumps: list[int]) -> int:
    queue = deque([(0, 0)])
    seen = {0}
    while queue:
        square, rolls = queue.popleft()
        if square == len(jumps) - 1:
            return rolls
        for landing in jumps[square + 1 : square + 7]:
            if landing not in seen:
                seen.add(landing)
                queue.append((landing, rolls + 1))
    return -1


def board(n: int) -> list[int]:
    """Where each of n squares leads. Every tenth has a snake or a ladder."""
    jumps = list(range(n))
    for square in range(5, n - 1, 10):
        jumps[square] = min(max(square + random.randint(-20, 20), 0), n - 1)
    return jumps
