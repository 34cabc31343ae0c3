//! One suite for every built-in kind: however a run is cut up, it gives the same bytes.

use crate::common::{Lab, PlannedTrials, require_tools};

/// A small sweep of each kind, and its trials.
pub const KINDS: [(&str, &str, u64); 14] = [
    ("ladders.race", "[params]\nplayers = [1, 3]", 2_500),
    (
        "ladders.race",
        "[params]\nboard = 'forks'\npolicy = ['optimal', 'random']",
        1_200,
    ),
    (
        "ladders.bfs",
        "[params]\nside = 4\nsearch = ['visited', 'tree']",
        12,
    ),
    (
        "snake.scores",
        "[params]\nsize = 6\nagent = ['random', 'greedy', 'astar', 'astar-forward', 'tail-chase', 'hamilton', 'shortcut', 'celltree']",
        12,
    ),
    (
        "checkers.search",
        "[params]\ndepth = 4\nposition = 'midgame'\nalgorithm = ['minimax', 'alphabeta', 'tuned']",
        6,
    ),
    (
        "checkers.match",
        "[params]\nagent = 'alphabeta'\nopponent = 'random'\n[agents.alphabeta]\ndepth = [1, 2]",
        6,
    ),
    (
        "hex.scaling",
        "[params]\nside = 6\nsets = ['compress', 'naive', 'rank', 'rank-compress', 'rem', 'flood', 'tuned']",
        12,
    ),
    ("hex.random", "[params]\nside = [3, 11, 14]", 2_500),
    (
        "hex.match",
        "[params]\nside = 4\nagent = 'mcts'\nopponent = 'random'\n[agents.mcts]\nplayouts = [5, 20]",
        6,
    ),
    (
        "checkers.match",
        "[params]\nagent = 'expert'\nopponent = 'tuned'\n[agents.expert]\nnodes = 300\n[agents.tuned]\ndepth = 3",
        4,
    ),
    (
        "hex.match",
        "[params]\nside = 7\nswap = true\nagent = 'expert'\nopponent = 'expert'\n[agents.expert]\nplayouts = 150",
        4,
    ),
    (
        "simulation",
        "function = 'dice.py:roll'\n[params]\nfaces = [6, 20]",
        2_500,
    ),
    (
        "match",
        "function = 'race.py:play'\n[params]\nagent = 'a'\nopponent = 'b'",
        60,
    ),
    (
        "match",
        "function = 'race.py:play'\nseats = 3\nplayers = ['a', 'b', 'c', 'd']",
        60,
    ),
];

/// A folder with the files that the sweeps in [`KINDS`] name.
pub fn lab_for_kinds() -> Lab {
    let lab = Lab::new();
    lab.write(
        "dice.py",
        "import random\n\ndef roll(faces):\n    return {'face': 1 + int(faces * random.random())}\n",
    );
    lab.write(
        "race.py",
        "import random\n\ndef play(players):\n    return [int(6 * random.random()) + ord(p['name']) for p in players]\n",
    );
    lab
}

pub fn config(kind: &str, tables: &str, trials: u64) -> String {
    format!("kind = '{kind}'\ntrials = {trials}\n{tables}\n")
}

#[test]
fn the_suite_covers_every_kind() {
    let listed = Lab::new().ludometer(&["list"]).stdout;
    let kinds = listed
        .lines()
        .filter(|line| line.starts_with("  "))
        .filter_map(|line| line.split_whitespace().next());
    let missed: Vec<&str> = kinds
        .filter(|kind| KINDS.iter().all(|case| case.0 != *kind))
        .collect();
    assert_eq!(
        missed,
        ["program", "function"],
        "add a small sweep of each new kind to KINDS"
    );
}

