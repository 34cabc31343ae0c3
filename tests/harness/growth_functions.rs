//! `growth` on Python functions. Steps are exact, so the classes here never depend on the machine.

use serde_json::Value;

use crate::common::{Lab, Ran, require_tools};

pub const SORTS: &str = "
def quick_sort(items):
    if len(items) <= 1:
        return items
    print('sorting', len(items))
    low, high = [], []
    for index in range(1, len(items)):
        (low if items[index] < items[0] else high).append(items[index])
    return quick_sort(low) + [items[0]] + quick_sort(high)

def insertion_sort(items):
    for i in range(1, len(items)):
        key = items[i]
        while i > 0 and items[i - 1] > key:
            items[i] = items[i - 1]
            i -= 1
        items[i] = key
";

pub fn growth(lab: &Lab, line: &str) -> Ran {
    let words = shlex::split(&format!("growth {line}")).unwrap();
    lab.ludometer(&words.iter().map(String::as_str).collect::<Vec<_>>())
}

/// The best class and the verdict of one resource, such as `n^2, refuted`.
pub fn outcome(resource: &Value) -> String {
    let field = |name| resource[name].as_str().unwrap_or("-");
    format!("{}, {}", field("best"), field("verdict"))
}

pub fn lab_with(file: &str, source: &str) -> Lab {
    let lab = Lab::new();
    lab.write(file, source);
    lab
}

/// Measures every function of `source` that `expected` names, and checks its class of `resource`.
fn assert_classes(source: &str, flags: &str, resource: &str, expected: &[(&str, &str)]) {
    let lab = lab_with("code.py", source);
    let targets: Vec<String> = expected
        .iter()
        .map(|(name, _)| format!("code.py:{name}"))
        .collect();
    let json = growth(&lab, &format!("{} --json {flags}", targets.join(" ")))
        .exits(0)
        .json();
    let classes = json
        .as_array()
        .unwrap()
        .iter()
        .map(|function| function[resource]["best"].as_str().unwrap_or("-"));
    let found: Vec<(&str, &str)> = expected
        .iter()
        .map(|(name, _)| *name)
        .zip(classes)
        .collect();
    assert_eq!(found, expected);
}

#[test]
fn a_claim_is_judged_on_the_worst_case_and_its_config_repeats_the_run() {
    require_tools!("python3");
    let lab = lab_with("sorts.py", SORTS);
    let json = growth(
        &lab,
        "sorts.py:insertion_sort --time 'O(n log n)' --space 'Theta(1)' --check --json",
    )
    .exits(3)
    .json();
    assert_eq!(json["target"], "sorts.py:insertion_sort");
    assert_eq!(outcome(&json["time"]), "n^2, refuted");
    assert_eq!(outcome(&json["space"]), "1, supported");
    assert_eq!(outcome(&json["cases"]["sorted"]["time"]), "n, supported");
    assert_eq!(outcome(&json["cases"]["random"]["time"]), "n^2, refuted");
    // Reversed input makes n(n - 1)/2 turns of three steps each.
    assert!(
        json["time"]["formula"]
            .as_str()
            .unwrap()
            .starts_with("1.5*n^2")
    );
    let first = &json["hotspots"][0];
    assert!((14..=16).contains(&first["line"].as_u64().unwrap()) && first["best"] == "n^2");

    let folder = "results/growth-sorts-insertion-sort";
    assert!(
        lab.read(&format!("{folder}/report.html"))
            .contains("key = items[i]")
    );
    let summary = lab.read(&format!("{folder}/summary.csv"));
    let config = format!("{folder}/growth-sorts-insertion-sort.toml");
    lab.ludometer(&["run", &config, "--out", "again", "--check"])
        .exits(3);
    assert_eq!(
        lab.read("again/growth-sorts-insertion-sort/summary.csv"),
        summary
    );
    lab.ludometer(&["run", &config]).exits(0).ran(0);
    assert!(!lab.path("__pycache__").exists());
}

