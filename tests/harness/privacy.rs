//! A run folder can be shared: it holds no secret, no absolute path and no host name.

use std::fs;
use std::path::{Path, PathBuf};

use crate::common::{Lab, Ran, require_tools};
use crate::reuse::FIRST_MOVE_BOT;

fn files_below(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap().flatten() {
        let path = entry.path();
        files.extend(if path.is_dir() {
            files_below(&path)
        } else {
            vec![path]
        });
    }
    files
}

/// Fails if a secret, the lab's own path or the host's name is in the name or the text of a file.
#[track_caller]
fn assert_nothing_private(lab: &Lab, files: Vec<PathBuf>) {
    let root = lab.path("").canonicalize().unwrap();
    let mut private = vec!["s3cret".to_owned(), root.display().to_string()];
    let host = gethostname::gethostname().into_string().unwrap();
    // A short name could occur in any file by chance.
    if host.len() >= 8 {
        private.push(host);
    }
    assert!(!files.is_empty());
    for file in files {
        let name = file
            .strip_prefix(lab.path(""))
            .unwrap()
            .display()
            .to_string();
        let text = name.clone() + &String::from_utf8_lossy(&fs::read(&file).unwrap());
        for word in &private {
            assert!(!text.contains(word), "{word} is in {name}");
        }
    }
}

#[test]
fn a_programs_command_parameters_and_errors_are_redacted() {
    let lab = Lab::new();
    lab.write(
        "job.sh",
        "[ $3 = 1 ] || { echo \"$PWD/job.sh: $1 $2 $MY_API_KEY; password: s3cret4\" >&2; exit 1; }",
    );
    let config = format!(
        "kind = 'program'\ntrials = 2\nparams.api_key = ['s3cret2', 's3cret22']
         command = ['sh', '{}', '--token=s3cret1', '{{api_key}}', '{{trial}}']
         checks = [{{ metric = 'time', where = {{ api_key = 's3cret22' }}, at_most = 9 }}]",
        lab.path("job.sh").display()
    );
    lab.write("x.toml", config);
    Ran::of(lab.command(&["run", "x.toml"]).env("MY_API_KEY", "s3cret3")).exits(1);
    assert_nothing_private(&lab, files_below(&lab.path("results")));
    let failures = lab.table("failures.csv");
    assert_eq!(
        failures
            .iter()
            .map(|row| row.text("api_key"))
            .collect::<Vec<_>>(),
        ["***", "*** (2)"]
    );
    assert!(
        failures[0]
            .text("error")
            .ends_with("./job.sh: --token=*** *** ***; password: ***")
    );
    assert_eq!(lab.row("checks.csv", &[]).text("api_key"), "*** (2)");
    assert!(
        lab.table("samples.csv")[0]
            .text("host")
            .starts_with("host-")
    );
}

#[test]
fn an_agents_secret_setting_is_masked_and_its_games_still_replay() {
    require_tools!("python3");
    for (kind, params) in [("hex.match", "side = 3"), ("snake.scores", "size = 3")] {
        let lab = Lab::new();
        let config = format!(
            "kind = '{kind}'\ntrials = 6\nparams = {{ agent = 'mine', {params} }}
             agents.mine = {{ command = ['python3', 'bot.py'], auth_token = 's3cret1', \
             options = '--token=s3cret2', model = '{}' }}",
            lab.path("bot.py").display()
        );
        lab.write("bot.py", FIRST_MOVE_BOT)
            .run(&config, &[])
            .exits(0);
        assert_nothing_private(&lab, files_below(&lab.path("results")));
        lab.ludometer(&["replay", "results/x", "--trial", "6"])
            .exits(0);
    }
}

#[test]
fn a_project_that_is_moved_with_its_results_still_replays() {
    let lab = Lab::new();
    lab.write("a/book.txt", "a1\nb2\n");
    lab.write(
        "a/x.toml",
        "kind = 'hex.match'\ntrials = 5\nparams = { side = 3, opening = 'book.txt' }",
    );
    lab.ludometer(&["run", "a/x.toml", "--out", "a/results"])
        .exits(0);
    fs::rename(lab.path("a"), lab.path("b")).unwrap();
    lab.ludometer(&["replay", "b/results/x", "--trial", "5"])
        .exits(0);
}

#[test]
fn the_report_of_a_format_2_folder_is_redacted() {
    let lab = Lab::new();
    lab.copy_in("tests/fixtures/format-2", ".");
    lab.ludometer(&["report", "results/secrets"]).exits(1);
    let mut files = files_below(&lab.path("results/secrets"));
    files.retain(|file| {
        file.extension()
            .is_some_and(|end| end == "csv" || end == "html")
    });
    for file in &files {
        let text = fs::read_to_string(file).unwrap();
        assert!(
            !text.contains("/home/ann") && !text.contains("elsewhere"),
            "{file:?}"
        );
    }
    assert_nothing_private(&lab, files);
    assert_eq!(lab.csv("results/secrets/trials.csv").len(), 2);
}

#[test]
fn paths_outside_the_configs_folder_are_stored_as_relative_ones() {
    let lab = Lab::new();
    lab.write("data.txt", "1");
    let data = lab.path("data.txt").canonicalize().unwrap();
    lab.write(
        "project/x.toml",
        format!(
            "kind = 'program'\ntrials = 2\ncommand = ['cat', '{{file}}']\nparams.file = '{}'",
            data.display()
        ),
    );
    lab.ludometer(&["run", "project/x.toml"]).exits(0);
    assert_nothing_private(&lab, files_below(&lab.path("results")));
    assert_eq!(lab.table("samples.csv")[0].text("file"), "../data.txt");
}

#[test]
fn swept_words_stay_readable_under_names_that_secrets_also_have() {
    let lab = Lab::new();
    let config = "kind = 'program'\ntrials = 2\ncommand = ['true', '{key}', '{token}']
        params = { key = ['uint64_t', 'Int64Key'], token = ['sentence', 'paragraph'] }";
    lab.run(config, &[]).exits(0);
    let cell = [("key", "Int64Key"), ("token", "paragraph"), ("trial", "2")];
    assert_eq!(lab.row("samples.csv", &cell).text("key"), "Int64Key");
}

#[test]
fn a_config_is_refused_until_its_masked_secrets_are_put_back() {
    let lab = Lab::new();
    let in_command = "kind = 'program'\ntrials = 2\ncommand = ['true', '--token=***']";
    lab.run(in_command, &[]).exits(2);
    let in_param = "kind = 'program'\ntrials = 2\ncommand = ['true', '{api_key}']
        params.api_key = '***'";
    lab.run(in_param, &[]).exits(2);
    lab.run(in_param, &["--set", "api_key=s3cret1"]).exits(0);
}
