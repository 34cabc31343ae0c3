//! No result of other code is reused, or stored.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Stdio};

use crate::common::{Lab, Ran, assert_line_with, require_tools};
use crate::processes::wait_until;
use crate::reuse::FIRST_MOVE_BOT;

/// A program that reports a number from its module `lib`. It also reports a fixed time, since a real
/// one that a busy machine has stretched would count as a change.
const MAIN: &str = "import lib\nprint('{\"x\": %d, \"time\": 1e-6}' % lib.X)";

fn mean(lab: &Lab) -> f64 {
    lab.row("summary.csv", &[("metric", "x")]).number("mean")
}

#[test]
fn an_edited_module_is_noticed_however_the_script_is_started() {
    require_tools!("python3");
    for command in [
        "['python3', '-B', 'main.py']",
        "['python3', '-B', '-m', 'main']",
        "['sh', '-c', 'python3 -B main.py']",
        "['./wrapper']",
    ] {
        let lab = Lab::new();
        lab.write("main.py", MAIN).write("lib.py", "X = 2");
        lab.write(
            "wrapper",
            "#!/bin/sh\nexec python3 -B \"$(dirname \"$0\")/main.py\"",
        );
        fs::set_permissions(lab.path("wrapper"), fs::Permissions::from_mode(0o755)).unwrap();
        let config = format!("kind = 'program'\ntrials = 1\ncommand = {command}");
        lab.run(&config, &[]).exits(0);
        lab.run(&config, &[]).reused(1);
        lab.write("lib.py", "X = 3").run(&config, &[]).reused(0);
        assert_eq!(mean(&lab), 3.0, "{command}");
    }
}

#[test]
fn the_modules_of_a_linked_script_are_those_beside_its_target() {
    require_tools!("python3");
    let lab = Lab::new();
    lab.write("real/main.py", MAIN);
    std::os::unix::fs::symlink("real/main.py", lab.path("main.py")).unwrap();
    for x in [2, 3] {
        let config = "kind = 'program'\ntrials = 1\ncommand = ['python3', '-B', 'main.py']";
        lab.write("real/lib.py", format!("X = {x}"))
            .run(config, &[])
            .exits(0);
        assert_eq!(mean(&lab), f64::from(x));
    }
}

#[test]
fn a_file_that_a_setting_names_counts_for_its_own_cell_alone() {
    require_tools!("python3");
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 2\nparams = { agent = 'mine', size = 3 }\n\
                  agents.mine = { command = ['python3', 'bot.py'], model = ['a.bin', 'b.bin'] }";
    lab.write("bot.py", include_str!("../../examples/agents/snake.py"));
    lab.write("a.bin", "1")
        .write("b.bin", "2")
        .run(config, &[])
        .exits(0);
    lab.write("b.bin", "3").run(config, &[]).ran(2).reused(2);
}

#[test]
fn a_module_that_is_edited_to_match_another_makes_a_new_cell() {
    require_tools!("python3");
    let lab = Lab::new();
    let config = "kind = 'program'\ncommand = ['python3', 'main.py']";
    let identity = |c: &str| {
        lab.write("main.py", "import a, b, c")
            .write("a.py", "X = 1")
            .write("b.py", "X = 2");
        lab.write("c.py", "X = 1")
            .write("a.py", c)
            .run(config, &["--trials", "1"])
            .exits(0);
        lab.manifest()["config"]["cells"][0]["id"].clone()
    };
    assert_ne!(identity("X = 1"), identity("X = 2"));
}

#[test]
fn a_file_that_is_both_a_board_and_an_argument_has_the_same_hashes_in_any_order() {
    require_tools!("python3");
    let identities = |openings: &str| {
        let lab = Lab::new();
        lab.write("a.txt", "a1\n")
            .write("b.txt", "b2\n")
            .write("bot.py", FIRST_MOVE_BOT);
        let config = format!(
            "kind = 'hex.match'\ntrials = 1\nagents.mine = {{ command = ['python3', 'bot.py'], book = 'a.txt' }}
             [params]\nside = 3\nagent = 'mine'\nopponent = 'random'\nopening = {openings}"
        );
        lab.run(&config, &[]).exits(0);
        let cells = lab.manifest()["config"]["cells"]
            .as_array()
            .unwrap()
            .clone();
        BTreeSet::from_iter(cells.iter().map(|cell| cell["id"].to_string()))
    };
    assert_eq!(
        identities("['a.txt', 'b.txt']"),
        identities("['b.txt', 'a.txt']")
    );
}