#[test]
fn threads_shards_portability_and_extension_change_no_byte() {
    require_tools!("python3");
    for (kind, tables, trials) in KINDS {
        let lab = lab_for_kinds();
        lab.run(
            &config(kind, tables, trials),
            &["--jobs", "1", "--out", "straight"],
        )
        .exits(0);
        let run = |flags: &[&str]| lab.ludometer(&[&["run", "x.toml"], flags].concat());
        run(&[
            "--trials",
            &(trials / 2).to_string(),
            "--shard",
            "1/1",
            "--portable",
        ])
        .exits(0);
        for shard in ["3/3", "1/3", "2/3"] {
            run(&["--shard", shard, "--jobs", "3"]).exits(0);
        }
        assert!(
            !lab.path("results/x/summary.csv").exists(),
            "a shard writes no report"
        );
        lab.ludometer(&["report", "results/x"]).exits(0);
        assert_eq!(
            lab.reproducible("results/x"),
            lab.reproducible("straight/x"),
            "{kind}"
        );
    }
}

#[test]
fn tallies_are_the_same_whether_they_come_from_rows_or_from_blocks() {
    for (kind, tables) in [
        ("hex.random", "[params]\nside = 5"),
        (
            "hex.match",
            "[params]\nside = 3\nagent = 'random'\nopponent = 'random'",
        ),
    ] {
        let lab = Lab::new();
        let without_rows = config(kind, &format!("rows = false\n{tables}"), 12_345);
        lab.run(&without_rows, &["--jobs", "1", "--out", "straight"])
            .exits(0)
            .prints("trials.csv … rows = true");
        lab.run(&config(kind, tables, 3_000), &[]).exits(0);
        lab.run(&without_rows, &["--jobs", "4"])
            .exits(0)
            .reused(3_000);
        assert!(
            !lab.path("results/x/trials.csv").exists(),
            "the tables show the config last run"
        );
        assert_eq!(
            lab.reproducible("results/x"),
            lab.reproducible("straight/x"),
            "{kind}"
        );
    }
}

#[test]
fn more_trials_or_one_more_value_compute_only_what_is_new() {
    let lab = Lab::new();
    let config = config(
        "snake.scores",
        "[params]\nsize = [5, 6]\nagent = 'greedy'",
        7,
    );
    lab.run(&config, &[]).exits(0).ran(14).reused(0);
    let first = lab.reproducible("results/x");
    let dry_run = lab.run(
        &config,
        &["--trials", "10", "--set", "size=[4,5,6]", "--dry-run"],
    );
    assert_eq!(
        dry_run.planned_trials(),
        PlannedTrials {
            stored: 14,
            to_run: 16
        }
    );
    lab.run(&config, &["--trials", "10", "--set", "size=[4,5,6]"])
        .ran(16)
        .reused(14);
    lab.run(&config, &["--seed", "2"]).reused(0);
    assert_ne!(lab.reproducible("results/x"), first);
    lab.run(&config, &[]).ran(0);
    assert_eq!(lab.reproducible("results/x"), first);
}

#[test]
fn shards_from_machines_with_no_shared_disk_merge_by_copying_journals() {
    let here = Lab::new();
    let there = Lab::new();
    let config = config("ladders.race", "[params]\nboard = 'board.csv'", 3_000);
    here.write("board.csv", "from,to\n3,40\n90,2\n")
        .run(&config, &["--shard", "1/2"])
        .exits(0);
    there
        .write("board.csv", "from,to\r\n3,40\r\n90,2\r\n")
        .run(&config, &["--shard", "2/2"])
        .exits(0);
    here.ludometer(&["report", "results/x"])
        .exits(1)
        .warns("missing … 1,000 … 3,000 … 1001–2000");
    for file in std::fs::read_dir(there.path("results/x/journal"))
        .unwrap()
        .flatten()
    {
        std::fs::copy(
            file.path(),
            here.path("results/x/journal").join(file.file_name()),
        )
        .unwrap();
    }
    here.ludometer(&["report", "results/x"]).exits(0);
    there.run(&config, &["--fresh"]).exits(0).reused(0);
    assert_eq!(
        here.reproducible("results/x"),
        there.reproducible("results/x")
    );
}

#[test]
fn shards_get_even_shares_of_a_few_trials() {
    let lab = Lab::new();
    let config = config("snake.scores", "[params]\nsize = { from = 3, to = 10 }", 5);
    for shard in ["1/20", "9/20", "20/20"] {
        let dry_run = lab.run(&config, &["--shard", shard, "--dry-run"]);
        assert_eq!(
            dry_run.planned_trials(),
            PlannedTrials {
                stored: 0,
                to_run: 2
            }
        );
    }
}
