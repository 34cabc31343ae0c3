import re

import pytest


def execute(notebook):
    """Runs a notebook, and returns the last output of each cell that has one."""
    nbclient = pytest.importorskip("nbclient")
    nbclient.NotebookClient(notebook, timeout=300).execute()
    outputs = [cell.outputs[-1] for cell in notebook.cells if cell.get("outputs")]
    return [output["data"] for output in outputs]


def test_the_notebook_goes_from_a_function_to_a_verdict(repo, folder):
    nbformat = pytest.importorskip("nbformat")
    notebook = nbformat.read(repo / "examples/notebook/growth.ipynb", as_version=4)
    first, both, verdicts, figure = execute(notebook)
    assert "In[1]:4  if item not in kept:" in first["text/plain"]
    for shown in (first, both):
        assert "<table>" in shown["text/html"]
        assert "data:image/svg+xml" in shown["text/html"]
    assert verdicts["text/plain"] == "['refuted', 'supported']"
    assert re.search(r">\s*unique_by_set\s*<", figure["image/svg+xml"])
    assert not list(folder.iterdir())


def test_a_function_may_use_all_that_earlier_cells_define():
    nbformat = pytest.importorskip("nbformat")
    cells = [
        "from __future__ import annotations\nimport ludometer, math\n%load_ext autoreload",
        "from dataclasses import dataclass\nfrom enum import Enum\nSCALE = 2",
        (
            "class Side(Enum):\n    LEFT = 1\n@dataclass\nclass Bag:\n    items: list\n"
            "    def has(self, x):\n        return x in self.items"
        ),
        "def helper(bag):\n    return 0",
        (
            "class Solution:\n    def count(self, nums: list[int]):\n"
            "        def inner(bag: Unknown): return helper(bag)\n"
            "        return math.floor(inner(Bag(nums))) * SCALE * Side.LEFT.value"
        ),
        "def helper(bag):\n    return sum(bag.has(x) for x in bag.items)",
        "ludometer.growth(Solution.count, case='random').time.best",
        (
            "run = ludometer.simulate(lambda n: Solution().count([1] * n), {'n': 4}, trials=2)\n"
            "run.summary[0]['mean']"
        ),
    ]
    notebook = nbformat.v4.new_notebook(
        cells=list(map(nbformat.v4.new_code_cell, cells))
    )
    assert [shown["text/plain"] for shown in execute(notebook)] == ["'n^2'", "8.0"]


def test_the_grader_fails_only_the_quadratic_sort(repo, python):
    grader = repo / "examples/grading"
    printed = python("-m", "pytest", grader, "-p", "no:cacheprovider", status=1)
    assert "1 failed, 2 passed" in printed
    assert re.search(r"FAILED .*\[quick\]", printed)
    assert re.search(r"quick.py:[56] .* n²", printed)


def test_tuning_finds_a_player_that_is_better_on_a_fresh_seed(repo, python):
    pytest.importorskip("optuna")
    printed = python(repo / "examples/tuning/tune.py")
    assert int(re.search(r"on a fresh seed: .*95%: (-?\d+)", printed)[1]) > 50


def test_the_samples_in_the_manual_run(repo, write, python):
    page = (repo / "docs/guides/python.md").read_text(encoding="utf-8")
    samples = re.findall(r"```py\n(.*?)```", page, re.DOTALL)
    assert samples
    pytest.importorskip("pandas")
    python("-m", "ludometer", "init")
    assert "n log n supported" in python(write("samples.py", "\n".join(samples)))
