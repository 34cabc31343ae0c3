import csv
import gc
import importlib
import math
import os
import random
from random import random as uniform

import ludometer
import pytest


def means(run, metric="value"):
    return [row["mean"] for row in run.summary if row["metric"] == metric]


def test_a_simulation_agrees_with_theory(folder):
    goal = 10

    def ruin(p):
        stake = 5
        while 0 < stake < goal:
            stake += 1 if random.random() < p else -1
        return {"ruined": stake == 0}

    run = ludometer.simulate(ruin, params={"p": [0.45, 0.6]}, trials=4_000)
    assert [row["p"] for row in run.summary] == [0.45, 0.6]
    for row in run.summary:
        odds = ((1 - row["p"]) / row["p"]) ** 5
        assert row["mean"] == pytest.approx(odds / (1 + odds), abs=0.03)
        assert row["count"] == 4_000
    assert run.complete
    assert not list(folder.iterdir())


def test_generators_that_a_function_captures_are_seeded_for_each_trial():
    numpy = pytest.importorskip("numpy")
    plain, new, old = (
        random.Random(),
        numpy.random.default_rng(),
        numpy.random.RandomState(),
    )
    rand = numpy.random.rand

    def draw():
        draws = [uniform(), plain.random(), new.random(), old.rand(), rand()]
        return dict(zip("abcde", draws))

    one, two = (ludometer.simulate(draw, trials=300, jobs=jobs) for jobs in (1, 2))
    rows = one.table("trials")
    assert rows == two.table("trials")
    assert len({row[name] for row in rows for name in "abcde"}) == 5 * 300


def test_a_generator_in_a_file_is_seeded_too(write):
    write(
        "model.py",
        "import random\nrng = random.Random(0)\ndef draw(): return rng.random()",
    )
    run = ludometer.simulate("model.py:draw", params={}, trials=400, jobs=2)
    assert len({row["value"] for row in run.table("trials")}) == 400


def test_a_global_has_the_value_that_it_has_now(write):
    write(
        "model.py", "RATE = 1\nCOSTS = {'a': 1}\ndef cost(): return RATE * COSTS['a']"
    )
    model = importlib.import_module("model")
    assert means(ludometer.simulate(model.cost, trials=2)) == [1]
    model.COSTS["a"] = 5
    assert means(ludometer.simulate(model.cost, trials=2)) == [5]


def test_stored_trials_are_reused_only_for_the_same_function():
    class Die:
        def roll(self, sides):
            return random.randint(1, sides)

    def roller(sides):
        return lambda: Die().roll(sides)

    ludometer.simulate(roller(6), trials=100, out="out")
    assert "reused 100" in str(ludometer.simulate(roller(6), trials=150, out="out"))
    assert means(ludometer.simulate(roller(1), trials=150, out="out")) == [1]


def test_tables_keep_the_types_of_parameters():
    params = {
        "code": ["007", "=1+1", "NA", 'é"\\'],
        "flag": [True],
        "size": range(2, 3),
    }
    run = ludometer.simulate(lambda code, flag, size: len(code), params, trials=2)
    expected = [(code, True, 2) for code in params["code"]]
    for rows in (run.summary, run.table(), run.table("trials")[::2]):
        assert [(row["code"], row["flag"], row["size"]) for row in rows] == expected
    assert run.table() == run.summary
    assert run.table("comparisons")[0]["level_a"] == "007"


def test_to_pandas_has_the_same_values():
    pytest.importorskip("pandas")
    params = {"code": ["007", "NA"], "size": [2, 10]}
    run = ludometer.simulate(
        lambda code, size: random.randrange(64) + 0.25, params, trials=3
    )
    frame = run.to_pandas("trials")
    assert frame.to_dict("records") == run.table("trials")
    assert [frame[name].dtype.kind for name in ("size", "trial", "value")] == list(
        "iif"
    )
    assert math.isnan(run.to_pandas()["exact"][0])
    assert run.to_pandas("failures").empty


