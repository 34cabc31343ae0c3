//! Reports and games in a real headless Chromium.

use std::process::Command;

use crate::common::{Lab, Ran, example_path, in_repo};

#[test]
#[ignore = "needs Chromium, and Python with playwright; .ci/run installs them"]
fn reports_load_cleanly_and_their_replays_downloads_and_printing_work() {
    let lab = Lab::new();
    lab.write("all/ladders.toml", "kind = 'ladders.race'\ntitle = '</title><img src=//localhost/x>'\ntrials = 50\n[params]\nboard = ['classic', 'forks']");
    lab.write("all/snake.toml", "kind = 'snake.scores'\ntrials = 5\n[params]\nagent = '</script>'\n[agents.'</script>']\nbase = 'greedy'");
    lab.write(
        "all/checkers.toml",
        "kind = 'checkers.match'\ntrials = 1\n[params]\nagent = 'random'\nopponent = 'random'",
    );
    lab.write(
        "all/hex.toml",
        "kind = 'hex.match'\ntrials = 1\n[params]\nside = 5\nagent = 'an agent with a name of very many words'\nopponent = 'random'
        [agents.'an agent with a name of very many words']\nbase = 'mcts'",
    );
    lab.ludometer(&["run", "all"]).exits(0);
    let mut driver = Command::new("python3");
    driver
        .arg(in_repo("tests/harness/browser.py"))
        .arg(lab.path("results/index.html"));
    Ran::of(&mut driver).exits(0).prints("4 reports checked");
}

#[test]
#[ignore = "needs Chromium, and Python with playwright; .ci/run installs them"]
fn every_game_can_be_played_to_its_end_in_the_browser() {
    let lab = Lab::new();
    let mut driver = Command::new("python3");
    driver
        .arg(in_repo("tests/harness/browser_play.py"))
        .arg(env!("CARGO_BIN_EXE_ludometer"))
        .arg(example_path("connect4"))
        .current_dir(lab.path(""));
    Ran::of(&mut driver).exits(0).prints("scenarios played");
}
