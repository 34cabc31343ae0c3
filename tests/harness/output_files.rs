//! No command replaces a file of the user's, unless it is given `--force`.

use std::fs;

use crate::common::Lab;

#[test]
fn a_command_replaces_only_its_own_unedited_output() {
    let lab = Lab::new();
    lab.write("data.csv", "n,steps\n1,1\n2,4\n4,16\n8,64\n16,256\n");
    lab.run(
        "kind = 'hex.match'\ntrials = 3\n[params]\nside = 3\nagent = 'random'",
        &[],
    )
    .exits(0);
    let checkers = "kind = 'checkers.match'\ntrials = 3\n[params]\nagent = 'random'\nopening = 0";
    lab.write("y.toml", checkers)
        .ludometer(&["run", "y.toml"])
        .exits(0);
    // Each command, its file, and a flag that changes what it writes.
    for (command, file, change) in [
        (
            "ladders design --goal 36 --turns 10 --to",
            "b.toml",
            "--seed 2",
        ),
        ("ladders draw forks --to", "b.pdf", "--columns 5"),
        (
            "plot results/x --metric plies --width 60mm --to",
            "p.png",
            "--bare",
        ),
        ("fit data.csv --chart", "f.svg", "--claim O(n)"),
        ("replay results/x --to", "r.html", ""),
        ("replay results/x --to", "r.sgf", ""),
        ("replay results/y --to", "r.pdn", ""),
    ] {
        let run = |flags: &str| {
            let line = format!("{command} {file} {flags}");
            lab.ludometer(&line.split_whitespace().collect::<Vec<_>>())
        };
        let (first, second) = if change.is_empty() {
            ("--trial 1", "--trial 2")
        } else {
            ("", change)
        };
        let bytes = || fs::read(lab.path(file)).unwrap();

        lab.write(file, "my own notes");
        run(first).exits(2).warns("--force");
        assert_eq!(bytes(), b"my own notes");

        run(&format!("{first} --force")).exits(0);
        let earlier = bytes();
        run(second).exits(0);
        assert_ne!(bytes(), earlier, "{file}");

        let edited = [bytes(), b"# mine\n".to_vec()].concat();
        lab.write(file, &edited);
        run(first).exits(2);
        assert_eq!(bytes(), edited, "{file}");
    }
}

#[test]
fn a_search_that_fails_keeps_the_earlier_board() {
    let lab = Lab::new();
    let design = |flags: &[&str]| {
        lab.ludometer(
            &[
                &["ladders", "design", "--goal", "36", "--to", "b.toml"],
                flags,
            ]
            .concat(),
        )
    };
    design(&["--turns", "10"]).exits(0);
    let board = lab.read("b.toml");
    design(&["--turns", "1"]).exits(1);
    assert_eq!(lab.read("b.toml"), board);
}

#[test]
fn init_restores_an_edited_config_only_by_force() {
    let lab = Lab::new();
    let config = "experiments/snake-scores.toml";
    lab.write(config, "mine").ludometer(&["init"]).exits(0);
    assert_eq!(lab.read(config), "mine");
    lab.ludometer(&["init", "--force"]).exits(0);
    assert!(lab.read(config).contains("snake.scores"));
}
