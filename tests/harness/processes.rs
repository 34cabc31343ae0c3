//! Watching and signalling the processes that a test started.

use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::common::Lab;

pub fn start(lab: &Lab, args: &[&str]) -> Child {
    lab.command(args)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "gave up waiting until {what}"
        );
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub fn press_ctrl_c(child: &Child) {
    signal("INT", &child.id().to_string());
}

/// Asserts that `child` dies of SIGINT. A shell reports that as status 130, and stops a loop for it.
#[track_caller]
pub fn dies_of_ctrl_c(child: &mut Child) {
    assert_eq!(child.wait().unwrap().signal(), Some(2));
}

pub fn signal(name: &str, pid: &str) {
    let kill = Command::new("sh")
        .arg("-c")
        .arg(format!("kill -{name} {pid}"))
        .status();
    assert!(kill.unwrap().success());
}

/// The processes that wrote their ids to the file `pids`.
pub fn recorded(lab: &Lab) -> Vec<String> {
    std::fs::read_to_string(lab.path("pids"))
        .unwrap_or_default()
        .lines()
        .map(str::to_owned)
        .collect()
}

pub fn survivors(lab: &Lab) -> Vec<String> {
    let is_alive = |pid: &String| {
        Command::new("sh")
            .arg("-c")
            .arg(format!("kill -0 {pid}"))
            .stderr(Stdio::null())
            .status()
            .unwrap()
            .success()
    };
    recorded(lab).into_iter().filter(is_alive).collect()
}