const HELD: &str = "kind = 'program'\ntrials = 4\ncommand = ['sh', 'job.sh', '{trial}', 'x.json']";
/// The third trial waits for as long as the file `hold` is there.
const JOB: &str = "while [ $1 = 3 ] && [ -e hold ]; do touch held; sleep 0.02; done; cat $2";

fn held_run(lab: &Lab, flags: &[&str]) -> Child {
    lab.write("job.sh", JOB)
        .write("x.json", "{\"x\": 2}")
        .write("hold", "")
        .write("x.toml", HELD);
    let mut command = lab.command(&[&["run", "x.toml"], flags].concat());
    let run = command
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    wait_until("the third trial is under way", || lab.path("held").exists());
    run
}

fn release(lab: &Lab, run: Child) -> Ran {
    fs::remove_file(lab.path("hold")).unwrap();
    run.wait_with_output().unwrap().into()
}

#[test]
fn no_trial_is_kept_once_the_script_has_been_edited_even_if_that_is_undone() {
    let lab = Lab::new();
    let run = held_run(&lab, &[]);
    lab.write("job.sh", format!("{JOB} # edited"))
        .write("job.sh", JOB);
    release(&lab, run).exits(1).warns("job.sh … changed");
    // With --reuse, every trial that was stored is kept, whatever its timing.
    lab.run(HELD, &["--reuse"]).exits(0).ran(2).reused(2);
}

#[test]
fn results_are_shown_and_never_reused_where_their_data_changed_under_them() {
    let lab = Lab::new();
    let run = held_run(&lab, &[]);
    lab.write("x.json", "{\"x\": 40}");
    release(&lab, run).exits(0).warns("x.json … changed");
    assert_eq!(mean(&lab), 21.0);
    assert_line_with(&lab.index_text(), "x.json … changed");
    lab.write("x.json", "{\"x\": 2}")
        .run(HELD, &[])
        .exits(0)
        .reused(0);
    assert_eq!(mean(&lab), 2.0);
}

#[test]
fn an_input_that_changes_during_a_run_spoils_only_the_cells_that_read_it() {
    require_tools!("python3");
    let lab = Lab::new();
    let config = "kind = 'snake.scores'\ntrials = 3\nparams = { agent = ['greedy', 'a', 'b'], size = 3 }
                  agents.a = { command = ['python3', 'bot.py'], inputs = 'a.bin' }
                  agents.b = { command = ['sh', '-c', 'echo 2 > b.bin; python3 bot.py'], inputs = 'b.bin' }";
    lab.write("bot.py", FIRST_MOVE_BOT)
        .write("a.bin", "1")
        .write("b.bin", "1");
    lab.run(config, &[])
        .exits(0)
        .warns("agent = b … b.bin … changed");
    lab.write("b.bin", "1").run(config, &[]).ran(3).reused(6);
}

#[test]
fn fresh_leaves_a_running_shard_alone_and_a_shard_notices_a_lost_journal() {
    let lab = Lab::new();
    let run = held_run(&lab, &["--shard", "1/1"]);
    lab.ludometer(&["run", "x.toml", "--fresh"])
        .exits(1)
        .warns("another run");
    fs::remove_file(&lab.journal_files()[0]).unwrap();
    release(&lab, run).exits(1).warns("journal … deleted");
}

#[test]
fn a_partial_file_is_swept_only_once_its_writer_is_known_to_be_gone() {
    let lab = Lab::new();
    let [live, old] = [
        "results/x/.node7.1.a.partial",
        "results/x/.node7.1.b.partial",
    ];
    lab.write(live, "").write(old, "");
    let file = fs::File::options().write(true).open(lab.path(old)).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    lab.run("kind = 'hex.random'\ntrials = 1", &["--shard", "1/1"])
        .exits(0);
    assert!(lab.path(live).exists() && !lab.path(old).exists());
}
