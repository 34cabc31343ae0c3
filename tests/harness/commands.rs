//! The small commands, and the examples that call the library's `main`.

use crate::common::{Lab, assert_line_with, element_text, in_repo, require_tools};

#[test]
fn init_writes_configs_that_are_sound_and_overwrites_nothing() {
    let lab = Lab::new();
    lab.write("experiments/hex-scaling.toml", "kind = 'hex.random' # mine");
    lab.ludometer(&["init"])
        .exits(0)
        .prints("kept … experiments/hex-scaling.toml");
    assert!(lab.read("experiments/hex-scaling.toml").ends_with("# mine"));
    lab.ludometer(&["init", "other"]).exits(0);
    lab.ludometer(&["run", "other", "other/long", "--dry-run"])
        .exits(0)
        .prints("ladders-race … ladders.race");
    assert!(!lab.path("results").exists());
}

#[test]
fn help_groups_every_command_and_shows_placeholders_as_they_are_typed() {
    let lab = Lab::new();
    let help = lab.ludometer(&["--help"]);
    help.exits(0);
    for start_of_group in [":\n  init ", "\n\nOptions:"] {
        assert!(help.stdout.contains(start_of_group), "{}", help.stdout);
    }
    let games = help
        .stdout
        .split("Games:\n")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap();
    let names: Vec<_> = games
        .lines()
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert_eq!(names, ["play", "hex", "ladders", "checkers"]);
    lab.ludometer(&["growth", "--help"])
        .exits(0)
        .prints("{n} … size")
        .prints("seq {n}");
}

#[test]
fn list_shows_defaults_limits_agents_and_metrics() {
    let lab = Lab::new();
    lab.ludometer(&["list", "snake.scores"])
        .exits(0)
        .prints("size = 10")
        .prints("size … 128")
        .prints("astar.node_cap")
        .prints("steps_to_fill");
    lab.ludometer(&["list", "snake.score"])
        .exits(2)
        .warns("did you mean \"snake.scores\"");
    lab.ludometer(&["completions", "zsh"])
        .exits(0)
        .prints("--shard")
        .prints("perft");
}

#[test]
fn the_birthday_example_has_sweeps_claims_and_reports() {
    let lab = Lab::new();
    assert!(
        std::fs::read_to_string(in_repo("examples/birthday/main.rs"))
            .unwrap()
            .lines()
            .count()
            < 60
    );
    lab.copy_in("examples/birthday", "birthday");
    lab.example("birthday", &["run", "birthday", "--check"])
        .exits(0);
    let claims = lab.csv("results/birthday/claims.csv");
    assert!(!claims.is_empty() && claims.iter().all(|row| row.text("verdict") == "supported"));
    let year = lab
        .csv("results/birthday/summary.csv")
        .into_iter()
        .find(|row| row.text("days") == "365")
        .unwrap();
    // Knuth gives 24.61659 for this.
    assert!(
        (year.number("exact") - 24.616_59).abs() < 1e-5
            && (year.number("mean") - 24.616_59).abs() < 0.7
    );
    let findings = element_text(&lab.read("results/birthday/report.html"), "findings").unwrap();
    assert_line_with(&findings, "agrees … theory");
}

#[test]
fn the_connect4_example_has_matches_play_and_outside_agents() {
    require_tools!("python3");
    let lab = Lab::new();
    let bot = "import json, sys\nfor line in sys.stdin:\n    m = json.loads(line)\n    if m['type'] == 'move':\n        \
               print(json.dumps({'move': m['legal'][len(m['state']['moves']) % len(m['legal'])]}), flush=True)";
    let config = "kind = 'connect4.match'\ntrials = 10\n[params]\nagent = ['alphabeta', 'mcts']\n\
                  opponent = ['random', 'bot']\n[agents.bot]\ncommand = ['python3', 'bot.py']";
    lab.write("bot.py", bot)
        .write("x.toml", config)
        .example("connect4", &["run", "x.toml"])
        .exits(0);
    let mut scores = lab.table("summary.csv");
    scores.retain(|row| row.text("metric") == "score");
    assert!(
        scores.len() == 4 && scores.iter().all(|row| row.number("mean") >= 0.9),
        "{scores:?}"
    );
    assert!(lab.read("results/x/report.html").contains("Red plays"));
    lab.example(
        "connect4",
        &["play", "connect4", "alphabeta", "random", "--seed", "1"],
    )
    .prints("Red wins");
    lab.copy_in("examples/connect4", "shipped")
        .example("connect4", &["run", "shipped", "--dry-run"])
        .exits(0);
}

#[test]
fn the_own_agents_example_seats_its_agent_in_three_games() {
    let lab = Lab::new();
    lab.copy_in("examples/own_agents", "own")
        .example("own_agents", &["run", "own", "--trials", "12"])
        .exits(0);
    for game in ["snake", "checkers", "hex"] {
        let mut rows = lab.csv(&format!("results/{game}/summary.csv"));
        rows.retain(|row| row.text("agent") == "mine" && row.text("metric") == "score");
        assert!(
            rows[0].number("mean") < rows[2].number("mean"),
            "more search pays at {game}"
        );
    }
}
