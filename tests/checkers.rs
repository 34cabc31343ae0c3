//! Checkers through the command line: its two experiments, its commands and its terminal game.

mod common;

use common::{Lab, Row, require_tools};
use serde_json::{Value, json};

fn column(rows: &[Row], name: &str) -> Vec<f64> {
    rows.iter().map(|row| row.number(name)).collect()
}

fn mean(lab: &Lab, metric: &str) -> f64 {
    lab.row("summary.csv", &[("metric", metric)]).number("mean")
}

#[test]
fn perft_prints_the_bare_count() {
    let lab = Lab::new();
    let perft = |args: &[&str]| lab.ludometer(&[&["checkers", "perft"], args].concat());
    assert_eq!(perft(&["7"]).exits(0).stdout, "179740\n");
    assert_eq!(
        perft(&["4", "--fen", "B:W14,15,22,23,32:BK10,1"])
            .exits(0)
            .stdout,
        "36\n"
    );
    assert_eq!(
        perft(&["1", "--fen", "B:W18:B1,14", "--rules", "simple"])
            .exits(0)
            .stdout,
        "4\n"
    );
    perft(&["1", "--fen", "B:W18,40:B1"])
        .exits(2)
        .warns("square 40");
    perft(&["61"]).exits(2).warns("60");
}

#[test]
fn check_names_each_bad_game_and_reads_on() {
    let lab = Lab::new();
    lab.write(
        "a.pdn",
        "\u{feff}1. 11-15 22-18 2. 9-13 *\r\n[GameType \"20\"] 1. 32-28 *\r\n1. 9-13 *\r\n",
    );
    lab.ludometer(&["checkers", "check", "a.pdn"])
        .exits(1)
        .prints("game 1 … ply 3 … 9-13 … capture … 15x22")
        .prints("game 2 … 10×10")
        .prints("3 games … 1 legal");
    lab.write("b.pdn", "Nothing to see.")
        .ludometer(&["checkers", "check", "b.pdn"])
        .exits(2)
        .warns("b.pdn … no game");
}

#[test]
fn check_finds_the_one_spoilt_game_among_many_whole_ones() {
    let lab = Lab::new();
    lab.run("kind = 'checkers.match'\ntrials = 30\ngames = 'all'\nparams.opening = 0\nparams.agent = 'random'", &[]).exits(0);
    let problems = |text: &str, status| {
        let ran = lab
            .write("a.pdn", text)
            .ludometer(&["checkers", "check", "a.pdn", "--json"]);
        let found = ran.exits(status).json();
        assert_eq!(found["games"], 60);
        let places = found["problems"].as_array().unwrap().iter();
        places
            .map(|at| json!([at["game"], at["ply"], at["move"]]))
            .collect::<Value>()
    };
    let mut text = lab.read("results/x/games.pdn");
    assert_eq!(problems(&text, 0), json!([]));
    let (second_move, _) = text.match_indices(" 2. ").nth(40).unwrap();
    text.insert_str(second_move, " 32-28");
    assert_eq!(problems(&text, 1), json!([[41, 3, "32-28"]]));
}

#[test]
fn the_searches_meet_the_same_midgames_and_find_the_same_values() {
    let lab = Lab::new();
    let config = r#"kind = "checkers.search"
        trials = 8
        params = { position = "midgame", algorithm = ["minimax", "alphabeta", "tuned"] }"#;
    lab.run(config, &[]).exits(0);
    let trials = lab.table("trials.csv");
    let values = column(&trials, "value");
    let nodes = column(&trials, "nodes");
    assert_eq!(values, values[..8].repeat(3));
    assert!(values.iter().any(|&value| value != values[0]));
    assert!((0..8).all(|trial| nodes[8 + trial] < nodes[trial]));
}

#[test]
fn a_search_allocates_nothing_for_a_node_and_its_table_keeps_to_its_size() {
    let lab = Lab::new();
    let config = r#"kind = "checkers.search"
        trials = 1
        params = [
            { algorithm = ["minimax", "alphabeta"], depth = 7 },
            { algorithm = "tuned", depth = 16, table_mb = [1, 2] },
        ]"#;
    lab.run(config, &[]).exits(0);
    let heap = column(&lab.table("samples.csv"), "heap");
    let mebibytes: Vec<_> = heap[2..]
        .iter()
        .map(|bytes| (bytes / f64::from(1 << 20) * 10.0).round() / 10.0)
        .collect();
    assert_eq!(
        (&heap[..2], &mebibytes[..]),
        (&[0.0, 0.0][..], &[1.0, 2.0][..])
    );
}