def test_a_config_file_takes_overrides_and_loads_again(repo, folder):
    run = ludometer.run(
        repo / "experiments/snake-node-cap.toml",
        trials=5,
        params={"size": 8},
        agents={"astar": {"node_cap": [3, 30]}},
        out="results",
    )
    assert run.folder == folder / "results/snake-node-cap"
    with open(run.folder / "summary.csv", encoding="utf-8") as file:
        stored = list(csv.DictReader(file))
    assert [list(row) for row in run.summary] == [list(row) for row in stored]
    assert [row["mean"] for row in run.summary] == [
        float(row["mean"]) if row["mean"] else None for row in stored
    ]
    assert {(row["size"], row["astar.node_cap"]) for row in run.summary} == {
        (8, 3),
        (8, 30),
    }
    files = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    assert ludometer.load("results/snake-node-cap").summary == run.summary
    assert files == {path: path.stat().st_mtime_ns for path in folder.rglob("*")}


def test_a_round_robin_has_ratings():
    run = ludometer.run(
        kind="hex.match",
        players=["random", "mcts"],
        params={"side": 4},
        agents={"mcts": {"playouts": 50}},
        trials=10,
    )
    assert [row["player"] for row in run.table("ratings")] == ["mcts", "random"]
    with pytest.raises(ludometer.InputError, match="ratings"):
        run.table("rating")


def test_a_figure_is_saved_but_never_over_a_file_of_the_users(write):
    run = ludometer.run(
        kind="snake.scores", params={"agent": ["greedy", "astar"]}, trials=5
    )
    figure = run.plot(metric="score", where={"agent": "astar"}, title="-<b>")
    assert "-&lt;b&gt;" in figure.svg
    assert "greedy" not in figure.svg
    mine = write("mine.pdf", "notes")
    with pytest.raises(ludometer.InputError, match="force"):
        figure.save(mine)
    assert mine.read_text() == "notes"
    figure.save(mine, force=True)
    assert mine.read_bytes().startswith(b"%PDF")
    assert "<table>" in run._repr_html_()


def test_a_result_does_not_show_a_later_runs_tables():
    first = ludometer.run(kind="hex.random", trials=10, out="out")
    ludometer.run(kind="hex.random", trials=20, out="out")
    assert first.summary[0]["count"] == 10
    with pytest.raises(ludometer.Error, match="later run"):
        first.table("trials")


def test_a_temporary_folder_goes_with_its_result():
    run = ludometer.run(kind="hex.random", trials=10)
    assert run.folder.exists()
    del run
    gc.collect()
    assert os.listdir(os.environ["TMPDIR"]) == []


def test_a_failed_trial_raises_with_its_traceback_and_keeps_the_rest():
    def risky(trial):
        return 1 / (trial - 3)

    with pytest.raises(ludometer.CodeError) as failure:
        ludometer.simulate(risky, trials=10)
    assert "return 1 / (trial - 3)" in str(failure.value)
    assert failure.value.run.summary[0]["count"] == 9


def test_a_caveat_is_a_warning_on_the_callers_line():
    with pytest.warns(ludometer.LudometerWarning, match="always 0 or 1") as caught:
        ludometer.simulate(lambda: 1, trials=50)
    assert caught[0].filename == __file__


def test_bad_input_is_named(repo):
    config = repo / "experiments/snake-scores.toml"
    for arguments, message in [
        ({"kind": "snake.scores", "params": {"agent": "astr"}}, 'did you mean "astar"'),
        ({"kind": "snake.scores", "trails": 3}, "trials"),
        ({"kind": "snake.scores", "params": {"size": None}}, "size cannot be None"),
        ({"kind": "snake.scores", "name": "../up"}, "cannot be the path"),
        ({"config": config, "title": "x"}, "title cannot be given"),
        ({"config": "missing.toml"}, "missing.toml"),
        ({}, "give a config file"),
    ]:
        with pytest.raises(ludometer.InputError, match=message):
            ludometer.run(**arguments)
    with pytest.raises(ludometer.Error, match="nowhere"):
        ludometer.load("nowhere")


def test_fit_judges_a_claim():
    sizes = [2**power for power in range(4, 14)]
    values = [3 * n * n + n for n in sizes]
    result = ludometer.fit(sizes, values, claim="O(n^2)", at=100_000)
    assert (result.best, result.verdict) == ("n^2", "supported")
    assert result.prediction.value == pytest.approx(3e10, rel=0.01)
    assert ludometer.fit(sizes, values, claim="O(n log n)").verdict == "refuted"
    assert "supported" in str(result)
    assert "<svg" in result.plot().svg
    with pytest.raises(ludometer.InputError, match="10 sizes of n, but 9 values"):
        ludometer.fit(sizes, values[1:])
