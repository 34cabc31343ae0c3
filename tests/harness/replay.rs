//! `replay`, and the files of games.

use std::fs;

use crate::common::{Lab, Ran, require_tools};

const HEX: &str = "kind = 'hex.match'\ntrials = 20\n[params]\nside = [3, 5]\nagent = 'random'";

fn replay(lab: &Lab, flags: &str) -> Ran {
    lab.ludometer(
        &["replay", "results/x"]
            .into_iter()
            .chain(flags.split(' '))
            .collect::<Vec<_>>(),
    )
}

#[test]
fn a_game_that_is_played_again_is_the_one_that_would_have_been_kept() {
    let lab = Lab::new();
    lab.run(HEX, &[]).exits(0);
    replay(&lab, "--trial 17 --where side=5 --to again.sgf").exits(0);
    let again = lab.read("again.sgf");
    let plies = lab
        .row("trials.csv", &[("side", "5"), ("trial", "17")])
        .number("plies");
    assert_eq!(
        again.matches(";B[").count() + again.matches(";W[").count(),
        plies as usize
    );
    assert!(again.starts_with("(;FF[4]CA[UTF-8]GM[11]SZ[5]"));

    let games = || lab.read("results/x/games.sgf").matches("(;").count();
    assert_eq!(games(), 8);
    lab.run(&format!("games = 'lost'\n{HEX}"), &[]).exits(0);
    assert_eq!(
        games() as f64,
        lab.table("trials.csv")
            .iter()
            .map(|row| row.number("losses"))
            .sum::<f64>()
    );
    lab.run(&format!("games = 'all'\n{HEX}"), &[]).exits(0);
    // The first line of a file that `replay` wrote has a stamp.
    let (_, rest) = again.split_once('\n').unwrap();
    assert!(games() == 80 && lab.read("results/x/games.sgf").contains(rest));
    lab.run(&format!("games = 'lost'\n{HEX}"), &[]).ran(0);
}

#[test]
fn each_game_of_a_pair_can_have_a_file_of_its_own() {
    let lab = Lab::new();
    lab.run(HEX, &[]).exits(0);
    let both = replay(&lab, "--trial 3 --where side=5 --to both.sgf");
    assert!(both.exits(0).stderr.contains("--game"));
    for (number, black) in [(1, "PB[random"), (2, "PW[random")] {
        let flags = format!("--trial 3 --where side=5 --game {number} --to one.sgf");
        replay(&lab, &flags).exits(0).prints("1 game");
        let one = lab.read("one.sgf");
        assert!(one.matches("(;").count() == 1 && one.contains(black));
        let (_, moves) = one.split_once('\n').unwrap();
        let both = lab.read("both.sgf");
        assert!(both.split("(;").nth(number).unwrap().contains(moves));
    }
    for number in [0, 3] {
        replay(&lab, &format!("--trial 3 --where side=5 --game {number}"))
            .exits(2)
            .warns("no game … 2 games");
    }
}

#[test]
fn every_game_comes_in_every_form_that_it_has() {
    for (kind, params, words) in [
        ("hex.match", "side = 4", "wins"),
        ("checkers.match", "agent = 'random'", "opening"),
        ("snake.scores", "size = 5", "apples"),
        ("ladders.race", "order = 'rolled'", "rolls"),
    ] {
        let lab = Lab::new();
        lab.run(
            &format!("kind = '{kind}'\ntrials = 9\n[params]\n{params}"),
            &[],
        )
        .exits(0);
        replay(&lab, "--trial 9").exits(0).prints(words);
        for (file, start) in [
            ("a.html", &b"<!DOC"[..]),
            ("a.svg", b"<svg"),
            ("a.PNG", b"\x89PNG"),
            ("a.pdf", b"%PDF"),
        ] {
            replay(&lab, &format!("--trial 9 --to {file}")).exits(0);
            assert!(
                fs::read(lab.path(file)).unwrap().starts_with(start),
                "{kind} {file}"
            );
        }
        replay(&lab, "--trial 9 --to a.doc")
            .exits(2)
            .warns(".png … .pdf");
    }
}

#[cfg(unix)]
#[test]
fn replaying_a_game_does_not_need_the_external_agent_that_played_it() {
    require_tools!("python3");
    let lab = crate::agents::lab_with(crate::agents::CHECKERS, "");
    lab.ludometer(&["run", "x.toml"]).exits(0);
    for name in ["bot.py", "x.toml"] {
        fs::remove_file(lab.path(name)).unwrap();
    }
    replay(&lab, "--trial 11 --to a.pdn").exits(0);
    assert_eq!(lab.count_legal_games("a.pdn"), 2);
}

#[test]
fn what_cannot_be_shown_is_refused_with_the_cause() {
    let lab = Lab::new();
    lab.write("book", "a1")
        .run(&format!("{HEX}\nopening = 'book'"), &[])
        .exits(0);
    replay(&lab, "--trial 5")
        .exits(2)
        .warns("2 cells … side = 3");
    replay(&lab, "--trial 5 --where side=4")
        .exits(2)
        .warns("side … 4");
    replay(&lab, "--trial 21 --where side=3")
        .exits(2)
        .warns("1 … 20");
    lab.write("book", "b1");
    replay(&lab, "--trial 5 --where side=3")
        .exits(2)
        .warns("changed");
    replay(&lab, "--trial 1 --where side=3")
        .exits(0)
        .prints("Red plays a1");
}
