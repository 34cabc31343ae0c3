"""The cost of calls to Python's built-in functions and its standard library."""

from __future__ import annotations

import bisect
import functools
import math
import operator
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from types import BuiltinFunctionType, FunctionType, MethodDescriptorType, ModuleType
from typing import Any

from . import meter
from .fresh_modules import is_of_the_user
from .operators import COLLECTIONS, MAX_SHORT_TEXT, building_cost, power, read, size

# A rule makes a call and charges for it. It takes the site, the function and the call's arguments.
Rule = Callable[..., Any]
Function = Callable[..., Any]

# A function of these modules or types that has no rule takes constant time.
CONSTANT_TIME = {
    *(
        "builtins",
        "collections",
        "functools",
        "itertools",
        "math",
        "operator",
        "queue",
        "random",
    ),
    *(
        "dataclasses",
        "enum",
        "sys",
        "time",
        "typing",
        "list",
        "tuple",
        "dict",
        "set",
        "deque",
    ),
}
BASE_TYPES = {
    "list": (list, bytearray),
    "tuple": (tuple,),
    "str": (str, bytes),
    "dict": (dict,),
    "set": (set, frozenset),
    "deque": (deque,),
    "builtins": (int, float, range, slice),
}
RULES: dict[str, Rule] = {}
# The rule of each function or method that has been called so far.
known_rules: dict[object, Rule | None] = {}


def callee(site: int, function: Any) -> Any:
    """What to call in place of `function`, so that the call is charged to `site`."""
    kind = type(function)
    if kind is BuiltinFunctionType:
        key: object = (
            type(function.__self__),
            function.__module__,
            function.__qualname__,
        )
    elif not callable(function) or is_of_the_user(function):
        return function
    elif kind is MethodDescriptorType:
        return lambda self, *rest, **named: callee(site, function.__get__(self))(
            *rest, **named
        )
    elif kind is functools.partial:
        return functools.partial(
            callee(site, function.func), *function.args, **function.keywords
        )
    else:
        key = (
            kind,
            getattr(function, "__module__", None),
            getattr(function, "__qualname__", None),
        )
    if key not in known_rules:
        known_rules[key] = find_rule(function)
    found = known_rules[key]
    return function if found is None else functools.partial(found, site, function)


def find_rule(function: Any) -> Rule | None:
    """The rule for a function that is not the user's, or `None` if it takes constant time."""
    owner = getattr(function, "__self__", None)
    home = getattr(function, "__module__", None) or type(owner).__module__
    name = getattr(function, "__qualname__", "")
    if isinstance(function, BuiltinFunctionType) and not isinstance(owner, ModuleType):
        name = function.__name__
        owner_type = owner if isinstance(owner, type) else type(owner)
        bases = (
            base for base, types in BASE_TYPES.items() if issubclass(owner_type, types)
        )
        home = next(bases, home)
    home = home.lstrip("_")
    if home == "str" and f"str.{name}" not in RULES:
        return scans_owner
    default = None if home in CONSTANT_TIME or name.endswith("__") else has_unknown_cost
    return RULES.get(f"{home}.{name}", default)


def rule(**names_by_home: str) -> Callable[[Rule], Rule]:
    """Registers a rule. Each keyword is a module or a type, with the names of its functions."""

    def register(new_rule: Rule) -> Rule:
        for home, names in names_by_home.items():
            RULES.update({f"{home}.{name}": new_rule for name in names.split()})
        return new_rule

    return register


def log2(count: float) -> float:
    return math.log2(count + 1)


def priced(site: int, value: Any) -> Any:
    """An argument that is charged for if it is called, as `sum` is in `max(rows, key=sum)`."""
    return callee(site, value) if callable(value) else value


def has_unknown_cost(site: int, function: Function, /, *args: Any, **named: Any) -> Any:
    items = sum(
        map(size, (getattr(function, "__self__", None), *args, *named.values()))
    )
    is_sort = "sort" in getattr(function, "__name__", "")
    meter.charge_unpriced(site, items * log2(items) if is_sort else max(items, 1))
    return function(*args, **named)


