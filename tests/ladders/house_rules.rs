//! House rules, the real goal, and help in `play`.

use serde_json::json;

use crate::common::{Lab, assert_line_with};
use crate::{assert_near, count_plausible_means, race, solve};

#[test]
fn house_rules_stand_beside_their_exact_answers_on_any_processor() {
    let lab = Lab::new();
    let config = "kind = 'ladders.race'\ntrials = 20_000
        [[params]]\nboard = ['classic', 'forks']\ndice = [1, 2]\nenter = [0, 6]\nplayers = 8
        [[params]]\nboard = ['classic', 'forks']\nspinner = '1 2 2 3 5 8'\ncapture = [false, true]
        extra_roll = true\nthree_sixes = ['restart', 'cancel']";
    lab.run(config, &[]).exits(0);
    assert_eq!(count_plausible_means(&lab), 8 * 19 + 8 * 7);
    let header = lab.read("results/x/trials.csv");
    assert!(header.contains(",policy,dice,spinner,enter,three_sixes,capture,trial,win_1,"));
    assert!(header.contains(",win_8,win_in_min_1,"));
    assert!(header.contains(",win_in_min_8,rolls,turns,unfinished"));
    lab.run(config, &["--portable", "--out", "portable"])
        .exits(0);
    assert_eq!(
        lab.reproducible("results/x"),
        lab.reproducible("portable/x")
    );
}

#[test]
fn a_small_board_has_the_independently_computed_means() {
    let lab = Lab::new();
    lab.write("b.csv", "L,3,12\nL,8,17\nS,15,4\nS,19,7\n");
    let mean = |flags: &[&str]| {
        solve(&lab, &[&["b.csv"], flags].concat())["mean_rolls"]
            .as_f64()
            .unwrap()
    };
    assert_near(mean(&[]), 34.2555, 5e-5);
    assert_near(
        mean(&["--finish", "overshoot", "--dice", "2"]),
        14.9950,
        5e-5,
    );
    assert_near(
        mean(&["--finish", "overshoot", "--enter", "6"]),
        35.9698,
        5e-5,
    );
}

#[test]
fn solve_leads_with_the_race_and_says_what_is_simulated() {
    let lab = Lab::new();
    let two = solve(&lab, &["classic", "--capture"]);
    assert_eq!(two["race"]["simulated"], json!([]));
    assert_eq!(
        solve(&lab, &["classic", "--players", "3"])["race"]["simulated"],
        json!(["lead_changes", "comeback"])
    );
    let words = lab.ludometer(&["ladders", "solve", "classic", "--players", "3", "--capture"]);
    let first_result = words.exits(0).stdout.lines().nth(2).unwrap();
    assert_line_with(first_result, "turns … simulated … 200,000");
    words.prints("piece lands").prints("███");
    lab.run(&race(100, "players = 3\ncapture = true"), &[])
        .exits(0)
        .prints("simulation alone");
}

#[test]
fn a_tiny_race_has_the_lead_that_can_be_worked_out_on_paper() {
    let lab = Lab::new();
    // Each roll moves 0 or 1, and the goal is 2. A leader is on 1 while the other is on 0.
    lab.write("b.toml", "goal = 2");
    let race = &solve(&lab, &["b.toml", "--spinner", "0 1"])["race"];
    assert_near(race["mean_turns"].as_f64().unwrap(), 80.0 / 27.0, 1e-9);
    assert_eq!(race["lead_changes"], json!(0.0));
    // Somebody leads with chance ⅔. The other draws level with chance ⅓, and then wins half of the time.
    assert_near(race["comeback"].as_f64().unwrap(), 1.0 / 9.0, 1e-9);
}

