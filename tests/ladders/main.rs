//! Snakes and ladders through the real binary: races, `ladders solve`, the search and `play`.

#[path = "../common/mod.rs"]
mod common;
mod designing;
mod house_rules;

use std::fs;

use common::{Lab, assert_line_with, in_repo, require_tools};
use serde_json::{Value, json};

const TRAP: &str = "goal = 20\n[jumps]\n2 = 15\n8 = 7\n9 = 7\n10 = 7\n11 = 7\n12 = 7\n13 = 7\n";
const UNREACHABLE: &str = "[[1,1,-1],[1,1,1],[-1,1,1]]";
/// With a die of one face, the way by `long` takes three rolls and the way by `short` two.
const FORK: &str = "spaces = [{ id = 0, next = ['long', 'short'] }, { id = 'long', power_up = 'shield' }, \
                    { id = 'short' }, { id = 'home', goal = true }]";

fn race(trials: u32, params: &str) -> String {
    format!("kind = 'ladders.race'\ntrials = {trials}\n[params]\n{params}")
}

fn solve(lab: &Lab, arguments: &[&str]) -> Value {
    let ran = lab.ludometer(&[&["ladders", "solve", "--json"], arguments].concat());
    ran.exits(0).json()
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, tolerance: f64) {
    assert!(
        (found - wanted).abs() <= tolerance,
        "{found} is not {wanted}"
    );
}

/// Every simulated mean that has an exact one is within five standard errors of it.
fn count_plausible_means(lab: &Lab) -> usize {
    let mut rows = lab.table("summary.csv");
    rows.retain(|row| !row.text("exact").is_empty());
    for row in &rows {
        let count = row.number("count");
        let error = row.number("mean") - row.number("exact");
        assert!(
            error.abs() <= 5.0 * row.number("sd") / count.sqrt() + 10.0 / count,
            "{row:?}"
        );
    }
    rows.len()
}

#[test]
fn a_race_stands_beside_the_published_answers() {
    let lab = Lab::new();
    lab.run(&race(2_000_000, ""), &[]).exits(0);
    assert_eq!(count_plausible_means(&lab), 7);
    let exact = |metric| {
        lab.row("summary.csv", &[("metric", metric)])
            .number("exact")
    };
    assert_near(exact("win_1"), 0.507802773460914, 1e-14);
    assert_near(exact("win_in_min_2"), 0.00156219523825, 1e-14);
    assert_near(exact("rolls"), 52.5187894044, 1e-10);
    for (fact, value) in [
        ("min_rolls", "7"),
        ("min_dice", "1 1 6 6 1 6 6"),
        ("shortest_sequences", "438"),
    ] {
        assert_eq!(lab.row("facts.csv", &[("fact", fact)]).text("value"), value);
    }
    let shortest = lab.row("histogram.csv", &[("metric", "rolls"), ("low", "13")]);
    assert_near(shortest.number("exact_share"), 0.00156464334705, 1e-14);
    assert_near(shortest.number("count"), 3_129.0, 250.0);
}

#[test]
fn every_combination_of_rules_agrees_with_its_chain_on_any_processor() {
    let lab = Lab::new();
    let params = "players = [1, 2, 3, 4]\nfinish = ['exact', 'overshoot', 'bounce']\n\
                  extra_roll = [false, true]\nfaces = [6, 15]";
    lab.run(&race(25_000, params), &[]).exits(0);
    assert_eq!(count_plausible_means(&lab), 12 * (5 + 7 + 9 + 11));
    lab.run(&race(25_000, params), &["--portable", "--out", "portable"])
        .exits(0);
    assert_eq!(
        lab.reproducible("results/x"),
        lab.reproducible("portable/x")
    );
}

