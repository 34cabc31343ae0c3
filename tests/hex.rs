//! Hex through the real binary: its three kinds, its agents and `play`.

mod common;

use common::{Lab, assert_line_with, in_repo, require_tools};

const SETS: &str = r#"["compress", "naive", "rank", "rank-compress", "rem", "flood", "tuned"]"#;

fn config(kind: &str, trials: u32, params: &str) -> String {
    format!("kind = \"hex.{kind}\"\ntrials = {trials}\n[params]\n{params}\n")
}

fn mean(lab: &Lab, fields: &[(&str, &str)]) -> f64 {
    lab.row("summary.csv", fields).number("mean")
}

#[test]
fn every_variant_plays_the_same_games_in_under_16_bytes_a_cell() {
    let lab = Lab::new();
    lab.run(
        &config("scaling", 5, &format!("side = [1, 11, 40]\nsets = {SETS}")),
        &[],
    )
    .exits(0);
    let trials = lab.table("trials.csv");
    assert_eq!(trials.len(), 3 * 7 * 5);
    let game = |row: &common::Row| ["side", "trial"].map(|column| row.number(column));
    for row in &trials {
        let first = trials
            .iter()
            .find(|other| game(other) == game(row))
            .unwrap();
        assert_eq!(row.text("moves"), first.text("moves"));
        assert_eq!(row.number("red_wins"), row.number("moves") % 2.0);
        assert_eq!(
            row.number("steps_per_move"),
            row.number("steps") / row.number("moves")
        );
    }
    let samples = lab.table("samples.csv");
    assert_eq!(samples.len(), trials.len());
    for row in samples.iter().filter(|row| row.text("side") != "1") {
        // The list of moves takes the other four bytes.
        let bytes_a_cell = row.number("heap") / row.number("side").powi(2);
        assert!((3.0..12.0).contains(&bytes_a_cell), "{row:?}");
    }
}

#[test]
fn the_shipped_claim_holds_for_compression_and_fails_for_naive_and_flood() {
    let lab = Lab::new();
    let shipped = std::fs::read_to_string(in_repo("experiments/hex-scaling.toml")).unwrap();
    let claimed_only = shipped.replace(r#", "rank", "rank-compress", "rem", "tuned""#, "");
    lab.run(&claimed_only, &[]).exits(0);
    for (sets, verdict) in [
        ("compress", "supported"),
        ("naive", "refuted"),
        ("flood", "refuted"),
    ] {
        assert_eq!(
            lab.row("claims.csv", &[("sets", sets)]).text("verdict"),
            verdict,
            "{sets}"
        );
    }
}

#[test]
fn a_side_past_a_limit_is_refused_with_the_limit() {
    let refusals = [
        ("scaling", "side = 513\nsets = \"naive\"", "512"),
        ("scaling", "side = 513\nsets = \"flood\"", "512"),
        ("scaling", "side = 2049", "2,048"),
        ("random", "side = 2049", "2,048"),
        ("match", "side = 65", "64"),
    ];
    for (kind, params, limit) in refusals {
        Lab::new()
            .run(&config(kind, 1, params), &[])
            .exits(2)
            .warns(&format!("x.toml:4 … {limit}"));
    }
}

#[test]
fn simulation_agrees_with_the_exact_values() {
    const GAMES: u32 = 400_000;
    let lab = Lab::new();
    lab.run(&config("random", GAMES, "side = [1, 2, 3, 6, 11]"), &[])
        .exits(0);
    let summary = lab.table("summary.csv");
    assert_eq!(summary.len(), 10);
    for row in summary {
        let error = row.number("sd") / f64::from(GAMES).sqrt();
        assert!(
            (row.number("mean") - row.number("exact")).abs() <= 4.0 * error,
            "{row:?}"
        );
    }
    let exact = |metric| {
        lab.row("summary.csv", &[("side", "11"), ("metric", metric)])
            .number("exact")
    };
    assert!((exact("red_wins") - 0.5230185797).abs() < 1e-10);
    assert!((exact("moves") - 107.5115486753).abs() < 1e-10);

    let mut bins = lab.table("histogram.csv");
    bins.retain(|bin| bin.text("metric") == "moves");
    assert!(bins.len() > 70);
    for bin in bins {
        let expected = bin.number("exact_share") * f64::from(GAMES);
        assert!(
            (bin.number("count") - expected).abs() < 4.5 * expected.sqrt() + 2.0,
            "{bin:?}"
        );
    }
}

#[test]
fn past_the_count_only_an_even_side_has_an_exact_value() {
    let lab = Lab::new();
    lab.run(&config("random", 50, "side = [15, 66]"), &[])
        .exits(0);
    let rows = lab.table("summary.csv");
    assert_eq!(
        rows.iter().map(|row| row.text("exact")).collect::<Vec<_>>(),
        ["", "", "", "0.5"]
    );
}

#[test]
fn random_games_are_the_same_when_portable_and_without_rows() {
    let config = config("random", 20_011, "side = [4, 9]");
    let [fast, portable, rowless] = [Lab::new(), Lab::new(), Lab::new()];
    fast.run(&config, &[]).exits(0);
    portable.run(&config, &["--portable"]).exits(0);
    rowless
        .run(&format!("rows = false\n{config}"), &[])
        .exits(0);
    assert_eq!(
        fast.reproducible("results/x"),
        portable.reproducible("results/x")
    );
    assert_eq!(fast.table("histogram.csv"), rowless.table("histogram.csv"));
}

#[test]
fn mcts_beats_random_99_times_in_100_on_side_7() {
    let lab = Lab::new();
    lab.run(&config("match", 100, "side = 7\nswap = [false, true]"), &[])
        .exits(0);
    for swap in ["false", "true"] {
        assert!(mean(&lab, &[("swap", swap), ("metric", "score")]) >= 0.99);
    }
}

#[test]
fn the_python_agent_beats_random_with_legal_moves() {
    require_tools!("python3");
    let script = in_repo("examples/agents/hex_shortest_path.py");
    let params = "side = 4\nswap = true\nagent = \"router\"\n[agents.router]";
    let lab = Lab::new();
    let params = format!("{params}\ncommand = [\"python3\", {script:?}]");
    lab.run(&config("match", 100, &params), &[]).exits(0);
    assert!(mean(&lab, &[("metric", "score")]) > 0.85);
    assert_eq!(mean(&lab, &[("metric", "forfeits")]), 0.0);
}

#[test]
fn an_illegal_move_is_explained_and_loses_no_turn() {
    let args = ["play", "hex", "human", "human", "--set", "side=2"];
    let ran = Lab::new().piped(&args, "\u{feff}A1\r\na1\nswap\n5\n2\n\n3\n");
    ran.exits(0).prints("a1 … taken … Red").prints("swap … off");
    ran.prints("1 … 4")
        .prints("b1, a2, b2")
        .prints("Blue plays b1");
    ran.prints("chain … a1 a2");
    assert_line_with(ran.last_line(), "Red wins");
}

#[test]
fn a_game_against_mcts_ends_cleanly_with_the_input() {
    let ran = Lab::new().piped(&["play", "hex"], "f6\n");
    ran.exits(0)
        .prints("Red plays f6")
        .prints("Blue plays")
        .prints("unfinished");
}