#[test]
fn only_a_fixed_case_can_refute_a_lower_bound() {
    require_tools!("python3");
    let lab = lab_with("sorts.py", SORTS);
    let time = |flags| {
        outcome(
            &growth(
                &lab,
                &format!("sorts.py:quick_sort --json --to 256 {flags}"),
            )
            .exits(0)
            .json()["time"],
        )
    };
    assert_eq!(time("--time 'Theta(n^2)'"), "n^2, supported");
    assert_eq!(time("--time 'Theta(n^3)'"), "n^2, inconclusive");
    assert_eq!(time("--time 'Theta(n^3)' --case Sorted"), "n^2, refuted");
}

#[test]
fn the_work_of_built_ins_is_counted() {
    require_tools!("python3");
    let source = "
from collections import deque
import helper
def in_list(a): return [x for x in a if -x in a]
def in_set(a):
    s = set(a)
    return [x for x in a if -x in s]
def pop_front(a):
    while a: a.pop(0)
def pop_back(a):
    while a: a.pop()
def pop_left(a):
    q = deque(a)
    while q: q.popleft()
def insert_front(a):
    b = []
    for x in a: b.insert(0, x)
def delete_front(a):
    while a: del a[0]
def concatenate(a):
    b = []
    for x in a: b = b + [x]
def extend(a):
    b = []
    for x in a: b += [x]
def build_text(a):
    s = ''
    for x in a: s += str(x)
def unpack(a):
    while a: _, *a = a
def compare(a):
    b = a[:]
    return sum(a == b for _ in a)
def lazy(a): return [max(map(abs, a)) for _ in a]
def flatten(a): return sum(([x] for x in a), [])
def built_in_sort(a): return sorted(a, key=lambda x: -x)
def generator(a):
    for x in a: yield from a
def other_module(a): return helper.pairs(a)
";
    let lab = lab_with("code.py", source);
    lab.write(
        "helper.py",
        "def pairs(a): return [(x, y) for x in a for y in a]",
    );
    let linear = "in_set pop_back pop_left extend build_text";
    let quadratic = "in_list pop_front insert_front delete_front concatenate unpack compare lazy flatten generator other_module";
    for (names, class) in [
        (linear, "n"),
        (quadratic, "n^2"),
        ("built_in_sort", "n log n"),
    ] {
        let targets: Vec<String> = names
            .split(' ')
            .map(|name| format!("code.py:{name}"))
            .collect();
        let line = format!(
            "{} --case random --to 256 --time 'Theta({class})' --check",
            targets.join(" ")
        );
        growth(&lab, &line).exits(0);
    }
}

#[test]
fn counting_steps_does_not_change_what_code_does() {
    require_tools!("python3");
    let source = r#"
from __future__ import annotations
import dataclasses, heapq, itertools, sys
calls = []
def once(value):
    calls.append(value)
    return value
class Key:
    def __init__(self, value): self.value = value
    def __eq__(self, other): return once(self.value) == other.value
    def __lt__(self, other): return once(self.value) < other.value
class Base:
    def total(self, items): return sum(items)
@dataclasses.dataclass
class Box(Base):
    __hidden: int = 0
    def total(self, items):
        """Adds up."""
        self.__hidden += super().total(items)
        return self.__hidden
def check(n):
    calls.clear()
    grid = [[0] * 3 for _ in range(3)]
    once(grid)[once(1)][1:] += [n]
    assert grid[1] == [0, 0, 0, n] and len(calls) == 2
    items = list(range(n))
    items[1:3] = (x for x in "ab")
    del items[0], items[-1]
    assert items[:2] == ["a", "b"] and "c" not in items and 0 < 1 < n
    assert Box().total(iter([1, 2])) == 3 and Box.total.__doc__ == "Adds up."
    assert f"{n:>{2 + 3}}{'x'!r}" == str(n).rjust(5) + "'x'" and "%d" % n == str(n)
    assert sorted("bca", key=str.upper, reverse=True) == ["c", "b", "a"]
    assert max([], default=7) == 7 and {**{1: 2}, 3: 4} == dict(zip([1, 3], [2, 4]))
    assert heapq.nsmallest(2, iter([3, 1, 2])) == [1, 2] and "abcb".rfind("b", 0, 3) == 1
    assert list(itertools.islice(itertools.count(), 1, 3)) == [1, 2] and sum([[1], [2]], []) == [1, 2]
    assert Key(1) not in [Key(2), Key(3)] and sorted([Key(1), Key(2)]) and len(calls) == 2 + 2 + 1
    print("é", file=sys.stdout, flush=True); sys.stdout.buffer.write(b"x")
    assert isinstance(n, int) and type(n)("5") == 5 and pow(2, 10, 7) == 2 and (y := n) == y
"#;
    let lab = lab_with("code.py", source);
    let json = growth(&lab, "code.py:check --json --case plain --to 64")
        .exits(0)
        .json();
    assert_eq!(json["notes"], serde_json::json!([]));
}

