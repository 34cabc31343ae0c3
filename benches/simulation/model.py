"""A simulation whose cost is set by `steps`, and the plain ways to run it that ludometer is compared with."""

import random
import sys


def walk(steps: int) -> dict[str, float]:
    position = 0
    for _ in range(steps):
        position += 1 if random.random() < 0.5 else -1
    return {"position": position, "ahead": position > 0}


def seeded_walk(seed: int, steps: int) -> dict[str, float]:
    random.seed(seed)
    return walk(steps)


def loop(trials: int, steps: int) -> list[dict[str, float]]:
    results = []
    for seed in range(trials):
        random.seed(seed)
        results.append(walk(steps))
    return results


def pool(trials: int, steps: int) -> list[dict[str, float]]:
    import multiprocessing

    with multiprocessing.Pool(2) as workers:
        return workers.starmap(seeded_walk, [(seed, steps) for seed in range(trials)])


def steps_in(microseconds: int) -> int:
    """The number of steps that this machine walks in the given time."""
    import timeit

    seconds = min(timeit.repeat(lambda: walk(1000), number=20, repeat=20)) / 20_000
    return round(microseconds * 1e-6 / seconds)


if __name__ == "__main__":
    way, *numbers = sys.argv[1:]
    if way == "steps":
        print(steps_in(int(numbers[0])))
    else:
        results = {"loop": loop, "pool": pool}[way](*map(int, numbers))
        print(sum(result["position"] for result in results) / len(results))