@rule(
    builtins="list tuple set frozenset dict",
    collections="deque OrderedDict defaultdict Counter Counter.update Counter.subtract",
    list="extend",
    deque="extend extendleft",
    dict="update fromkeys",
    set="update intersection_update difference_update symmetric_difference_update issuperset",
    array="array",
    copy="copy",
    functools="reduce",
    heapq="heapify",
    math="fsum prod",
    random="Random.shuffle",
    statistics="mean fmean mode stdev variance",
)
def reads_arguments(site: int, function: Function, /, *args: Any, **named: Any) -> Any:
    if function is functools.reduce:
        args = (priced(site, args[0]), *args[1:])
    return function(*[read(site, arg) for arg in args], **named)


@rule(
    builtins="any all filter map",
    itertools="compress dropwhile filterfalse groupby islice starmap",
    heapq="merge",
    set="intersection isdisjoint",
)
def reads_lazily(site: int, function: Function, /, *args: Any, **named: Any) -> Any:
    owner = getattr(function, "__self__", None)
    if (
        isinstance(owner, (set, frozenset))
        and args
        and isinstance(args[0], (set, frozenset))
    ):
        meter.charge(site, min(len(owner), len(args[0])))
        return function(*args)
    args = tuple(
        meter.counted(site, arg)
        if isinstance(arg, Iterable) and not callable(arg)
        else priced(site, arg)
        for arg in args
    )
    return function(*args, **named)


@rule(builtins="min max")
def finds_extreme(site: int, function: Function, /, *args: Any, **named: Any) -> Any:
    if "key" in named:
        named["key"] = priced(site, named["key"])
    if len(args) == 1:
        return function(read(site, args[0]), **named)
    return function(*args, **named)


@rule(builtins="sum")
def adds_up(site: int, function: Function, /, items: Any, start: Any = 0) -> Any:
    if not isinstance(start, COLLECTIONS):
        return function(read(site, items), start)
    # Each addition of a list copies the total so far.
    for item in items:
        start = start + item
        meter.charge(site, len(start) + 1)
    return start


@rule(
    builtins="zip",
    itertools="combinations combinations_with_replacement permutations product",
)
def yields_tuples(
    site: int, function: Function, /, *args: Any, **named: Any
) -> Iterator[Any]:
    def charged(tuples: Iterable[Any]) -> Iterator[Any]:
        for item in tuples:
            meter.charge(site, len(item))
            yield item

    return charged(function(*args, **named))


@rule(builtins="sorted", statistics="median median_low median_high")
def returns_sorted(site: int, function: Function, items: Any, /, **named: Any) -> Any:
    items = list(read(site, items))
    return charge_sorting(site, functools.partial(function, items), items, named)


@rule(list="sort")
def sorts_in_place(site: int, function: Any, /, **named: Any) -> Any:
    return charge_sorting(site, function, function.__self__, named)


def charge_sorting(
    site: int, sort: Function, items: list[Any], named: dict[str, Any]
) -> Any:
    """Sorts, and charges for merging the runs that are in order already, as Python's sort does."""
    key = priced(site, named.get("key"))
    keys = items.copy()
    if key is not None:
        keys.clear()

        def remembered_key(item: Any) -> Any:
            keys.append(key(item))
            return keys[-1]

        named["key"] = remembered_key
    result = sort(**named)
    # A class of the user's may count its comparisons, so it is taken to be in random order.
    descents = len(keys) // 2
    if keys and isinstance(keys[0], (int, float, str, tuple, list)):
        descents = sum(map(bool, map(operator.lt, keys[1:], keys)))
    runs = max(min(descents, len(keys) - 1 - descents), 0)
    meter.charge(site, len(keys) * (1 + log2(runs)))
    return result


@rule(heapq="nlargest nsmallest")
def selects(
    site: int, function: Function, count: int, items: Any, /, *rest: Any, **named: Any
) -> Any:
    items = list(read(site, items))
    meter.charge(site, len(items) * log2(max(0, min(count, len(items)))))
    return function(count, items, *rest, **named)


@rule(collections="Counter.most_common")
def ranks_counts(site: int, function: Any, /, *args: Any, **named: Any) -> Any:
    result = function(*args, **named)
    meter.charge(site, len(function.__self__) * (1 + log2(len(result))))
    return result


@rule(
    heapq="heappush heappop heappushpop heapreplace", bisect="bisect_left bisect_right"
)
def halves_argument(site: int, function: Function, /, *args: Any, **named: Any) -> Any:
    meter.charge(site, log2(size(args[0])) if args else 0)
    return function(*args, **named)


@rule(queue="Queue.put Queue.get Queue.put_nowait Queue.get_nowait")
def uses_queue(site: int, function: Any, /, *args: Any, **named: Any) -> Any:
    if type(function.__self__).__name__ == "PriorityQueue":
        meter.charge(site, log2(function.__self__.qsize()))
    return function(*args, **named)


