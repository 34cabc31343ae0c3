import functools
import importlib
import importlib.util
import sys
import threading

import ludometer
import pytest

SORTS = """
    def quick_sort(items):
        if len(items) < 2:
            return items
        pivot, *rest = items
        low = [x for x in rest if x < pivot]
        high = [x for x in rest if x >= pivot]
        return quick_sort(low) + [pivot] + quick_sort(high)

    memo = {}

    def ways(n):
        if n < 2:
            return 1
        if n not in memo:
            memo[n] = (ways(n - 1) + ways(n - 2)) % 1000
        return memo[n]

    class Solution:
        def total(self, nums: list[int]) -> int:
            return sum(nums)
"""


@pytest.fixture
def sorts(write):
    write("sorts.py", SORTS)
    return importlib.import_module("sorts")


def time_of(function, args="ints(n, random)", **options):
    return ludometer.growth(function, args, max_n=512, **options).time.best


def test_a_function_in_a_file_gives_what_the_command_does(sorts, folder):
    result = ludometer.growth(sorts.quick_sort, time="O(n log n)", space="O(n^2)")
    assert result.target == "sorts.py:quick_sort"
    assert (result.time.best, result.time.verdict) == ("n^2", "refuted")
    assert result.space.verdict == "supported"
    assert result.cases["random"].time.best == "n log n"
    assert result.hotspots[0].file == "sorts.py"
    assert result.hotspots[0].line in (6, 7, 8)
    assert "n²" in str(result)
    assert [path.name for path in folder.iterdir()] == ["sorts.py"]


def test_a_cache_that_has_filled_up_does_not_hide_the_work(sorts):
    sorts.ways(600)
    assert time_of(sorts.ways, "n") == "n"

    @functools.cache
    def steps(n):
        return 0 if n == 0 else steps(n - 1) + 1

    steps(300)
    assert time_of(steps, "n") == "n"


def test_closures_methods_partials_and_built_ins_are_counted(sorts):
    def pairs(items, power=2):
        return sum(items.count(item) for item in items) if power == 2 else max(items)

    def calls_another(items):
        return pairs(items)

    assert time_of(calls_another) == "n^2"
    assert time_of(functools.partial(pairs, power=1)) == "n"
    assert time_of(sorts.Solution.total) == "n"
    assert time_of(sorts.Solution().total) == "n"
    assert time_of(lambda items: sorts.quick_sort(items), "ints(n, sorted)") == "n^2"
    assert time_of(sorted) == "n log n"


def test_lambdas_on_one_line_are_told_apart():
    both = [lambda a: [a.count(x) for x in a], lambda a: [a[0] + x for x in a]]
    results = ludometer.growth(both, "ints(n, random)", max_n=512)
    assert [result.time.best for result in results] == ["n^2", "n"]


def test_a_set_up_shares_its_classes_with_the_function():
    class Node:
        def __init__(self, rest):
            self.rest = rest

    def chain(n):
        return functools.reduce(lambda rest, _: Node(rest), range(n), None)

    def length(node):
        count = 0
        while isinstance(node, Node):
            node, count = node.rest, count + 1
        return count

    assert time_of(length, None, setup=chain) == "n"


def test_a_module_that_was_loaded_from_a_path_works(write):
    path = write("handed in/first try.py", SORTS)
    spec = importlib.util.spec_from_file_location("submission", path)
    module = sys.modules["submission"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    assert time_of(module.quick_sort, "ints(n, sorted)") == "n^2"
    assert time_of(lambda a: module.quick_sort(a), "ints(n, sorted)") == "n^2"


def test_a_script_is_not_run_again(write, python, folder):
    script = """
        import ludometer

        with open("log.txt", "a") as log:
            log.write("ran\\n")

        def is_balanced(text: str):
            depth = 0
            for letter in text:
                if letter not in "()":
                    return False
                depth += 1 if letter == "(" else -1
            return depth == 0

        result = ludometer.growth(is_balanced)
        print(result.target, result.time.best, result.hotspots[0].file)
    """
    assert python(write("script.py", script)) == "is_balanced n script.py\n"
    assert (folder / "log.txt").read_text() == "ran\n"


def test_one_function_that_fails_does_not_stop_the_rest():
    broken, working = ludometer.growth([lambda a: 1 / 0, lambda a: sum(a)], max_n=256)
    assert "ZeroDivisionError" in broken.error
    assert (working.error, working.time.best) == (None, "n")


def test_a_refuted_claim_shows_the_class_the_table_and_the_line(sorts):
    with pytest.raises(ludometer.Refuted) as failure:
        ludometer.assert_growth(sorts.quick_sort, time="O(n log n)")
    message = str(failure.value)
    assert message.startswith("refuted: time O(n log n); measured n^2")
    assert "reversed" in message
    assert "for x in rest if x" in message
    assert isinstance(failure.value, AssertionError)


def test_an_undecided_claim_is_not_called_refuted(sorts):
    with pytest.raises(ludometer.Inconclusive, match="^could not decide: time"):
        ludometer.assert_growth(sorts.Solution.total, time="Theta(n^2)")
    result = ludometer.assert_growth(sorts.Solution.total, time="O(n)")
    assert result.time.verdict == "supported"


def test_an_error_has_the_users_own_traceback():
    def last(items):
        return items[len(items)]

    with pytest.raises(ludometer.CodeError) as failure:
        ludometer.growth(last)
    assert "return items[len(items)]" in str(failure.value)
    assert "test_growth.py" in str(failure.value)
    with pytest.raises(AssertionError, match="IndexError"):
        ludometer.assert_growth(last, time="O(1)")


def test_bad_input_is_named(sorts):
    namespace = {}
    exec("def hidden(items): return sum(items)", namespace)  # noqa: S102
    lock = threading.Lock()
    for function, options, message in [
        (sorts.quick_sort, {"time": "O(n"}, "O\\(n"),
        (sorts.quick_sort, {"args": "intz(n)"}, "intz"),
        (sorts.quick_sort, {"args": lambda n: [n]}, "setup"),
        (sorts.quick_sort, {"budget": 0}, "budget"),
        ([1, 2], {}, "expected a function"),
        (namespace["hidden"], {}, "no source for hidden"),
        (lambda items: lock, {}, "cannot be copied"),
    ]:
        with pytest.raises(ludometer.InputError, match=message):
            ludometer.growth(function, **options)
    with pytest.raises(ludometer.InputError, match="give a claim"):
        ludometer.assert_growth(sorts.quick_sort)


def test_out_keeps_a_run_folder_whose_config_repeats_it(python):
    result = ludometer.growth(lambda a: sum(a), case="random", time="O(n)", out="kept")
    [config] = result.folder.glob("*.toml")
    python("-m", "ludometer", "run", config, "--out", "again", "--check")
    assert ludometer.load(f"again/{config.stem}").passed