#[test]
fn keeping_rows_changes_no_count() {
    let lab = Lab::new();
    lab.write("trap.toml", TRAP);
    let config = race(
        3_000,
        "board = ['classic', 'trap.toml']\nextra_roll = [false, true]\nplayers = 3",
    );
    lab.run(&format!("rows = true\n{config}"), &[]).exits(0);
    lab.run(&format!("rows = false\n{config}"), &["--out", "counted"])
        .exits(0);
    assert_eq!(lab.table("trials.csv").len(), 12_000);
    assert_eq!(
        lab.read("results/x/histogram.csv"),
        lab.read("counted/x/histogram.csv")
    );
}

/// If this fails, stored results no longer match the code: raise the kind's revision.
#[test]
fn a_seed_always_plays_the_same_games() {
    let lab = Lab::new();
    lab.run(
        &race(4, "board = ['classic', 'forks']\npolicy = 'random'"),
        &[],
    )
    .exits(0);
    let rolls: Vec<f64> = lab
        .table("trials.csv")
        .iter()
        .map(|row| row.number("rolls"))
        .collect();
    assert_eq!(rolls, [55.0, 33.0, 49.0, 53.0, 18.0, 17.0, 20.0, 17.0]);
}

#[test]
fn policies_are_compared_in_pairs_and_rolling_to_start_is_fair() {
    let lab = Lab::new();
    let params = "board = 'forks'\npolicy = ['optimal', 'greedy', 'random']\norder = 'rolled'";
    lab.run(&race(5_000, params), &[]).exits(0);
    assert_eq!(count_plausible_means(&lab), 3 * 7);
    assert_near(
        lab.row("summary.csv", &[("metric", "win_2"), ("policy", "greedy")])
            .number("exact"),
        0.5,
        1e-12,
    );
    let fields = [
        ("metric", "turns"),
        ("level_a", "optimal"),
        ("level_b", "greedy"),
    ];
    assert!(lab.row("comparisons.csv", &fields).number("ci_low") > 0.0);
}

#[test]
fn races_that_captures_free_from_a_trap_all_end_as_theory_says() {
    let lab = Lab::new();
    lab.write("trap.toml", TRAP);
    lab.run(&race(20_000, "board = 'trap.toml'\ncapture = true"), &[])
        .exits(0);
    assert_eq!(count_plausible_means(&lab), 7);
    assert_eq!(
        lab.row("summary.csv", &[("metric", "unfinished")])
            .number("mean"),
        0.0
    );
    lab.ludometer(&["ladders", "solve", "trap.toml", "--capture"])
        .prints("trapped … 7 … captured");
    for seed in ["1", "2", "3"] {
        let rules = [
            "--set",
            "board=trap.toml",
            "--set",
            "capture=true",
            "--seed",
            seed,
        ];
        let ran = lab.ludometer(&[&["play", "ladders", "greedy", "greedy"], &rules[..]].concat());
        assert!(["Blue wins", "Red wins"].contains(&ran.exits(0).last_line()));
    }
}

#[test]
fn traps_and_an_unreachable_goal_are_results() {
    let lab = Lab::new();
    lab.write("trap.toml", TRAP)
        .write("never.json", UNREACHABLE);
    lab.run(&race(20_000, "board = ['trap.toml', 'never.json']"), &[])
        .exits(0);
    assert_eq!(count_plausible_means(&lab), 7 + 5);
    let row = |board, metric| lab.row("summary.csv", &[("board", board), ("metric", metric)]);
    assert_near(
        row("trap.toml", "unfinished").number("exact"),
        (29.0f64 / 36.0).powi(2),
        1e-14,
    );
    assert_eq!(row("never.json", "unfinished").number("mean"), 1.0);
    assert_eq!(row("never.json", "rolls").number("count"), 0.0);

    let trap = solve(&lab, &["trap.toml"]);
    let never = solve(&lab, &["never.json"]);
    assert_near(
        trap["finish_probability"].as_f64().unwrap(),
        7.0 / 36.0,
        1e-15,
    );
    assert_eq!(
        (&trap["min_rolls"], &trap["mean_rolls"]),
        (&json!(2), &Value::Null)
    );
    assert_eq!(
        (&never["min_rolls"], &never["win"]),
        (&Value::Null, &json!([0.0, 0.0]))
    );
    lab.ludometer(&["ladders", "solve", "never.json"])
        .exits(0)
        .prints("unreachable");
    lab.ludometer(&["play", "ladders", "greedy", "--set", "board=never.json"])
        .exits(0)
        .prints("nobody wins");
}

