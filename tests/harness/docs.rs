//! The configs, commands, code and links in the docs.

use std::fs;
use std::path::PathBuf;

use crate::common::{Lab, in_repo};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(in_repo("docs"))
        .unwrap()
        .flatten()
        .map(|page| page.path());
    docs.filter(|path| path.extension().unwrap() == "md")
        .chain(["README.md", "CHANGELOG.md"].map(in_repo))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

struct Block<'a> {
    language: &'a str,
    /// What the reader is to save it as, which follows the language on its fence.
    file: Option<&'a str>,
    text: &'a str,
}

fn blocks_of(page: &str) -> impl Iterator<Item = Block<'_>> {
    page.split("```").skip(1).step_by(2).map(|block| {
        let (fence, text) = block.split_once('\n').unwrap();
        let mut words = fence.split(' ');
        Block {
            language: words.next().unwrap(),
            file: words.next(),
            text,
        }
    })
}

fn blocks(language: &str) -> Vec<String> {
    let pages = pages();
    let all = pages.iter().flat_map(|(_, page)| blocks_of(page));
    all.filter(|block| block.language == language)
        .map(|block| block.text.to_owned())
        .collect()
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, text) in pages() {
        let targets = text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.starts_with("http")) {
            assert!(
                path.parent().unwrap().join(target).exists(),
                "{target} in {path:?}"
            );
        }
    }
}

/// A folder that looks like a checkout, as far as the docs use one.
fn checkout() -> Lab {
    let lab = Lab::new();
    lab.copy_in("examples", "examples")
        .ludometer(&["init"])
        .exits(0);
    let agent = lab.read("examples/agents/hex_shortest_path.py");
    lab.write("v1.py", &agent).write("v2.py", &agent);
    lab
}

#[test]
fn every_config_runs_and_every_board_is_solved() {
    let lab = checkout();
    for block in blocks("toml") {
        if block.lines().any(|line| line.starts_with("kind =")) {
            lab.run(&block, &["--trials", "2", "--shard", "1/1"])
                .exits(0);
            fs::remove_dir_all(lab.path("results")).unwrap();
        } else {
            lab.write("board.toml", &block)
                .ludometer(&["ladders", "solve", "board.toml"])
                .exits(0);
        }
    }
}

/// In a block marked `console`, each command prints what is shown under it, with `…` for lines left out.
#[test]
fn each_page_can_be_followed_and_prints_what_it_shows() {
    let untimed = |text: &str| {
        let line = |line: &str| match (line.split_once(" in "), line.split_once(" s; ")) {
            (Some((before, _)), Some((_, after))) => format!("{before} {after}\n"),
            _ => format!("{line}\n"),
        };
        text.lines().map(line).collect::<String>()
    };
    for (path, page) in pages()
        .iter()
        .filter(|(_, page)| page.contains("```console"))
    {
        let lab = checkout();
        for Block {
            language,
            file,
            text,
        } in blocks_of(page)
        {
            file.into_iter().for_each(|file| _ = lab.write(file, text));
            for step in text
                .split("$ ludometer ")
                .skip(1)
                .filter(|_| language == "console")
            {
                let (command, shown) = step.split_once('\n').unwrap();
                let words = shlex::split(command.split(" > ").next().unwrap()).unwrap();
                let ran = lab.ludometer(&Vec::from_iter(words.iter().map(String::as_str)));
                let printed = untimed(&ran.exits(0).stdout);
                for part in untimed(shown).split("…\n") {
                    assert!(
                        printed.contains(part),
                        "{path:?} shows\n{part}\nand not\n{printed}"
                    );
                }
            }
        }
    }
}

#[test]
fn no_command_or_config_hides_in_a_block_that_is_not_run() {
    let is_sample = |line: &&str| {
        ["ludometer ", "$ ", "kind ="]
            .iter()
            .any(|it| line.starts_with(it))
    };
    assert_eq!(blocks("text").concat().lines().find(is_sample), None);
}

#[test]
fn every_command_marked_sh_runs() {
    let lab = checkout();
    let lines = blocks("sh").concat();
    for words in lines
        .lines()
        .map(|line| shlex::split(line).unwrap())
        .filter(|words| !words.is_empty())
    {
        let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
        assert_eq!(words.remove(0), "ludometer");
        // The full runs take minutes, or a cluster.
        match words[0] {
            "run" if words.contains(&"--shard") => words.extend(["--trials", "4"]),
            "run" | "submit" => words.insert(1, "--dry-run"),
            "growth" => drop(words.splice(1..1, ["--budget", "6"])),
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
    lab.example("pipeline", &[])
        .exits(0)
        .prints("agent = astar: Some(")
        .prints("report.html");
    lab.write(
        "x.toml",
        "kind = 'sort'\ntrials = 3\n[params]\nstable = [true, false]\nlength = 10_000",
    );
    lab.example("timed_sorts", &["run", "x.toml"]).exits(0);
    let heap = |stable| {
        lab.row(
            "measurements.csv",
            &[("metric", "heap"), ("stable", stable)],
        )
        .number("max")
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
    assert!(
        ran.stderr
            .lines()
            .all(|line| line.starts_with("warning: Skewed")),
        "{}",
        ran.stderr
    );
    assert!(lab.table("failures.csv").is_empty());
}
