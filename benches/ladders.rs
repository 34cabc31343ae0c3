//! `ladders.race` as a whole command on one core, beside the loop that anyone would write first.
//!
//! Within a group, divide a throughput by that of `plain`. Every run is checked against the exact mean.

mod common;

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

#[rustfmt::skip]
const CLASSIC: [(usize, usize); 19] = [
    (1, 38), (4, 14), (9, 31), (21, 42), (28, 84), (36, 44), (51, 67), (71, 91), (80, 100), (16, 6),
    (48, 26), (49, 11), (56, 53), (62, 19), (64, 60), (87, 24), (93, 73), (95, 75), (98, 78),
];

/// Two players and an exact finish. Returns the mean of the rolls.
/// A second call of `random_range` in this file would stop its inlining, and halve the baseline.
#[inline(never)]
fn plain_loop(leads_to: &[usize], games: u64) -> f64 {
    let goal = leads_to.len() - 1;
    let mut generator = SmallRng::seed_from_u64(1);
    let mut rolls = 0;
    for _ in 0..games {
        let (mut mover, mut waiting) = (0, 0);
        loop {
            let target = mover + generator.random_range(1..=6u32) as usize;
            rolls += 1u64;
            if target <= goal {
                mover = leads_to[target];
            }
            if mover == goal {
                break;
            }
            (mover, waiting) = (waiting, mover);
        }
    }
    rolls as f64 / games as f64
}

/// The classic board, `copies` times end to end.
fn board(copies: usize) -> Vec<usize> {
    let mut leads_to: Vec<usize> = (0..=100 * copies).collect();
    for first in (0..copies).map(|copy| 100 * copy) {
        CLASSIC.iter().for_each(|(from, to)| leads_to[first + from] = first + to);
    }
    leads_to
}

fn write_board(folder: &Path, leads_to: &[usize]) {
    let jumps = leads_to.iter().enumerate().filter(|(from, to)| from != *to);
    let lines: String = jumps.map(|(from, to)| format!("{from} = {to}\n")).collect();
    let text = format!("goal = {}\n[jumps]\n{lines}", leads_to.len() - 1);
    fs::write(folder.join("board.toml"), text).unwrap();
}

fn ludometer(folder: &Path, arguments: &str) {
    common::run(Command::new(env!("CARGO_BIN_EXE_ludometer")), folder, arguments);
}

/// Runs the race and its report from nothing, and returns the simulated and exact mean of the rolls.
fn whole_command(folder: &Path, games: u64, flags: &str) -> [f64; 2] {
    ludometer(folder, &format!("run race.toml --fresh --jobs 1 --trials {games} {flags}"));
    let mut summary = csv::Reader::from_path(folder.join("results/race/summary.csv")).unwrap();
    let header = summary.headers().unwrap().clone();
    let column = |name| header.iter().position(|each| each == name).unwrap();
    let mut rows = summary.records().map(Result::unwrap);
    let rolls = rows.find(|row| &row[column("metric")] == "rolls").unwrap();
    ["mean", "exact"].map(|name| rolls[column(name)].parse().unwrap())
}

fn assert_agree(mean: f64, exact: f64) {
    assert!((mean / exact - 1.0).abs() < 0.005, "a mean of {mean} rolls, not {exact}");
}

/// `ways` has a name, the games to play and the flags for each way of running the command.
fn race(criterion: &mut Criterion, name: &str, copies: usize, ways: [(&str, u64, &str); 2]) {
    let (folder, leads_to) = (tempfile::tempdir().unwrap(), board(copies));
    let config = "kind = 'ladders.race'\nrows = false\n[params]\nboard = 'board.toml'\n";
    write_board(folder.path(), &leads_to);
    fs::write(folder.path().join("race.toml"), config).unwrap();
    let [_, exact] = whole_command(folder.path(), 1_000, "");

    let mut group = common::slow_group(criterion, name);
    let games = 2_000_000 / copies as u64;
    group.throughput(Throughput::Elements(games)).bench_function("plain", |bencher| {
        bencher.iter(|| assert_agree(plain_loop(black_box(&leads_to), games), exact));
    });
    for (way, games, flags) in ways {
        group.throughput(Throughput::Elements(games)).bench_function(way, |bencher| {
            bencher.iter(|| assert_agree(whole_command(folder.path(), games, flags)[0], exact));
        });
    }
}

fn races(criterion: &mut Criterion) {
    let classic = [("vector", 300_000_000, ""), ("portable", 50_000_000, "--portable")];
    race(criterion, "race-classic", 1, classic);
    let large = [("table", 1_000_000, ""), ("table-portable", 1_000_000, "--portable")];
    race(criterion, "race-10000-squares", 100, large);
}

fn solve(criterion: &mut Criterion) {
    let mut group = common::slow_group(criterion, "solve");
    for copies in [1, 100] {
        let folder = tempfile::tempdir().unwrap();
        write_board(folder.path(), &board(copies));
        group.bench_function(format!("{}-squares", 100 * copies), |bencher| {
            bencher.iter(|| ludometer(folder.path(), "ladders solve board.toml --json"));
        });
    }
}

criterion_group!(benches, races, solve);
criterion_main!(benches);