#[test]
fn no_cache_outlasts_a_call_and_primes_are_tried() {
    require_tools!("python3");
    let source = "
from functools import lru_cache
@lru_cache(None)
def cached(n): return n if n < 2 else (cached(n - 1) + cached(n - 2)) % 97
def default_memo(n, memo={}):
    if n not in memo: memo[n] = n if n < 2 else (default_memo(n - 1) + default_memo(n - 2)) % 97
    return memo[n]
def naive(n): return n if n < 2 else naive(n - 1) + naive(n - 2)
def is_prime(n): return all(n % d for d in range(2, int(n ** 0.5) + 1))
";
    let expected = [
        ("cached", "n"),
        ("default_memo", "n"),
        ("naive", "exponential"),
        ("is_prime", "sqrt n"),
    ];
    assert_classes(source, "", "time", &expected);
}

#[test]
fn a_true_claim_about_a_function_of_one_number_is_not_refuted() {
    require_tools!("python3");
    let source = "
def bits(n):
    count = 0
    for place in range(32):
        if n >> place & 1:
            count += 1
def erratic(n): return n % 8 == 7 or sum(1 for _ in range(int(n ** 0.5)))
def queens(n, placed=()):
    free = [c for c in range(n) if all(c != d and abs(c - d) != len(placed) - i for i, d in enumerate(placed))]
    return len(placed) == n or sum(queens(n, placed + (c,)) for c in free)
def only_odd(n): return n % 2 and (n < 3 or only_odd(n - 2) + only_odd(n - 2) + only_odd(n - 2))
";
    let lab = lab_with("code.py", source);
    let verdict = |line| {
        growth(&lab, &format!("code.py:{line} --json"))
            .exits(0)
            .json()["time"]["verdict"]
            .clone()
    };
    assert_ne!(verdict("bits --time 'O(1)'"), "refuted");
    assert_ne!(verdict("erratic --time 'O(sqrt n)'"), "refuted");
    assert_eq!(verdict("queens --time 'O(n! * n^2)'"), "supported");
    assert_eq!(verdict("only_odd --time 'O(n)'"), "refuted");
}