#[test]
fn a_game_that_would_outlast_its_players_is_solved_but_not_played() {
    let lab = Lab::new();
    let snakes: String = (1..96)
        .filter(|square| square % 6 != 0)
        .map(|square| format!("{square},0\n"))
        .collect();
    lab.write("long.csv", format!("from,to\n{snakes}"));
    assert!(solve(&lab, &["long.csv"])["mean_rolls"].as_f64().unwrap() > 1e12);
    lab.run(&race(10, "board = 'long.csv'"), &[])
        .exits(2)
        .warns("ladders solve");
}

#[test]
fn solve_answers_as_json_and_in_words() {
    let lab = Lab::new();
    let answer = solve(&lab, &["althoen", "--players", "1"]);
    assert_near(answer["mean_rolls"].as_f64().unwrap(), 39.2251223082, 1e-10);
    assert_near(
        answer["win_in_min"][0].as_f64().unwrap(),
        0.00151105967078,
        1e-14,
    );
    assert_eq!(
        (&answer["median_rolls"], &answer["shortest_sequences"]),
        (&json!(32), &json!(423))
    );
    assert_eq!(answer["min_squares"], json!([38, 39, 45, 67, 68, 74, 100]));
    assert_eq!(answer["jumps"].as_array().unwrap().len(), 19);
    let words = lab.ludometer(&["ladders", "solve", "classic", "--finish", "overshoot"]);
    words
        .exits(0)
        .prints("74 → 80 … ladder … 100")
        .prints("36.1931")
        .prints("50.8654%");
}

#[test]
fn a_bad_board_is_refused_with_its_line() {
    let lab = Lab::new();
    lab.write("big.csv", "from,to\n2,5\n3,140\n");
    lab.ludometer(&["ladders", "solve", "big.csv"])
        .exits(2)
        .warns("big.csv:3: … --goal");
    lab.run(&race(10, "board = 'big.csv'"), &[])
        .exits(2)
        .warns("x.toml:4 … big.csv:3:");
    assert_eq!(
        solve(&lab, &["big.csv", "--goal", "140"])["min_dice"],
        json!([3])
    );
    lab.ludometer(&["ladders", "solve", "clasic"])
        .exits(2)
        .warns("did you mean \"classic\"?");
}

#[test]
fn the_boards_in_the_manual_can_be_solved() {
    let lab = Lab::new();
    let manual = fs::read_to_string(in_repo("docs/reference/ladders.md")).unwrap();
    let samples = manual
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.split_once('\n'));
    let shortest = samples
        .filter(|&(format, _)| format != "sh")
        .map(|(format, text)| {
            let name = format!("board.{format}");
            solve(lab.write(&name, text), &[&name])["min_rolls"]
                .as_u64()
                .unwrap()
        });
    assert_eq!(shortest.collect::<Vec<_>>(), [3, 14, 8, 14, 2, 1]);
}

#[test]
fn only_the_search_that_marks_squares_is_quadratic() {
    let lab = Lab::new();
    let config = "kind = 'ladders.bfs'\ntrials = 2\n\
        [[params]]\nsearch = 'visited'\ndensity = 0\nside = { from = 4, to = 128, factor = 2 }\n\
        [[params]]\nsearch = 'tree'\ndensity = 0\nside = { from = 2, to = 7 }\n\
        [[claims]]\nmetric = 'nodes'\nover = 'side'\nis = 'O(N^2)'";
    lab.run(config, &[]).exits(0);
    let verdict = |search| {
        lab.row("claims.csv", &[("search", search)])
            .text("verdict")
            .to_owned()
    };
    assert_eq!(
        [verdict("visited"), verdict("tree")],
        ["supported", "refuted"]
    );
    assert_eq!(
        lab.row("summary.csv", &[("side", "7"), ("metric", "capped")])
            .number("mean"),
        1.0
    );
}

