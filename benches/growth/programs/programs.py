"""Algorithms of known cost: `programs.py NAME N` runs one, and prints its result and its time."""

import sys
import time
from collections.abc import Callable


def numbers(count: int) -> list[int]:
    return [(i * i * 2654435761 + i) % 1000000007 for i in range(count)]


def total(n: int) -> int:
    return sum(i % 7 for i in range(n))


def counts(n: int) -> int:
    return len({number: [number] for number in numbers(n)})


def merged(items: list[int]) -> list[int]:
    if len(items) < 2:
        return items
    left, right = merged(items[: len(items) // 2]), merged(items[len(items) // 2 :])
    result = []
    while left and right:
        result.append((left if left[-1] > right[-1] else right).pop())
    return (left or right) + result[::-1]


def distance(n: int) -> int:
    a, b = ([number % size for number in numbers(n)] for size in (3, 4))
    above = list(range(n + 1))
    for i, letter in enumerate(a):
        row = [i + 1]
        for j, other in enumerate(b):
            row.append(min(row[j] + 1, above[j + 1] + 1, above[j] + (letter != other)))
        above = row
    return above[n]


def product(n: int) -> int:
    rows = [[float(i + j) for j in range(n)] for i in range(n)]
    cells = [
        [sum(x * y for x, y in zip(a, b, strict=True)) for b in rows] for a in rows
    ]
    return len(cells)


def subsets(n: int) -> int:
    sums = [0.0]
    for item in range(n):
        sums += [each + item for each in sums]
    return len(sums)


PROGRAMS: dict[str, Callable[[int], int]] = {
    "sum": total,
    "dict": counts,
    "sort": lambda n: sorted(numbers(n))[n // 2],
    "merge": lambda n: merged(numbers(n))[0],
    "distance": distance,
    "product": product,
    "subsets": subsets,
}

start = time.perf_counter()
outcome = PROGRAMS[sys.argv[1]](int(sys.argv[2]))
print(f"{outcome % 10} in {time.perf_counter() - start:.9f} s")
