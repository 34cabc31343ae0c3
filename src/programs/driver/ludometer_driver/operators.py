"""The cost of operators on collections, such as `in`, `+`, `==` and slices."""

from __future__ import annotations

import itertools
import operator
import sys
from array import array
from collections import deque
from collections.abc import Callable, Iterator, ValuesView
from typing import Any

from . import meter
from .fresh_modules import is_of_the_user

SEQUENCES = (list, tuple, str, bytes, bytearray, deque, array)
HASHED: tuple[type[Any], ...] = (
    set,
    frozenset,
    dict,
    type({}.keys()),
    type({}.items()),
)
COLLECTIONS: tuple[type[Any], ...] = (*SEQUENCES, *HASHED, range, ValuesView)
SCALARS = {int, float, bool, complex, type(None)}
COMPARISONS = {
    operator.eq,
    operator.ne,
    operator.lt,
    operator.le,
    operator.gt,
    operator.ge,
}
MAX_WORD = 1 << 64
# Building a string this short costs one step, so that a number's digits do not pass for a log factor.
MAX_SHORT_TEXT = 24

Operation = Callable[[Any, Any], Any]


def size(value: Any) -> int:
    """The number of items in a collection or in a library's array, and 0 for anything else."""
    if isinstance(value, COLLECTIONS):
        return len(value)
    if is_of_the_user(type(value)) or isinstance(value, type):
        return 0
    items = getattr(value, "size", None)
    if isinstance(items, int):
        return items
    return len(value) if hasattr(value, "__len__") else 0


def building_cost(value: Any) -> int:
    """The cost of building `value` from its parts."""
    if isinstance(value, str) and len(value) <= MAX_SHORT_TEXT:
        return 0
    return size(value)


def built(site: int, value: Any) -> Any:
    """Charges for a formatted string, and returns it."""
    meter.charge(site, building_cost(value))
    return value


def read(site: int, items: Any) -> Any:
    """Charges for going through all of `items`, and returns what to use in their place."""
    if isinstance(items, Iterator):
        return meter.counted(site, items)
    meter.charge(site, size(items))
    return items


def arithmetic(site: int, operation: Operation, left: Any, right: Any) -> Any:
    """Applies a binary operator or a comparison, and charges for it."""
    if type(left) in SCALARS and type(right) in SCALARS:
        result = operation(left, right)
        if type(result) is int and not -MAX_WORD < result < MAX_WORD:
            meter.charge_big_integer(result.bit_length())
        return result
    if not isinstance(left, COLLECTIONS) and not isinstance(right, COLLECTIONS):
        meter.charge_unpriced(site, size(left) + size(right))
    elif operation in COMPARISONS:
        meter.charge(site, comparison_cost(operation, left, right))
    elif operation is operator.mod:
        return built(site, left % right)
    elif operation is operator.iadd and isinstance(
        left, (list, deque, bytearray, array)
    ):
        right = read(site, right)
    else:
        meter.charge(site, combining_cost(operation, left, right))
    return operation(left, right)


def power(site: int, operation: Operation, left: Any, right: Any) -> Any:
    """Applies `**` or `<<`, unless the result would be too large to compute."""
    if type(left) is int and type(right) is int and abs(left) > 0:
        is_shift = operation in (operator.lshift, operator.ilshift)
        bits = right if is_shift else right * (abs(left).bit_length() - 1)
        if bits > MAX_WORD.bit_length():
            meter.charge_big_integer(min(bits, MAX_WORD))
    return arithmetic(site, operation, left, right)


def combining_cost(operation: Operation, left: Any, right: Any) -> int:
    """The cost of an operator that makes a collection. It is known before any memory is taken."""
    if operation in (operator.mul, operator.imul):
        items, times = (right, left) if isinstance(left, int) else (left, right)
        return size(items) * max(times, 0) if isinstance(times, int) else size(items)
    if isinstance(left, (set, frozenset)):
        if operation in (operator.and_, operator.iand):
            return min(size(left), size(right))
        if operation is operator.sub:
            return size(left)
    if isinstance(left, (set, dict)) and operation in (
        operator.ior,
        operator.isub,
        operator.ixor,
    ):
        return size(right)
    total = size(left) + size(right)
    return 0 if isinstance(left, str) and total <= MAX_SHORT_TEXT else total


def comparison_cost(operation: Operation, left: Any, right: Any) -> int:
    """The number of items that a comparison looks at before it knows the answer."""
    shorter = min(size(left), size(right))
    is_equality = operation in (operator.eq, operator.ne)
    if shorter <= 1 or (is_equality and size(left) != size(right)):
        return 0
    if not isinstance(left, SEQUENCES) or not isinstance(right, SEQUENCES):
        return shorter
    differences = itertools.compress(
        itertools.count(), map(operator.is_not, left, right)
    )
    index = next(differences, shorter)
    if index < shorter and is_of_the_user(type(left[index])):
        # The user's own comparison counts its steps, and must not be called more often than it would be.
        return index
    try:
        while index < shorter and left[index] == right[index]:
            index += 1
    except ValueError:
        # The items are arrays, which have no truth value.
        pass
    if not isinstance(left, str) and index > 0:
        return index * max(1, size(left[0]) if isinstance(left[0], list) else 1)
    return index


def append(site: int, operation: Operation, left: Any, right: Any) -> Any:
    """Applies `+` in `name += right`. Python extends a string in place if nothing else refers to it."""
    if (
        type(left) is str
        and type(right) is str
        and sys.getrefcount(left) <= SOLE_REFERENCES
    ):
        meter.charge(site, building_cost(right))
        return left + right
    return arithmetic(site, operation, left, right)


def sole_references() -> int:
    """What `append` counts as the references to a string that only one variable holds."""

    def references(text: str) -> int:
        return sys.getrefcount(text)

    text = str(sys.version_info)
    return references(text)


SOLE_REFERENCES = sole_references()


def contains(site: int, item: Any, items: Any) -> bool:
    """Evaluates `item in items`, and charges for the search."""
    if isinstance(items, (*HASHED, range)):
        if type(item) is tuple and len(item) > MAX_SHORT_TEXT:
            meter.charge(site, len(item))
    elif isinstance(items, SEQUENCES) and not is_of_the_user(type(items).__contains__):
        try:
            meter.charge(site, items.index(item))
            return True
        except ValueError:
            meter.charge(site, len(items))
            return False
    elif isinstance(items, (Iterator, ValuesView)):
        return item in meter.counted(site, items)
    else:
        meter.charge_unpriced(site, size(items))
    return item in items


def get_item(site: int, items: Any, key: Any) -> Any:
    """Evaluates `items[key]`, which copies a slice, and walks along a deque."""
    result = items[key]
    if isinstance(key, slice) and isinstance(items, SEQUENCES):
        meter.charge(site, 0 if result is items else len(result))
    elif isinstance(items, deque):
        index = key % len(items)
        meter.charge(site, min(index, len(items) - 1 - index))
    return result


def delete_item(site: int, items: Any, key: Any) -> None:
    """Runs `del items[key]`, which moves all the items after it."""
    if isinstance(items, SEQUENCES) and items:
        start = (
            key.indices(len(items))[0] if isinstance(key, slice) else key % len(items)
        )
        moved = len(items) - start
        meter.charge(site, min(start, moved) if isinstance(items, deque) else moved)
    del items[key]


def set_slice(site: int, value: Any, items: Any, key: slice) -> None:
    """Runs `items[key] = value`, which moves all the items after it if the length changes."""
    before = size(items)
    items[key] = read(site, value)
    if size(items) != before:
        meter.charge(site, before - key.indices(before)[0])