fn play_the_fork(lab: &Lab, seats: &[&str], input: &str) -> common::Ran {
    let rules = [
        "--set",
        "board=fork.toml",
        "--set",
        "faces=1",
        "--set",
        "order=fixed",
    ];
    lab.write("fork.toml", FORK)
        .piped(&[&["play", "ladders"], seats, &rules].concat(), input)
}

#[test]
fn a_person_chooses_at_a_fork_and_loses_no_turn_to_an_illegal_move() {
    let lab = Lab::new();
    let quick = play_the_fork(&lab, &["human", "optimal"], "\nhome\nSHORT\n\n");
    quick
        .exits(0)
        .prints("0 … lead … \"home\"")
        .prints("long, short");
    assert_line_with(quick.last_line(), "Blue wins");
    let slow = play_the_fork(&lab, &["human", "optimal"], "\nlong\n\n");
    slow.exits(0).prints("inventory … shield");
    assert_line_with(slow.last_line(), "Red wins");
    play_the_fork(&lab, &["human"], "\n")
        .exits(0)
        .prints("unfinished");
}

#[test]
fn four_players_roll_to_start_and_one_wins() {
    let seats = [
        "play",
        "ladders",
        "human",
        "random",
        "--set",
        "players=4",
        "--seed",
        "3",
    ];
    let ran = Lab::new().piped(&seats, &"\n".repeat(1_000));
    ran.exits(0)
        .prints("Purple … optimal")
        .prints("rolling … start")
        .prints("28↑84");
    assert!(ran.last_line().ends_with(" wins"));
}

#[test]
fn a_program_can_take_a_seat_and_forfeits_by_an_illegal_move() {
    require_tools!("python3");
    let lab = Lab::new();
    let cheat = r#"import sys
for line in sys.stdin:
    if '"move"' in line: print('{"move": "home"}', flush=True)"#;
    lab.write("cheat.py", cheat).write(
        "careful.py",
        fs::read(in_repo("examples/agents/ladders.py")).unwrap(),
    );
    let agent = |name| format!("[agents.{name}]\ncommand = ['python3', '{name}.py']\n");
    lab.write("agents.toml", agent("cheat") + &agent("careful"));
    let careful = play_the_fork(&lab, &["careful", "--config", "agents.toml"], "");
    careful
        .exits(0)
        .prints("0 → long … shield")
        .prints("Blue wins");
    let cheated = play_the_fork(&lab, &["cheat", "greedy", "--config", "agents.toml"], "");
    cheated.exits(0).prints("Blue forfeits").prints("Red wins");
}

#[test]
fn a_graph_too_large_for_its_die_is_refused() {
    let lab = Lab::new();
    let spaces: String = (0..500)
        .map(|id| format!("[[spaces]]\nid = {id}\n"))
        .collect();
    lab.write("long.toml", spaces + "goal = true");
    lab.ludometer(&["ladders", "solve", "long.toml", "--faces", "100"])
        .exits(2)
        .warns("4,000,000");
}

#[test]
fn a_large_track_whose_games_hardly_end_is_refused_even_in_a_dry_run() {
    let lab = Lab::new();
    let config =
        "kind = 'ladders.race'\ntrials = 2\n[params]\nboard = 'b.csv'\ngoal = 10_000\nplayers = 1";
    lab.write("b.csv", "from,to\n5000,1\n")
        .run(config, &[])
        .exits(0);
    assert!(
        lab.table("summary.csv")
            .iter()
            .all(|row| row.text("metric") != "win_2")
    );
    let snakes: String = (1..100)
        .map(|hundreds| format!("{hundreds}00,1\n"))
        .collect();
    lab.write("b.csv", format!("from,to\n{snakes}"))
        .run(config, &["--dry-run"])
        .exits(2)
        .warns("rolls … average");
}

