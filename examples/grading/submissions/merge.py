def sort(items: list[int]) -> list[int]:
    if len(items) < 2:
        return items
    middle = len(items) // 2
    left, right = sort(items[:middle]), sort(items[middle:])
    merged = []
    while left and right:
        larger = left if left[-1] > right[-1] else right
        merged.append(larger.pop())
    return left + right + merged[::-1]
