import heapq


def sort(items: list[int]) -> list[int]:
    heapq.heapify(items)
    return [heapq.heappop(items) for _ in range(len(items))]