#[test]
fn a_line_of_counts_above_the_jumps_is_no_snake() {
    let lab = Lab::new();
    let jumps = "12 22\n40 77\n60 81\n98 20\n55 7\n";
    let mean = |text: String| {
        solve(lab.write("b.txt", text), &["b.txt"])["mean_rolls"]
            .as_f64()
            .unwrap()
    };
    for counts in ["", "3 2\n", "2 3\n"] {
        assert_near(mean(format!("{counts}{jumps}")), 43.2862, 1e-4);
    }
    assert!((mean(format!("from to\n3 2\n{jumps}")) - 43.2862).abs() > 0.01);
}

#[test]
fn goals_that_a_board_ignores_make_one_cell_whatever_their_order() {
    let rows = |goals: &str| {
        let lab = Lab::new();
        let config = format!("kind = 'ladders.race'\ntrials = 50\n[params]\ngoal = {goals}");
        lab.run(&config, &[]).exits(0);
        lab.row("summary.csv", &[("metric", "turns"), ("goal", "100")])
    };
    assert_eq!(rows("[50, 60]"), rows("[60, 50]"));
    assert_eq!(rows("[50, 100, 60]"), rows("100"));
}

#[test]
fn a_start_on_the_command_line_is_like_one_in_the_file() {
    let lab = Lab::new();
    lab.write("list.txt", "Ladders: 3-22, 40-77\nSnakes: 98-2, 55-7\n");
    let jumps = "[jumps]\n3 = 22\n40 = 77\n98 = 2\n55 = 7\n";
    lab.write("own.toml", format!("goal = 100\nstart = 1\n{jumps}"));
    let mean_rolls = |arguments: &[&str]| {
        let alone = solve(&lab, &[arguments, &["--players", "1"]].concat());
        alone["mean_rolls"].as_f64().unwrap()
    };
    assert_near(mean_rolls(&["list.txt"]), 47.5645, 1e-4);
    assert_near(mean_rolls(&["own.toml", "--start", "0"]), 47.5645, 1e-4);
    assert_eq!(
        mean_rolls(&["list.txt", "--start", "1"]),
        mean_rolls(&["own.toml"])
    );
    // From 99, only a roll of 1 moves the piece.
    assert_near(mean_rolls(&["list.txt", "--start", "99"]), 6.0, 1e-9);
    for (start, reason) in [
        ("100", "--start … goal"),
        ("101", "--start … no square 101"),
    ] {
        lab.ludometer(&[
            "ladders", "draw", "list.txt", "--to", "b.svg", "--start", start,
        ])
        .exits(2)
        .warns(reason);
    }
}

#[test]
fn lists_in_two_styles_are_read_whole_or_refused() {
    let lab = Lab::new();
    for list in [
        "Ladders: 3-22, 40-77\nSnakes:\n* 98 -> 2\n* 55 -> 7\n",
        "Ladders:\n1. 3: 22\n2. 40: 77\nSnakes\n98 to 2\n55 to 7\n",
        "Snakes: 98: 2, 55: 7\nLadders: 3: 22  40: 77\n",
        "2\r3 22\r40 77\r2\r98 2\r55 7\r",
        "Board of 2024-01-02\nfrom,to\n3,22\n40,77\n98,2\n55,7\n",
    ] {
        let alone = solve(lab.write("b.txt", list), &["b.txt", "--players", "1"]);
        assert_near(alone["mean_rolls"].as_f64().unwrap(), 47.5645, 1e-4);
    }
    for list in [
        "Snakes: (98, 2), (55, 7)\n\nLadders\n3 22\n40 77\n",
        "Ladders\n3,22\n40,77\nSnakes\n98 -> 2\n55 -> 7\n",
    ] {
        lab.write("b.txt", list)
            .ludometer(&["ladders", "solve", "b.txt"])
            .exits(2)
            .warns("b.txt: … 3 -> 22");
    }
}
