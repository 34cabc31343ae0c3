"""Grades each file in submissions/: its `sort` must be right, and take O(n log n) time.

Run it with `pytest examples/grading`. One of the three submissions fails.
"""

import random
import runpy
from pathlib import Path

import ludometer
import pytest

SUBMISSIONS = sorted(Path(__file__).parent.glob("submissions/*.py"))


@pytest.mark.parametrize("file", SUBMISSIONS, ids=lambda file: file.stem)
def test_sort_is_quick_and_right(file: Path) -> None:
    # This runs in another process, so it comes first: a submission that hangs fails here.
    ludometer.assert_growth(f"{file}:sort", args="ints(n)", time="O(n log n)")

    sort = runpy.run_path(str(file))["sort"]
    items = random.Random(1).choices(range(50), k=200)
    assert sort(items.copy()) == sorted(items)