#[test]
fn a_search_starts_from_a_fen_or_from_each_position_of_a_file() {
    let lab = Lab::new();
    lab.write("list.fen", "W:W18:B6,14\r\nW:W29:B21,22,25\r\n");
    lab.write("games.pdn", "1. 9-18 *\n[FEN \"W:W18:B6,14\"] 1... 18x2 *");
    let search = |position: &str| {
        lab.run(
            &format!("kind = 'checkers.search'\ntrials = 2\nparams.position = '{position}'"),
            &[],
        )
    };
    let values = || column(&lab.table("trials.csv"), "value");
    search("W:W18:B6,14").exits(0);
    assert_eq!(values(), [-999.0, -999.0]);
    search("list.fen").exits(0);
    assert_eq!(values(), [-999.0, 1000.0]);
    search("games.pdn").exits(0).warns("game 1 … ply 1 … 9-18");
    assert_eq!(values(), [-1000.0, -1000.0]);
    search("W:W18:B18").exits(2).warns("x.toml:3: … square 18");
    search("strat").exits(2).warns("start, midgame");
}

#[test]
fn a_search_beats_random_play_and_its_sample_games_are_legal() {
    for rules in ["english", "simple"] {
        let lab = Lab::new();
        let config = format!("kind = 'checkers.match'\ntrials = 10\nparams.rules = '{rules}'");
        lab.run(&config, &["--set", "alphabeta.depth=4"]).exits(0);
        assert!(mean(&lab, "score") > 0.85, "{rules}");
        assert_eq!(lab.count_legal_games("results/x/games.pdn"), 4);
    }
}

#[test]
fn the_three_searches_play_the_same_games_and_trials_differ() {
    let lab = Lab::new();
    let config = r#"kind = "checkers.match"
        trials = 4
        params.agent = ["minimax", "alphabeta", "tuned"]
        agents = { minimax.depth = 5, alphabeta.depth = 5, tuned.depth = 5 }"#;
    lab.run(config, &[]).exits(0);
    let plies = column(&lab.table("trials.csv"), "plies");
    assert_eq!(plies, plies[..4].repeat(3));
    assert!(plies.iter().any(|&length| length != plies[0]));
}

#[cfg(unix)]
#[test]
fn the_example_agent_plays_legally_and_beats_random_play() {
    require_tools!("python3");
    let lab = Lab::new();
    lab.write(
        "checkers.py",
        include_str!("../examples/agents/checkers.py"),
    );
    let config = r#"kind = "checkers.match"
        trials = 30
        params.agent = "careful"
        agents.careful.command = ["python3", "checkers.py"]"#;
    lab.run(config, &[]).exits(0);
    assert_eq!(mean(&lab, "forfeits"), 0.0);
    assert!(mean(&lab, "score") > 0.7);
}

#[test]
fn an_illegal_move_is_explained_and_loses_no_turn() {
    Lab::new()
        .piped(
            &["play", "checkers", "human", "human"],
            "24-19\n11-15\nF7-E6\n9-13\n",
        )
        .exits(0)
        .prints("24 (F7) … White's")
        .prints("9-13 (C2-D1), 9-14 (C2-D3)")
        .prints("White … 24-19 (F7-E6)")
        .prints("capture … 15x24")
        .prints("E     .     .     w     . ");
}

#[test]
fn people_start_from_an_opening_only_if_they_ask_for_one() {
    let plies = |flags: &[&str]| {
        let ran = Lab::new().piped(
            &[&["play", "checkers", "human", "human"], flags].concat(),
            "",
        );
        ran.exits(0).stdout.matches(" plays ").count()
    };
    assert_eq!([plies(&[]), plies(&["--set", "opening=8"])], [0, 8]);
}

#[test]
fn a_person_can_take_white_and_a_game_of_agents_declares_its_winner() {
    let lab = Lab::new();
    lab.piped(&["play", "checkers", "tuned", "human"], "")
        .exits(0)
        .prints("Black plays");
    let watched = lab.ludometer(&["play", "checkers", "random", "tuned"]);
    assert_eq!(watched.exits(0).stdout.lines().last(), Some("White wins"));
}
