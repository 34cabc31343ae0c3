//! The configs, commands, code and links in the docs.

use std::fs;
use std::path::PathBuf;

use crate::common::{Lab, in_repo};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(in_repo("docs")).unwrap().flatten().map(|page| page.path());
    docs.chain([in_repo("README.md")])
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn blocks(language: &str) -> Vec<String> {
    let of_page = |(_, text): (PathBuf, String)| {
        let fenced = text.split("```").skip(1).step_by(2);
        fenced
            .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned()))
            .collect::<Vec<_>>()
    };
    pages().into_iter().flat_map(of_page).collect()
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, text) in pages() {
        let targets = text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.starts_with("http")) {
            assert!(path.parent().unwrap().join(target).exists(), "{target} in {path:?}");
        }
    }
}

/// A folder that looks like a checkout, as far as the docs use one.
fn checkout() -> Lab {
    let lab = Lab::new();
    lab.copy_in("examples", "examples").ludometer(&["init"]).exits(0);
    lab
}

#[test]
fn every_config_runs_and_every_board_is_solved() {
    let lab = checkout();
    for block in blocks("toml") {
        if block.lines().any(|line| line.starts_with("kind =")) {
            lab.run(&block, &["--trials", "2", "--shard", "1/1"]).exits(0);
            fs::remove_dir_all(lab.path("results")).unwrap();
        } else {
            lab.write("board.toml", &block).ludometer(&["ladders", "solve", "board.toml"]).exits(0);
        }
    }
}

/// Blocks marked `sh` are run. Those marked `text` need a build, another tool or the reader's files.
#[test]
fn every_command_runs() {
    let lab = checkout();
    let lines = blocks("sh").concat();
    for words in lines.lines().filter_map(shlex::split).filter(|words| !words.is_empty()) {
        let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
        assert_eq!(words.remove(0), "ludometer");
        // The full runs take minutes, or a cluster.
        match words[0] {
            "run" if words.contains(&"--shard") => words.extend(["--trials", "4"]),
            "run" | "submit" => words.insert(1, "--dry-run"),
            _ => {}
        }
        lab.ludometer(&words).exits(0);
    }
}

#[test]
fn the_rust_samples_are_examples_that_run() {
    let code = |name| {
        let example = fs::read_to_string(in_repo(&format!("examples/{name}.rs"))).unwrap();
        example.split_once("\n\n").unwrap().1.to_owned()
    };
    assert_eq!(blocks("rust"), ["timed_sorts", "pipeline"].map(code));
    let lab = Lab::new();
    lab.example("pipeline", &[]).exits(0).prints("agent = astar: Some(").prints("report.html");
    lab.write(
        "x.toml",
        "kind = 'sort'\ntrials = 3\n[params]\nstable = [true, false]\nlength = 10_000",
    );
    lab.example("timed_sorts", &["run", "x.toml"]).exits(0);
    let heap = |stable| {
        lab.row("measurements.csv", &[("metric", "heap"), ("stable", stable)]).number("max")
    };
    assert!(heap("false") == 0.0 && heap("true") >= 40_000.0);
}

#[test]
fn the_python_sample_plays() {
    let lab = Lab::new();
    lab.write("bot.py", blocks("python").concat());
    let config = "kind = 'snake.scores'\n[params]\nagent = ['greedy', 'astar', 'mine']\n[agents.mine]\ncommand = ['python3', 'bot.py']";
    let ran = lab.run(config, &["--trials", "10", "--set", "size=4"]);
    ran.exits(0).prints("higher for greedy than for mine");
    assert_eq!(ran.stderr, "");
}
