//! The configs, commands, code and links in the docs.

use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::common::{Lab, in_repo, mentions, require_tools, without_elapsed_time};

fn pages() -> Vec<(PathBuf, String)> {
    let docs = ["docs/guides", "docs/reference", "docs/methods"]
        .into_iter()
        .flat_map(|folder| fs::read_dir(in_repo(folder)).unwrap())
        .map(|page| page.unwrap().path())
        .sorted();
    docs.filter(|path| path.extension().unwrap() == "md")
        .chain(["README.md", "CHANGELOG.md"].map(in_repo))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

struct Block<'a> {
    language: &'a str,
    /// The name under which the reader is to save the block. It follows the language on the fence.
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

/// The name by which a link refers to the heading on this line.
fn anchor(line: &str) -> String {
    let mut heading = line.trim_start_matches('#').trim().to_lowercase();
    heading.retain(|letter| letter.is_alphanumeric() || " -_".contains(letter));
    heading.replace(' ', "-")
}

#[test]
fn every_link_leads_to_a_file_or_a_heading() {
    for (path, text) in pages() {
        let links = text.split("](").skip(1);
        let links = links.filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("http")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                path.clone()
            } else {
                path.with_file_name(file)
            };
            assert!(target.exists(), "{link} in {path:?}");
            if !section.is_empty() {
                let page = fs::read_to_string(target).unwrap();
                let mut headings = page.lines().filter(|line| line.starts_with('#'));
                assert!(
                    headings.any(|line| anchor(line) == section),
                    "{link} in {path:?}"
                );
            }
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
fn every_config_runs_to_its_report_and_every_board_is_solved() {
    require_tools!("python3", "valgrind");
    let lab = checkout();
    for (_, page) in pages() {
        for block in blocks_of(&page).filter(|block| block.language == "python") {
            if let Some(file) = block.file {
                lab.write(file, block.text);
            }
        }
    }
    for block in blocks("toml") {
        if block.lines().any(|line| line.starts_with("kind =")) {
            lab.run(&block, &["--trials", "2"]).exits(0);
            assert!(
                !lab.table("summary.csv").is_empty() || !lab.table("measurements.csv").is_empty(),
                "{block}"
            );
            assert_eq!(lab.table("failures.csv"), [], "{block}");
            assert_ne!(lab.report_text("answer").trim(), "", "{block}");
            assert!(
                lab.read("results/index.html").contains("x/report.html"),
                "{block}"
            );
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
    require_tools!("java", "javac", "python3", "valgrind");
    let mut mismatches = Vec::new();
    for (path, page) in pages() {
        if !page.contains("```console") {
            continue;
        }
        let lab = checkout();
        for block in blocks_of(&page) {
            if let Some(file) = block.file {
                lab.write(file, block.text);
            }
            if block.language == "console" {
                for step in block.text.split("$ ludometer ").skip(1) {
                    mismatches.extend(find_mismatch(&lab, &path, step));
                }
            }
        }
    }
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}

/// Runs one step of a `console` block: a line of arguments, and the output shown below it.
/// Describes the first part of that output which the command did not print.
fn find_mismatch(lab: &Lab, page: &Path, step: &str) -> Option<String> {
    let (command, shown) = step.split_once('\n').unwrap();
    let words = shlex::split(command.split(" > ").next().unwrap()).unwrap();
    let args: Vec<&str> = words.iter().map(String::as_str).collect();
    let printed = without_elapsed_time(&lab.ludometer(&args).exits(0).stdout);
    let shown = without_elapsed_time(shown);
    let missing = shown.split("…\n").find(|part| !printed.contains(part))?;
    Some(format!(
        "{page:?} shows\n{missing}\nbut the output is\n{printed}"
    ))
}

#[test]
fn no_command_or_config_hides_in_a_block_that_is_not_run() {
    let is_sample = |line: &&str| {
        ["ludometer ", "$ ", "kind ="]
            .iter()
            .any(|start| line.starts_with(start))
    };
    assert_eq!(blocks("text").concat().lines().find(is_sample), None);
}

#[test]
fn every_command_marked_sh_runs() {
    require_tools!("java", "javac", "python3", "valgrind");
    let lab = checkout();
    let lines = blocks("sh").concat();
    for words in lines
        .lines()
        .map(|line| shlex::split(line).unwrap())
        .filter(|words| !words.is_empty())
    {
        let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
        assert_eq!(words.remove(0), "ludometer");
        // The full runs take minutes, or a cluster. `growth` is cut short by its sizes, since a
        // short budget could run out on a busy machine.
        match words[0] {
            "run" if words.contains(&"--shard") => words.extend(["--trials", "4"]),
            "run" | "submit" => words.insert(1, "--dry-run"),
            // With --web it would serve its page until Ctrl-C.
            "play" => words.retain(|&word| word != "--web"),
            "growth" => drop(words.splice(1..1, ["--budget", "300", "--to", "6"])),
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
fn the_python_sample_plays_legal_moves() {
    require_tools!("python3");
    let lab = Lab::new();
    let page = fs::read_to_string(in_repo("docs/guides/agents.md")).unwrap();
    let agent = blocks_of(&page).find(|block| block.language == "python");
    lab.write("bot.py", agent.unwrap().text);
    let config = "kind = 'snake.scores'\n[params]\nagent = ['greedy', 'astar', 'mine']\n[agents.mine]\ncommand = ['python3', 'bot.py']";
    let ran = lab.run(config, &["--trials", "10", "--set", "size=4"]);
    ran.exits(0);
    let fields = [
        ("metric", "score"),
        ("level_a", "greedy"),
        ("level_b", "mine"),
    ];
    assert!(lab.row("comparisons.csv", &fields).number("ci_high") < 0.0);
    let forfeits = lab.row("summary.csv", &[("metric", "forfeits"), ("agent", "mine")]);
    assert_eq!(forfeits.number("max"), 0.0);
    for warning in ran.warnings() {
        // Ten games give a skewed sample, and a busy machine can make Python slow to start.
        assert!(
            mentions(&warning, "skewed") || mentions(&warning, "start_timeout"),
            "{warning}"
        );
    }
    assert!(lab.table("failures.csv").is_empty());
}
