"""Sort n random numbers, and report the comparisons made and the time taken.

Usage: sort.py insertion|merge N SEED
"""

import json
import random
import sys
import time


def insertion_sort(items: list[float]) -> int:
    """Sort in place, and return the number of comparisons."""
    comparisons = 0
    for end, item in enumerate(items):
        place = end
        while place > 0:
            comparisons += 1
            if items[place - 1] <= item:
                break
            items[place] = items[place - 1]
            place -= 1
        items[place] = item
    return comparisons


def merge_sort(items: list[float]) -> int:
    """Sort in place, and return the number of comparisons."""
    if len(items) <= 1:
        return 0
    middle = len(items) // 2
    left, right = items[:middle], items[middle:]
    comparisons = merge_sort(left) + merge_sort(right)
    from_left = from_right = 0
    while from_left < len(left) and from_right < len(right):
        comparisons += 1
        if left[from_left] <= right[from_right]:
            items[from_left + from_right] = left[from_left]
            from_left += 1
        else:
            items[from_left + from_right] = right[from_right]
            from_right += 1
    items[from_left + from_right :] = left[from_left:] + right[from_right:]
    return comparisons


SORTS = {"insertion": insertion_sort, "merge": merge_sort}


def main() -> None:
    """Run one trial. The last line printed is a JSON object of its metrics."""
    sort, n, seed = SORTS[sys.argv[1]], int(sys.argv[2]), int(sys.argv[3])
    generator = random.Random(seed)
    items = [generator.random() for _ in range(n)]
    expected = sorted(items)

    start = time.perf_counter()
    comparisons = sort(items)
    seconds = time.perf_counter() - start

    if items != expected:
        sys.exit("the result is not sorted")
    # A reported "time" replaces the wall time, which would include Python's start-up.
    print(json.dumps({"comparisons": comparisons, "time": seconds}))


if __name__ == "__main__":
    main()
