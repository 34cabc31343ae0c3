//! `submit`: its scripts alone, and on a real Slurm.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::common::{Lab, PlannedTrials, Ran, assert_line_with, element_text};
use crate::processes::wait_until;

const CONFIG: &str = "it's \"a\" $dir/x.toml";
const OUT: &str = "out my%20stuff 'o' \"k\" a\\b";

/// A lab with a finished local run of a program that waits while a file `hold-N-TRIAL` exists.
fn lab() -> Lab {
    let lab = Lab::new();
    let script = r#"while [ -e "hold-$1-$3" ]; do touch held; sleep 0.1; done; echo "{\"draw\": $(($2 % $1)), \"time\": 1e-6}""#;
    lab.write("it's \"a\" $dir/job.sh", script);
    lab.write(CONFIG, "kind = 'program'\ncommand = ['sh', 'job.sh', '{n}', '{seed}', '{trial}']\ntrials = 6\n[params]\nn = 10");
    lab.ludometer(&["run", CONFIG, "--set", "n=[100, 1000]", "--out", "local"])
        .exits(0);
    lab
}

fn submit(lab: &Lab, more: &[&str]) -> Command {
    lab.command(
        &[
            &[
                "submit",
                CONFIG,
                "--shards",
                "3",
                "--set",
                "n=[100, 1000]",
                "--out",
                OUT,
            ],
            more,
        ]
        .concat(),
    )
}

#[test]
fn without_slurm_submit_points_to_shard_and_a_dry_run_still_prints_the_scripts() {
    let lab = Lab::new();
    lab.write(CONFIG, "kind = 'program'\ncommand = ['/bin/sh']");
    Ran::of(submit(&lab, &[]).env("PATH", ""))
        .exits(2)
        .warns("sbatch")
        .warns("--shard I/N");
    Ran::of(submit(&lab, &["--dry-run"]).env("PATH", ""))
        .exits(0)
        .prints("#SBATCH --array=1-3")
        .prints("report");
    Ran::of(&mut submit(&lab, &["--", "--array=1-2"]))
        .exits(2)
        .warns("--shards");
    assert!(!lab.path(OUT).exists());
}

#[test]
fn the_scripts_run_from_anywhere_and_refuse_inputs_that_have_changed() {
    let lab = lab();
    lab.write(
        "bin/sbatch",
        "#!/bin/sh\nprintf '%s\\n' \"$@\" >> sbatch.log; echo 'Node 7 is down'; echo '41;cluster'",
    );
    std::fs::set_permissions(
        lab.path("bin/sbatch"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let path = format!(
        "{}:{}",
        lab.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    Ran::of(submit(&lab, &["--", "--comment=two words"]).env("PATH", path)).exits(0);
    let log = lab.read("sbatch.log");
    assert!(
        log.contains("\n--comment=two words\n--dependency=afterany:41\n"),
        "{log}"
    );
    let scripts: Vec<&str> = log.lines().filter(|line| line.ends_with(".sh")).collect();
    let run = |script: &str, task: &str| {
        let mut command = Command::new("sh");
        let ran = Ran::of(
            command
                .arg(script)
                .env("SLURM_ARRAY_TASK_ID", task)
                .current_dir("/"),
        );
        let log = if task.is_empty() {
            "report.log".into()
        } else {
            format!("shard-{task}.log")
        };
        let stderr = std::fs::read_to_string(Path::new(script).with_file_name(log)).unwrap();
        Ran { stderr, ..ran }
    };

    lab.write(CONFIG, "the frozen copy is what runs");
    run(scripts[0], "1").exits(0);
    run(scripts[1], "")
        .exits(1)
        .warns("missing … n = 100 … 4 of 6");
    for task in ["2", "3"] {
        run(scripts[0], task).exits(0);
    }
    run(scripts[1], "").exits(0);
    assert_eq!(
        lab.reproducible(&format!("{OUT}/x")),
        lab.reproducible("local/x")
    );
    lab.write("it's \"a\" $dir/job.sh", "true");
    run(scripts[0], "1").exits(2).warns("job.sh … changed");
}

#[test]
#[ignore = "needs a running Slurm; .ci/run starts one"]
fn a_submitted_run_equals_a_local_one_even_after_a_task_is_cancelled() {
    let lab = lab();
    let slurm = |words: &[&str]| {
        Ran::of(Command::new(words[0]).args(&words[1..]))
            .exits(0)
            .stdout
            .clone()
    };
    let drained = || {
        wait_until("the queue is empty", || {
            slurm(&["squeue", "--noheader"]).is_empty()
        })
    };
    let folder = format!("{OUT}/x");

    // The second trial of the first cell is dealt to the second shard.
    lab.write("it's \"a\" $dir/hold-100-2", "");
    let submitted = Ran::of(&mut submit(&lab, &["--", "--time=5"]));
    let array = submitted
        .exits(0)
        .stdout
        .split("as job ")
        .nth(1)
        .unwrap()
        .lines()
        .next()
        .unwrap();
    wait_until("the second shard is under way", || {
        lab.path("it's \"a\" $dir/held").exists()
    });
    slurm(&["scancel", &format!("{array}_2")]);
    drained();
    let page = lab.read(&format!("{folder}/report.html"));
    assert_line_with(&element_text(&page, "caveats").unwrap(), "missing");
    assert!(
        !lab.read(&format!("{folder}/failures.csv"))
            .contains("signal")
    );
    lab.ludometer(&["report", &folder])
        .exits(1)
        .warns("missing … n = 1000");

    std::fs::remove_file(lab.path("it's \"a\" $dir/hold-100-2")).unwrap();
    let resubmitted = Ran::of(&mut submit(&lab, &[]));
    assert_eq!(
        resubmitted.exits(0).planned_trials(),
        PlannedTrials {
            stored: 8,
            to_run: 4
        }
    );
    drained();
    assert_eq!(lab.reproducible(&folder), lab.reproducible("local/x"));
}

#[test]
#[ignore = "needs a running Slurm; .ci/run starts one"]
fn a_task_keeps_to_its_share_of_the_node_and_slurm_keeps_its_log() {
    let lab = Lab::new();
    lab.write("x.toml", "kind = 'hex.random'\ntrials = 10");
    lab.ludometer(&[
        "submit",
        "x.toml",
        "--shards",
        "1",
        "--",
        "--cpus-per-task=1",
    ])
    .exits(0);
    let submission = std::fs::read_dir(lab.path("results/x/slurm"))
        .unwrap()
        .next()
        .unwrap();
    let log = submission.unwrap().path().join("report.log");
    let has_ended = || std::fs::read_to_string(&log).is_ok_and(|log| log.contains("report.html"));
    wait_until("the report is made", has_ended);
    assert_eq!(lab.manifest()["host"]["cores"], 1);
}
