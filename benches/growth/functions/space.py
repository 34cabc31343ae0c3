"""Thirty functions whose worst-case space is known. Each docstring is the class."""

from __future__ import annotations

import bisect
import heapq
from collections import Counter, defaultdict, deque
from functools import cache


def largest(items: list[int]) -> int:
    """1"""
    best = items[0]
    for item in items:
        best = max(best, item)
    return best


def bubble_sort(items: list[int]) -> None:
    """1"""
    for end in range(len(items) - 1, 0, -1):
        for index in range(end):
            if items[index] > items[index + 1]:
                items[index], items[index + 1] = items[index + 1], items[index]


def running_totals_in_place(items: list[int]) -> None:
    """1"""
    for index in range(1, len(items)):
        items[index] += items[index - 1]


def is_palindrome(text: str) -> bool:
    """1"""
    return all(text[index] == text[-1 - index] for index in range(len(text) // 2))


def commonest_letter(text: str) -> str:
    """1"""
    return Counter(text).most_common(1)[0][0]


def count_inversions(items: list[int]) -> int:
    """1"""
    return sum(items[i] > items[j] for j in range(len(items)) for i in range(j))


def is_prime(n: int) -> bool:
    """1"""
    divisor = 2
    while divisor * divisor <= n:
        if n % divisor == 0:
            return False
        divisor += 1
    return True


def ten_smallest(items: list[int]) -> list[int]:
    """1"""
    return heapq.nsmallest(10, items)


def recursive_search(items: list[int], target: int) -> int:
    """log n"""

    def search(low: int, high: int) -> int:
        if low >= high:
            return low
        middle = (low + high) // 2
        return (
            search(middle + 1, high) if items[middle] < target else search(low, middle)
        )

    return search(0, len(items))


def power_of_three(n: int) -> int:
    """log n"""
    if n == 0:
        return 1
    half = power_of_three(n // 2)
    return half * half * (3 if n % 2 else 1) % 1009


def sum_by_halves(items: list[int]) -> int:
    """log n"""

    def total(low: int, high: int) -> int:
        if high - low == 1:
            return items[low]
        middle = (low + high) // 2
        return total(low, middle) + total(middle, high)

    return total(0, len(items))


def has_duplicate(items: list[int]) -> bool:
    """n"""
    return len(set(items)) < len(items)


def positions(items: list[int]) -> dict[int, list[int]]:
    """n"""
    found = defaultdict(list)
    for index, item in enumerate(items):
        found[item].append(index)
    return found


def merge_sort(items: list[int]) -> list[int]:
    """n"""
    if len(items) < 2:
        return items
    middle = len(items) // 2
    return list(heapq.merge(merge_sort(items[:middle]), merge_sort(items[middle:])))


def heap_sort(items: list[int]) -> list[int]:
    """n"""
    heap: list[int] = []
    for item in items:
        heapq.heappush(heap, item)
    return [heapq.heappop(heap) for _ in items]


def reverse_text(text: str) -> str:
    """n"""
    return text[::-1]


def sieve(n: int) -> int:
    """n"""
    is_candidate = [True] * (n + 1)
    for number in range(2, n + 1):
        if is_candidate[number]:
            for multiple in range(number * number, n + 1, number):
                is_candidate[multiple] = False
    return sum(is_candidate[2:])


def naive_fibonacci(n: int) -> int:
    """n"""
    return n if n < 2 else naive_fibonacci(n - 1) + naive_fibonacci(n - 2)


@cache
def ways_to_climb(n: int) -> int:
    """n"""
    return 1 if n < 2 else (ways_to_climb(n - 1) + ways_to_climb(n - 2)) % 1_000_003


def longest_rising_run(items: list[int]) -> int:
    """n"""
    tails: list[int] = []
    for item in items:
        index = bisect.bisect_left(tails, item)
        tails[index : index + 1] = [item]
    return len(tails)


def window_maxima(items: list[int]) -> int:
    """n"""
    window: deque[int] = deque()
    for index, item in enumerate(items):
        while window and items[window[-1]] <= item:
            window.pop()
        window.append(index)
    return len(window)


def edit_distance_by_rows(first: str, second: str) -> int:
    """n"""
    row = list(range(len(second) + 1))
    for i, a in enumerate(first, 1):
        above, row = row, [i]
        for j, b in enumerate(second, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (a != b)))
    return row[-1]


def sparse_table(items: list[int]) -> list[list[int]]:
    """n log n"""
    levels = [items[:]]
    width = 1
    while 2 * width <= len(items):
        below = levels[-1]
        levels.append(
            [min(below[i], below[i + width]) for i in range(len(below) - width)]
        )
        width *= 2
    return levels


def common_subsequence(first: str, second: str) -> int:
    """n^2"""
    table = [[0] * (len(second) + 1) for _ in range(len(first) + 1)]
    for i, a in enumerate(first):
        for j, b in enumerate(second):
            table[i + 1][j + 1] = (
                table[i][j] + 1 if a == b else max(table[i][j + 1], table[i + 1][j])
            )
    return table[-1][-1]


def suffixes(text: str) -> list[str]:
    """n^2"""
    return [text[start:] for start in range(len(text))]


def recursive_sum(items: list[int]) -> int:
    """n^2"""
    return items[0] + recursive_sum(items[1:]) if items else 0


def all_pairs(items: list[int]) -> list[tuple[int, int]]:
    """n^2"""
    return [(a, b) for index, a in enumerate(items) for b in items[:index]]


def transpose(matrix: list[list[int]]) -> list[list[int]]:
    """n^2"""
    return [list(column) for column in zip(*matrix)]


def cube_of_zeros(n: int) -> list[list[list[int]]]:
    """n^3"""
    return [[[0] * n for _ in range(n)] for _ in range(n)]


def binary_strings(n: int) -> list[int]:
    """exponential"""
    codes = [0]
    for bit in range(n):
        codes += [code | 1 << bit for code in codes]
    return codes