@rule(bisect="insort_left insort_right")
def inserts_in_order(
    site: int, function: Function, items: Any, /, *args: Any, **named: Any
) -> Any:
    index = len(items) // 2 if named else bisect.bisect_right(items, *args)
    meter.charge(site, log2(len(items)) + len(items) - index)
    return function(items, *args, **named)


@rule(list="insert pop", deque="insert")
def moves_later_items(site: int, function: Any, /, *args: Any) -> Any:
    if args:
        meter.charge(site, len(range(len(function.__self__))[args[0] :]))
    return function(*args)


@rule(deque="rotate")
def rotates(site: int, function: Any, places: int = 1, /) -> Any:
    count = max(len(function.__self__), 1)
    meter.charge(site, min(places % count, -places % count))
    return function(places)


@rule(
    list="clear copy count remove reverse",
    tuple="count",
    deque="clear copy count remove reverse",
    dict="clear copy",
    set="clear copy difference issubset",
    collections="Counter.copy Counter.total",
)
def scans_owner(site: int, function: Any, /, *args: Any, **named: Any) -> Any:
    owner = function.__self__
    meter.charge(site, size(owner) if size(owner) > 1 else 0)
    return function(*args, **named)


@rule(list="index", tuple="index", deque="index", str="find index rfind rindex")
def searches_owner(site: int, function: Any, item: Any, /, *bounds: Any) -> Any:
    searched = range(len(function.__self__))[slice(*(*bounds, None, None)[:2])]
    cost = len(searched)
    try:
        index = function(item, *bounds)
        if index >= 0:
            is_backwards = function.__name__.startswith("r")
            cost = (
                searched.stop - index
                if is_backwards
                else index - searched.start + size(item)
            )
        return index
    finally:
        meter.charge(site, cost)


@rule(str="startswith endswith")
def compares_affix(site: int, function: Function, affix: Any, /, *bounds: Any) -> Any:
    result = function(affix, *bounds)
    meter.charge(site, size(affix) if result else 0)
    return result


@rule(str="join")
def joins(site: int, function: Function, parts: Any, /) -> Any:
    parts = list(read(site, parts))
    result = function(parts)
    if (
        len(result) > MAX_SHORT_TEXT
        and max(map(len, parts), default=0) > MAX_SHORT_TEXT
    ):
        meter.charge(site, len(result))
    return result


@rule(
    builtins="bytes bytearray format",
    str="format center ljust rjust zfill maketrans",
    set="union symmetric_difference",
    random="Random.sample Random.choices",
)
def builds_result(site: int, function: Function, /, *args: Any, **named: Any) -> Any:
    result = function(*args, **named)
    meter.charge(site, building_cost(result))
    return result


@rule(builtins="print str repr hash int", copy="deepcopy", json="dumps")
def reads_deeply(site: int, function: Function, /, *args: Any, **named: Any) -> Any:
    waiting = list(args)
    seen = set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            meter.charge(site, 0 if function in (str, hash) else building_cost(value))
        elif isinstance(value, COLLECTIONS) and id(value) not in seen:
            seen.add(id(value))
            meter.charge(site, len(value))
            meter.spend(len(value))
            waiting.extend(value.values() if isinstance(value, dict) else value)
        elif isinstance(function, FunctionType) and is_of_the_user(type(value)):
            # Only a deep copy looks inside the user's own objects.
            waiting.append(getattr(value, "__dict__", None))
    return function(*args, **named)


@rule(time="sleep")
def sleeps(site: int, function: Function, seconds: float, /) -> Any:
    """Waiting costs a step for each microsecond, since a sleep often stands in for work."""
    meter.charge(site, seconds * 1e6)
    return function(seconds)


@rule(math="factorial comb perm", builtins="pow")
def multiplies(site: int, function: Function, /, *args: Any, **named: Any) -> Any:
    if function is not pow:
        meter.charge(
            site,
            min(args[-1], args[0] - args[-1]) if function is math.comb else args[-1],
        )
    elif len(args) == 2:
        return power(site, operator.pow, *args)
    elif len(args) == 3:
        meter.charge(site, log2(abs(args[1])))
    result = function(*args, **named)
    if isinstance(result, int) and result.bit_length() > 64:
        meter.charge_big_integer(result.bit_length())
    return result
