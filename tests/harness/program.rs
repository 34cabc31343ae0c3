//! The `program` kind, and claims about what it measures.

use crate::common::{Lab, assert_line_with, assert_mentions, has_line_with, require_tools};
use crate::processes::{recorded, start, survivors, wait_until};

/// A config that runs `script` in a shell, with `$1` as n, `$2` as the seed and `$3` as the trial.
pub fn shell(lab: &Lab, script: &str, rest: &str) -> String {
    lab.write("job.sh", script);
    format!(
        "kind = 'program'\ncommand = ['sh', 'job.sh', '{{n}}', '{{seed}}', '{{trial}}']\n{rest}"
    )
}

/// The lines that timed trials have added to `file`. A trial is taken again if the machine stalls
/// during it, so a line that repeats the one before is dropped.
pub fn logged_trials(lab: &Lab, file: &str) -> Vec<String> {
    let mut lines: Vec<String> = lab.read(file).lines().map(str::to_owned).collect();
    lines.dedup();
    lines
}

#[test]
fn arguments_reach_the_program_as_text_and_its_numbers_become_metrics() {
    let lab = Lab::new();
    let script = r#"printf '%s\n' "$3 $1" >> seen; echo "{\"got\": $2, \"nth\": $3, \"n\": 0, \"time\": 7e-6}""#;
    lab.run(
        &shell(
            &lab,
            script,
            "trials = 2\n[params]\nn = ['$(touch hit); *', '=1+1']",
        ),
        &[],
    )
    .exits(0);
    let mut seen = logged_trials(&lab, "seen");
    // Cells take turns, and after the first round their order is random.
    seen[2..].sort();
    assert_eq!(
        seen,
        ["1 $(touch hit); *", "1 =1+1", "2 $(touch hit); *", "2 =1+1"]
    );
    assert!(
        lab.read("results/x/trials.csv")
            .starts_with("n,trial,got,nth\n")
    );
    let rows = lab.table("trials.csv");
    assert_eq!(
        rows.iter().map(|row| row.number("nth")).collect::<Vec<_>>(),
        [1.0, 2.0, 1.0, 2.0]
    );
    assert!(
        rows[0].text("got") == rows[2].text("got") && rows[0].text("got") != rows[1].text("got")
    );
    assert_eq!(
        lab.row("measurements.csv", &[("metric", "time"), ("n", "'=1+1")])
            .number("mean"),
        7e-6
    );
}

