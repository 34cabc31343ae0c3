//! `ladders design` and `ladders draw`.

use std::collections::BTreeSet;
use std::fs;

use crate::common::{Lab, Ran};
use crate::{assert_near, solve};

fn ladders(lab: &Lab, arguments: &str) -> Ran {
    lab.ludometer(
        &["ladders"]
            .into_iter()
            .chain(arguments.split_whitespace())
            .collect::<Vec<_>>(),
    )
}

#[test]
fn a_designed_board_has_the_wanted_race_and_looks_like_a_real_one() {
    let lab = Lab::new();
    for (turns, p95, rules) in [
        (15.0, 26, ""),
        (40.0, 95, "--players 4"),
        (14.0, 34, "--dice 2 --capture"),
    ] {
        ladders(&lab, &format!("design --goal 100 --turns {turns} --p95 {p95} --snakes 9 --ladders 7 --to b.toml {rules}")).exits(0);
        let answer = solve(
            &lab,
            &["b.toml"]
                .into_iter()
                .chain(rules.split_whitespace())
                .collect::<Vec<_>>(),
        );
        assert_near(
            answer["race"]["mean_turns"].as_f64().unwrap(),
            turns,
            0.01 * turns,
        );
        assert!(answer["race"]["percentiles"]["p95"].as_u64().unwrap() <= p95);
        let ends = |jump: &serde_json::Value| ["from", "to"].map(|end| jump[end].as_u64().unwrap());
        let jumps = answer["jumps"]
            .as_array()
            .unwrap()
            .iter()
            .map(ends)
            .collect::<Vec<_>>();
        assert_eq!(jumps.iter().filter(|[from, to]| to < from).count(), 9);
        assert_eq!(BTreeSet::from_iter(jumps.as_flattened()).len(), 32);
        assert!(
            jumps
                .iter()
                .all(|[from, to]| (from - 1) / 10 != (to - 1) / 10)
        );
        assert_eq!(
            BTreeSet::from_iter(jumps.iter().map(|[from, _]| (from - 1) / 20)).len(),
            5
        );
    }
}

#[test]
fn a_seed_gives_one_board_and_an_impossible_wish_the_nearest() {
    let lab = Lab::new();
    let board = |seed: u8| {
        ladders(
            &lab,
            &format!("design --goal 36 --turns 10 --seed {seed} --to b.toml"),
        )
        .exits(0);
        lab.read("b.toml")
    };
    assert!(board(1) == board(1) && board(1) != board(2));
    ladders(&lab, "design --goal 36 --turns 1 --to near.toml")
        .exits(1)
        .warns("nearest");
    assert!(
        solve(&lab, &["near.toml"])["race"]["mean_turns"]
            .as_f64()
            .unwrap()
            < 6.0
    );
    ladders(&lab, "design --goal 36 --turns 10 --snakes 30 --to c.toml")
        .exits(2)
        .warns("no room");
}

#[test]
fn a_drawn_board_has_every_number_at_a_size_that_can_be_read() {
    let lab = Lab::new();
    ladders(&lab, "draw classic --to b.svg")
        .exits(0)
        .prints("190 × 209 mm");
    let svg = lab.read("b.svg");
    assert!((1..=100).all(|square| svg.contains(&format!(">{square}</text>"))));
    ladders(&lab, "draw classic --columns 20 --to wide.pdf")
        .exits(0)
        .prints("242 × 74 mm");
    assert!(fs::read(lab.path("wide.pdf")).unwrap().starts_with(b"%PDF"));
    lab.write(
        "g.toml",
        "spaces = [{ id = '<a&b>' }, { id = 'home', goal = true }]",
    );
    ladders(&lab, "draw g.toml --to g.png").exits(0);
    ladders(&lab, "draw g.toml --to g.gif")
        .exits(2)
        .warns(".svg … .png … .pdf");
}

#[test]
fn a_board_on_which_no_race_ends_is_not_written() {
    let lab = Lab::new();
    lab.write("kept.toml", "goal = 9");
    lab.ludometer(&[
        "ladders",
        "design",
        "--spinner",
        "0",
        "--turns",
        "25",
        "--to",
        "kept.toml",
        "--force",
    ])
    .exits(2)
    .warns("none … written");
    assert_eq!(lab.read("kept.toml"), "goal = 9");
}