#[test]
fn rules_that_make_no_sense_are_refused_with_the_reason() {
    let lab = Lab::new();
    for (params, reason) in [
        ("three_sixes = 'cancel'", "x.toml:4:15 … extra_roll"),
        ("spinner = '1 2'\ndice = 2", "spinner … dice"),
        ("spinner = '1 two'", "\"two\" … spinner"),
        ("enter = 1\ndice = 2", "2 to 12 … 1"),
        ("faces = 1\ncapture = true", "capture … for ever"),
        (
            "spinner = '1 1 1 1 1 1 1 2'\ncapture = true\nplayers = 8\nboard = 'long.toml'",
            "almost never end",
        ),
    ] {
        lab.write(
            "long.toml",
            "goal = 30\n[jumps]\n2 = 1\n4 = 1\n6 = 1\n8 = 1\n10 = 1\n12 = 1",
        );
        lab.run(&race(10, params), &[]).exits(2).warns(reason);
    }
    lab.ludometer(&["ladders", "solve", "classic", "--three-sixes", "restart"])
        .exits(2)
        .warns("--extra-roll");
}

#[test]
fn the_tables_give_a_boards_own_goal_and_its_name_in_one_spelling() {
    let lab = Lab::new();
    lab.write("b.toml", "goal = 30\n[jumps]\n3 = 22");
    lab.run(&race(50, "board = ['b.toml', 'classic']"), &[])
        .exits(0)
        .warns_of_nothing();
    assert_eq!(
        lab.row("summary.csv", &[("board", "b.toml"), ("metric", "turns")])
            .text("goal"),
        "30"
    );
    let before = lab.reproducible("results/x");
    lab.run(&race(50, "board = ['b.toml', 'Classic']\ngoal = 100"), &[])
        .warns("b.toml … 30 … 100 … ignored")
        .reused(100);
    assert_eq!(lab.reproducible("results/x"), before);
    lab.ludometer(&["ladders", "solve", "b.toml", "--goal", "40"])
        .exits(0)
        .warns("goal … 30 … 40");
}

#[test]
fn a_sweep_of_six_cells_prints_their_turns() {
    let ran = Lab::new().run(&race(100, "faces = [4, 5, 6, 7, 8, 9]"), &[]);
    ran.exits(0).prints("faces … turns");
}

#[test]
fn eight_play_under_every_house_rule_at_once() {
    let rules = [
        "players=8",
        "dice=2",
        "faces=3",
        "enter=4",
        "extra_roll=true",
        "three_sixes=cancel",
        "capture=true",
    ];
    for board in ["board=classic", "board=forks"] {
        let sets = rules
            .into_iter()
            .chain([board, "finish=bounce"])
            .flat_map(|rule| ["--set", rule]);
        let ran = Lab::new().piped(
            &["play", "ladders", "human", "--seed", "2"]
                .into_iter()
                .chain(sets)
                .collect::<Vec<_>>(),
            &"\n".repeat(9_000),
        );
        ran.exits(0)
            .prints("Wine … optimal")
            .prints("waits … enter")
            .prints("captures")
            .prints("third … turn");
        assert!(ran.last_line().ends_with(" wins"));
    }
}

#[test]
fn help_explains_and_plays_nothing_in_every_game() {
    for (game, help, prompt) in [
        ("ladders", "Enter … roll", "Enter … help … quit"),
        ("hex", "top to bottom", "f6 … help"),
        ("checkers", "jump … captures", "10-15 … help"),
        ("snake", "steer", "or help"),
    ] {
        let order: &[&str] = if game == "ladders" {
            &["--set", "order=fixed"]
        } else {
            &[]
        };
        let ran = Lab::new().piped(&[&["play", game, "human"], order].concat(), "HELP\nquit\n");
        ran.exits(0).prints(help).prints(prompt);
        assert!(
            ![" rolls ", " plays ", "Illegal"]
                .iter()
                .any(|word| ran.stdout.contains(word)),
            "{}",
            ran.stdout
        );
    }
    let wrong = Lab::new().piped(&["play", "hex"], "z99\n");
    assert!(!wrong.prints("121 … a1").stdout.contains("b1, c1"));
}