#[test]
fn a_reported_time_above_the_wall_time_gives_way_to_it_in_every_cell() {
    let lab = Lab::new();
    // The second is a Unix timestamp. The first would pass for a timing on its own.
    let rest = "trials = 1\n[params]\nn = ['1e-9', '1700000000']";
    lab.run(&shell(&lab, r#"echo "{\"time\": $1}""#, rest), &[])
        .exits(0)
        .warns("wall time");
    let samples = lab.table("samples.csv");
    assert!(
        samples
            .iter()
            .all(|row| (1e-5..60.0).contains(&row.number("time"))),
        "{samples:?}"
    );
    assert!(samples.len() == 2 && samples[0].0.keys().all(|column| !column.contains('#')));
}

#[test]
fn a_failed_trial_stays_out_of_the_means_and_alone_is_tried_again() {
    let lab = Lab::new();
    let script = r#"[ "$3" != 2 ] || [ -e mended ] || { echo "no luck" >&2; exit 4; }; echo "{\"nth\": $3}""#;
    let config = shell(&lab, script, "trials = 4\n[params]\nn = 1");
    lab.run(&config, &["--shard", "1/1", "--out", "alone"])
        .exits(1)
        .warns("1 trial … failed");
    lab.run(&config, &[]).exits(1).warns("no luck");
    let row = lab.row("summary.csv", &[("metric", "nth")]);
    assert_eq!(
        ["count", "failed", "mean"].map(|column| row.number(column)),
        [3.0, 1.0, 8.0 / 3.0]
    );
    assert_line_with(&lab.caveats(), "failed");
    // Without --reuse, the new file would have every trial timed again.
    lab.write("mended", "")
        .run(&config, &["--reuse"])
        .exits(0)
        .ran(1);
    assert_eq!(
        lab.row("summary.csv", &[("metric", "nth")])
            .number("failed"),
        0.0
    );
    let failure = lab.row("failures.csv", &[("trial", "2")]);
    assert_mentions(failure.text("error"), "status 4 … no luck");
}

#[test]
fn editing_the_program_or_an_input_invalidates_results_but_a_time_limit_does_not() {
    let lab = Lab::new();
    lab.write("data/a.txt", "1");
    let rest = "trials = 1\ninputs = ['data']\n[params]\nn = 1";
    lab.run(&shell(&lab, "true", rest), &[]).exits(0);
    let stored = |config: String| lab.run(&config, &["--dry-run"]).planned_trials().stored == 1;
    assert!(stored(shell(&lab, "true", &format!("timeout = 9\n{rest}"))));
    assert!(!stored(shell(&lab, "true ", rest)));
    lab.write("data/a.txt", "2");
    assert!(!stored(shell(&lab, "true", rest)));
}

#[test]
fn rss_measures_the_program_and_not_the_harness() {
    require_tools!("python3");
    let lab = Lab::new();
    // The first config makes the harness itself large.
    lab.write(
        "a.toml",
        "kind = 'hex.random'\ntrials = 1_000_000\n[params]\nside = 3",
    );
    let script = r#"[ "$1" = 0 ] || exec python3 -c "held = b'x' * $1""#;
    lab.write(
        "x.toml",
        shell(&lab, script, "trials = 2\n[params]\nn = [200_000_000, 0]"),
    );
    lab.ludometer(&["run", "a.toml", "x.toml"]).exits(0);
    let rss = |n| {
        lab.row("measurements.csv", &[("metric", "rss"), ("n", n)])
            .number("max")
    };
    assert!(
        (2e8..2.4e8).contains(&rss("200000000")) && rss("0") < 6e6,
        "{} {}",
        rss("200000000"),
        rss("0")
    );
}

/// A script that starts a child, records both process ids, and never ends.
const HANGS_WITH_A_CHILD: &str =
    "echo stuck >&2; sleep 600 & echo $! >> pids; echo $$ >> pids; sleep 600";

#[test]
fn no_orphan_outlives_a_time_limit() {
    // On a busy machine, a short limit can end the script before it has started its child.
    for timeout in [0.25, 2.0, 30.0] {
        let lab = Lab::new();
        let rest = format!("trials = 1\ntimeout = {timeout}\n[params]\nn = 1");
        let ran = lab.run(&shell(&lab, HANGS_WITH_A_CHILD, &rest), &[]);
        ran.exits(1).warns(&format!("timed out … {timeout} s"));
        assert_eq!(survivors(&lab), [""; 0]);
        assert_eq!(lab.table("samples.csv"), []);
        if recorded(&lab).len() >= 2 {
            ran.warns("stuck");
            return;
        }
    }
    panic!("the script never started its child");
}

#[test]
fn no_orphan_outlives_a_killed_run() {
    let lab = Lab::new();
    lab.write("x.toml", shell(&lab, HANGS_WITH_A_CHILD, "[params]\nn = 1"));
    let mut run = start(&lab, &["run", "x.toml"]);
    wait_until("the program has started", || recorded(&lab).len() == 2);
    run.kill().unwrap();
    run.wait().unwrap();
    wait_until("the program is gone", || survivors(&lab).is_empty());
}

#[test]
fn check_passes_only_when_every_claim_is_supported() {
    let lab = Lab::new();
    let script = r#"[ "$1" != 4096 ] && echo "{\"work\": $(($1 * ($1 - 1) / 2))}""#;
    let claim = |is: &str, max_size: u32| {
        let rest = format!(
            "trials = 1\n[params]\nn = {{ from = 8, to = {max_size}, factor = 2 }}\n[[claims]]\nmetric = 'work'\nover = 'n'\nis = '{is}'"
        );
        let status = lab
            .run(&shell(&lab, script, &rest), &["--check"])
            .status
            .unwrap();
        (
            status,
            lab.row("claims.csv", &[("claim", is), ("n", "")])
                .text("verdict")
                .to_owned(),
        )
    };
    assert_eq!(claim("Θ(n²)", 2048), (0, "supported".into()));
    assert!(lab.path("results/x/charts/claim-work.png").exists());
    assert_eq!(claim("O(n log n)", 2048), (3, "refuted".into()));
    assert_eq!(claim("O(n^2)", 16), (3, "inconclusive".into()));
    // With a failed cell, a claim can be refuted but not supported, and 1 outranks 3.
    assert_eq!(claim("O(n^2)", 4096), (1, "inconclusive".into()));
    assert_eq!(claim("O(n)", 4096), (1, "refuted".into()));
}

#[test]
fn each_trials_own_file_counts_and_a_written_one_is_warned_of() {
    let lab = Lab::new();
    let config = "kind = 'program'\ntrials = 2\ncommand = ['cat', '{trial}.json']";
    lab.write("1.json", r#"{"x": 1}"#)
        .write("2.json", r#"{"x": 2}"#)
        .run(config, &[])
        .exits(0);
    lab.write("2.json", r#"{"x": 4}"#).run(config, &[]).exits(0);
    assert_eq!(
        lab.row("summary.csv", &[("metric", "x")]).number("mean"),
        2.5
    );
    lab.write("2.json", r#"{"time": -4}"#)
        .run(config, &[])
        .exits(1)
        .warns("time … range");
    lab.run("kind = 'program'\ncommand = ['cp', '1.json', 'out']", &[])
        .exits(0)
        .warns("out … changed");
}

#[test]
fn numbers_reach_a_program_as_they_were_meant() {
    let lab = Lab::new();
    let sent = |values: &str| {
        let config = shell(
            &lab,
            "echo $1 >> seen",
            &format!("trials = 1\n[params]\nn = {values}"),
        );
        lab.write("seen", "").run(&config, &["--fresh"]).exits(0);
        logged_trials(&lab, "seen").join(" ")
    };
    assert_eq!(sent("[1e3, 2.5e3, 1.0, 1e-3, 7]"), "1000 2500 1.0 0.001 7");
    assert_eq!(
        sent("{ from = 1e2, to = 1e4, factor = 10 }"),
        "100 1000 10000"
    );
    assert_eq!(
        sent("{ from = 0.1, to = 0.4, step = 0.1 }"),
        "0.1 0.2 0.3 0.4"
    );
    assert_eq!(sent("{ from = 4, to = 14, factor = 1.5 }"), "4 6 9 14");
}

#[test]
fn an_input_with_a_placeholder_belongs_to_its_own_cell() {
    let lab = Lab::new();
    lab.write("data/1.txt", "a").write("data/2.txt", "b");
    let config = shell(
        &lab,
        "true",
        "trials = 1\ninputs = ['data/{n}.txt']\n[params]\nn = [1, 2]",
    );
    lab.run(&config, &[]).exits(0);
    lab.write("data/2.txt", "c")
        .run(&config, &["--reuse"])
        .exits(0)
        .ran(1);
    lab.run(&config, &["--set", "n=3"])
        .exits(2)
        .warns("data/3.txt");
}

#[test]
fn a_generator_makes_the_input_outside_the_measurement() {
    require_tools!("python3");
    let lab = Lab::new();
    lab.write(
        "make.py",
        "import sys\nheld = b'x' * 100_000_000\nprint('x' * int(sys.argv[1]))",
    );
    lab.write(
        "job.sh",
        r#"echo "{\"piped\": $(wc -c), \"filed\": $(wc -c < "$1")}""#,
    );
    let config = "kind = 'program'\ntrials = 1\ncommand = ['sh', 'job.sh', '{input}']
        generator = ['python3', 'make.py', '{n}']\n[params]\nn = 300_000";
    lab.run(config, &[]).exits(0);
    let row = lab.row("trials.csv", &[]);
    assert_eq!([row.number("piped"), row.number("filed")], [300_001.0; 2]);
    assert!(lab.row("samples.csv", &[]).number("rss") < 2e7);
    lab.write("make.py", "raise SystemExit('no ink')")
        .run(config, &[])
        .exits(1);
    let failure = lab.row("failures.csv", &[]);
    assert_mentions(failure.text("error"), "generator … no ink");
}

#[test]
fn a_managed_runtimes_memory_refutes_nothing() {
    let lab = Lab::new();
    lab.write("job.sh", r#"head -c $1 /dev/zero | tail -c $1 > /dev/null"#);
    std::os::unix::fs::symlink("/bin/sh", lab.path("node")).unwrap();
    let claim = |runtime: &str| {
        let config = format!(
            "kind = 'program'\ntrials = 1\ncommand = ['{runtime}', 'job.sh', '{{n}}']
            [params]\nn = {{ from = 2e6, to = 128e6, factor = 2 }}
            [[claims]]\nmetric = 'rss'\nover = 'n'\nis = 'O(1)'"
        );
        lab.run(&config, &[]).exits(0);
        lab.row("claims.csv", &[])
    };
    assert_eq!(claim("sh").text("verdict"), "refuted");
    let held_back = claim("./node");
    assert_eq!(held_back.text("verdict"), "inconclusive");
    assert_mentions(held_back.text("note"), "node … collector");
}

#[test]
fn true_and_false_get_wilsons_interval_and_mcnemars_test() {
    let lab = Lab::new();
    let config = "kind = 'program'\ntrials = 10\ncommand = ['sh', 'job.sh', '{trial}', '{n}']\nparams.n = [6, 10]\n\
                  checks = [{ metric = 'ok', at_least = 0.9, where = { n = 10 } }]";
    let script =
        r#"[ $1 -le $2 ] && echo '{"ok": true, "bit": 1}' || echo '{"ok": false, "bit": 0}'"#;
    let ran = lab.write("job.sh", script).run(config, &["--check"]);
    ran.exits(3).warns("bit … 0 or 1");
    let all = lab.row("summary.csv", &[("metric", "ok"), ("n", "10")]);
    assert!((all.number("ci_low") - 0.7225).abs() < 1e-4);
    assert_eq!(
        lab.row("comparisons.csv", &[("metric", "ok")])
            .number("p_value"),
        0.125
    );
    assert!(
        lab.read("results/x/trials.csv")
            .starts_with("n,trial,bit,ok\n")
    );
}

#[test]
fn a_few_skewed_values_are_warned_of_and_even_ones_are_not() {
    let lab = Lab::new();
    let config = "kind = 'program'\ntrials = 8\ncommand = ['sh', 'job.sh', '{trial}']";
    lab.write(
        "job.sh",
        r#"echo "{\"even\": $1, \"wild\": $((1 << 2 * $1))}""#,
    );
    let ran = lab.run(config, &[]);
    ran.exits(0).warns("skewed … `wild` … 8");
    assert!(!has_line_with(&ran.stderr, "`even`"));
}