#[test]
fn space_is_the_calls_own_peak_with_its_recursion() {
    require_tools!("python3");
    let source = "
def in_place(a):
    for i in range(1, len(a)): a[i] += a[i - 1]
def copy(a): return len(set(a))
def descend(a, i=0): return 0 if i == len(a) else descend(a, i + 1)
def halve(a, size=None):
    size = len(a) if size is None else size
    return 0 if size < 2 else halve(a, size // 2)
def table(a): return len([[0] * len(a) for _ in a])
";
    let expected = [
        ("in_place", "1"),
        ("copy", "n"),
        ("descend", "n"),
        ("halve", "log n"),
        ("table", "n^2"),
    ];
    assert_classes(source, "--case random", "space", &expected);
}

#[test]
fn a_pasted_solution_needs_no_imports_and_its_arguments_follow_from_its_types() {
    require_tools!("python3");
    let source = "
class Solution:
    def twoSum(self, nums: List[int], target: int) -> Optional[List[int]]:
        seen = defaultdict(int)
        for index, number in enumerate(nums):
            if target - number in seen: return [seen[target - number], index]
            seen[number] = index
    def isValid(self, s: str) -> bool:
        depth = 0
        for letter in s:
            if letter != '(' and letter != ')': return False
            depth += 1 if letter == '(' else -1
        return depth == 0
    def countOdds(self, low: int, high: int) -> int:
        return sum(number % 2 for number in range(low, high + 1))
    @staticmethod
    def sum_of_grid(grid: List[List[int]]) -> int: return sum(map(sum, grid))
";
    assert_classes(
        source,
        "",
        "time",
        &[
            ("twoSum", "n"),
            ("Solution.isValid", "n"),
            ("countOdds", "n"),
            ("sum_of_grid", "n^2"),
        ],
    );
}

#[test]
fn inferred_text_is_made_hard_for_a_search() {
    require_tools!("python3");
    let source = "
def untimed(function):
    def wrapper(*args): return function(*args)
    return wrapper
@untimed
def find(text: str, pattern: str):
    return any(all(text[i + j] == c for j, c in enumerate(pattern)) for i in range(len(text) - len(pattern) + 1))
def cancel(s: str):
    while '()' in s: s = s.replace('()', '')
";
    let lab = lab_with("code.py", source);
    let verdict = |line| {
        growth(&lab, &format!("code.py:{line} --json"))
            .exits(0)
            .json()["time"]["verdict"]
            .clone()
    };
    assert_eq!(verdict("find --time 'O(n + m)'"), "refuted");
    assert_eq!(verdict("find --time 'O(n)'"), "refuted");
    assert_ne!(verdict("cancel --time 'O(n)'"), "supported");
}

#[test]
fn a_claim_may_have_several_sizes() {
    require_tools!("python3");
    let source = "
def common(a: str, b: str): return sum(x == y for x in a for y in b)
def dijkstra(graph, start):
    settled, heap = {}, [(0, start)]
    while heap:
        distance, vertex = heappop(heap)
        if vertex not in settled:
            settled[vertex] = distance
            for other, weight in graph[vertex]: heappush(heap, (distance + weight, other))
def reach(graph, start):
    seen, stack = {start}, [start]
    while stack:
        for other in graph[stack.pop()]:
            if other not in seen:
                seen.add(other)
                stack.append(other)
";
    let lab = lab_with("code.py", source);
    let time = |line| {
        outcome(
            &growth(&lab, &format!("code.py:{line} --json"))
                .exits(0)
                .json()["time"],
        )
    };
    assert_eq!(
        time("common --time 'Theta(n*m)' --case equal"),
        "n*m, supported"
    );
    assert_eq!(
        time("common --args 'text(n), text(m)' --time 'O(n + m)' --case equal"),
        "n*m, refuted"
    );
    assert!(time("dijkstra --time 'O((V + E) log V)' --case random").ends_with("supported"));
    assert_eq!(time("reach --time 'O(V + E)'"), "v + e, supported");
    assert_eq!(
        time("reach --args 'graph(v, e), 0' --time 'O(V)' --case random"),
        "v + e, refuted"
    );
}

#[test]
fn a_set_up_builds_objects_and_is_not_measured() {
    require_tools!("python3");
    let source = "
class Tree:
    def __init__(self, low, high):
        self.key = (low + high) // 2
        self.left = Tree(low, self.key) if low < self.key else None
        self.right = Tree(self.key + 1, high) if self.key + 1 < high else None
    def find(self, key):
        child = self.left if key < self.key else self.right
        return key == self.key or (child is not None and child.find(key))
";
    let lab = lab_with("tree.py", source);
    lab.write(
        "make.py",
        "from tree import Tree\ndef make(n): return Tree(0, n), -1",
    );
    growth(
        &lab,
        "tree.py:find --setup make.py:make --time 'Theta(log n)' --space 'Theta(log n)' --check",
    )
    .exits(0);
}

#[test]
fn work_that_steps_cannot_see_supports_no_upper_bound() {
    require_tools!("python3");
    let source = "
import re
def search(text: str): return re.findall('a', text)
def fibonacci(n):
    a, b = 0, 1
    for _ in range(n): a, b = b, a + b
";
    let lab = lab_with("code.py", source);
    let ran = growth(&lab, "code.py:search --time 'O(1)' --json --check");
    assert_eq!(outcome(&ran.exits(3).json()["time"]), "-, inconclusive");
    assert!(ran.stderr.contains("code.py:3 (`def search"));
    let ran = growth(
        &lab,
        "code.py:fibonacci --time 'Theta(n)' --space 'O(1)' --json",
    );
    let json = ran.exits(0).json();
    assert_eq!(outcome(&json["time"]), "n, supported");
    assert!(ran.stderr.contains("machine word"));
    assert_eq!(json["space"]["verdict"], "inconclusive");
}

#[test]
fn the_report_advises_a_flag_where_it_would_ask_for_other_sizes() {
    require_tools!("python3");
    let lab = lab_with("sorts.py", SORTS);
    let args = "sorts.py:insertion_sort --time 'O(n^2)' --case random --to 6";
    growth(&lab, args).prints("raise --to");
    let folder = "results/growth-sorts-insertion-sort";
    lab.ludometer(&["report", folder]).prints("raise --to");
    for file in ["claims.csv", "report.html"] {
        let text = lab.read(&format!("{folder}/{file}"));
        assert!(text.contains("To settle it, raise --to"), "{file}");
        assert!(
            !text.contains("add larger sizes") && !text.contains("add more"),
            "{file}"
        );
    }
}

#[test]
fn the_report_shows_source_as_text_and_without_secrets() {
    require_tools!("python3");
    let source = "
API_TOKEN = 'sk-module-level-8f3a9b2c7d'
def scan(a):
    password = 'hunter2-in-the-function'
    return ['<script>alert(1)</script>' for _ in a]
";
    let lab = lab_with("code.py", source);
    growth(&lab, "code.py:scan --case sorted --to 64").exits(0);
    let page = lab.read("results/growth-code-scan/report.html");
    assert!(page.contains("&lt;script&gt;alert(1)"));
    for journal in std::fs::read_dir(lab.path("results/growth-code-scan/journal")).unwrap() {
        let stored = std::fs::read_to_string(journal.unwrap().path()).unwrap() + &page;
        assert!(!stored.contains("hunter2") && !stored.contains("8f3a9b2c7d"));
    }
}

#[test]
fn a_method_is_not_called_constant_because_its_instance_was_empty() {
    require_tools!("python3");
    let source = "
class Bag:
    def __init__(self):
        self.items = []
    def contains(self, item):
        return item in self.items
    def add_all(self, items):
        self.items.extend(items)

class Solution:
    def is_even(self, n):
        return n % 2 == 0

def full(n):
    bag = Bag()
    bag.add_all(range(n))
    return bag, -1
";
    let lab = lab_with("bag.py", source);
    growth(&lab, "bag.py:contains --args n --time 'O(1)'")
        .exits(2)
        .warns("new, empty Bag … --setup");
    let filled = growth(&lab, "bag.py:contains --setup full --time 'O(1)' --json");
    assert_eq!(outcome(&filled.json()["time"]), "n, refuted");
    assert_classes(source, "", "time", &[("add_all", "n"), ("is_even", "1")]);
}
