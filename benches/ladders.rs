//! Benchmarks `ladders.race` as a whole command on one core, against a straightforward Rust loop.
//!
//! Within a group, divide a throughput by that of `plain` to get the speed-up. Every run is checked
//! against the exact mean.

mod common;

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rand::rngs::SmallRng;
use rand::{Rng, RngExt, SeedableRng};

/// The jumps of the classic board, as pairs of start and end squares.
#[rustfmt::skip]
const CLASSIC: [(usize, usize); 19] = [
    (1, 38), (4, 14), (9, 31), (21, 42), (28, 84), (36, 44), (51, 67), (71, 91), (80, 100), (16, 6),
    (48, 26), (49, 11), (56, 53), (62, 19), (64, 60), (87, 24), (93, 73), (95, 75), (98, 78),
];

/// The baseline for two players and an exact finish. Returns the mean number of rolls.
///
/// A second call of `random_range` in this file would stop it being inlined, and halve the
/// baseline's speed.
#[inline(never)]
fn plain_loop(leads_to: &[usize], games: u64) -> f64 {
    let goal = leads_to.len() - 1;
    let mut generator = SmallRng::seed_from_u64(1);
    let mut rolls = 0;
    for _ in 0..games {
        let mut mover = 0;
        let mut waiting = 0;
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

/// The baseline for house rules: any `throw`, a roll of `ENTER` to enter unless that is 0, and
/// optional capture. Const parameters let the compiler specialise the loop for each set of rules.
#[inline(never)]
fn plain_house_loop<const PLAYERS: usize, const ENTER: usize, const CAPTURE: bool>(
    leads_to: &[usize],
    games: u64,
    throw: impl Fn(&mut SmallRng) -> usize,
) -> f64 {
    let goal = leads_to.len() - 1;
    let mut generator = SmallRng::seed_from_u64(1);
    let mut rolls = 0;
    for _ in 0..games {
        let mut squares = [0; PLAYERS];
        let mut has_entered = [ENTER == 0; PLAYERS];
        'game: loop {
            for seat in 0..PLAYERS {
                let pips = throw(&mut generator);
                rolls += 1u64;
                if ENTER > 0 && !has_entered[seat] {
                    has_entered[seat] = pips == ENTER;
                } else if squares[seat] + pips <= goal {
                    let square = leads_to[squares[seat] + pips];
                    if square == goal {
                        break 'game;
                    } else if CAPTURE {
                        squares = squares.map(|other| if other == square { 0 } else { other });
                    }
                    squares[seat] = square;
                }
            }
        }
    }
    rolls as f64 / games as f64
}

/// Rolls a six-sided die. Unlike `random_range`, this is inlined however many callers it has.
#[inline(always)]
fn die(generator: &mut SmallRng) -> usize {
    1 + ((u64::from(generator.next_u32()) * 6) >> 32) as usize
}

/// The classic board, `copies` times end to end.
fn board(copies: usize) -> Vec<usize> {
    let mut leads_to: Vec<usize> = (0..=100 * copies).collect();
    for first in (0..copies).map(|copy| 100 * copy) {
        for (from, to) in &CLASSIC {
            leads_to[first + from] = first + to;
        }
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
    common::run(
        Command::new(env!("CARGO_BIN_EXE_ludometer")),
        folder,
        arguments,
    );
}

/// Runs the race and its report from scratch, and reads the mean rolls from its summary.
fn whole_command(folder: &Path, games: u64, flags: &str) -> MeanRolls {
    ludometer(
        folder,
        &format!("run race.toml --fresh --jobs 1 --trials {games} {flags}"),
    );
    let mut summary = csv::Reader::from_path(folder.join("results/race/summary.csv")).unwrap();
    let header = summary.headers().unwrap().clone();
    let column = |name| header.iter().position(|heading| heading == name).unwrap();
    let mut rows = summary.records().map(Result::unwrap);
    let rolls = rows.find(|row| &row[column("metric")] == "rolls").unwrap();
    MeanRolls {
        simulated: rolls[column("mean")].parse().unwrap(),
        exact: rolls[column("exact")].parse().unwrap(),
    }
}

/// The mean number of rolls in a race, as a run reports it.
struct MeanRolls {
    simulated: f64,
    exact: f64,
}

/// One way to run the command.
struct Variant {
    name: &'static str,
    games: u64,
    flags: &'static str,
}

fn assert_agree(mean: f64, exact: f64) {
    assert!(
        (mean / exact - 1.0).abs() < 0.005,
        "a mean of {mean} rolls, not {exact}"
    );
}

/// Benchmarks the baseline and each variant on `copies` classic boards joined end to end.
fn race(criterion: &mut Criterion, name: &str, copies: usize, variants: [Variant; 2]) {
    let folder = tempfile::tempdir().unwrap();
    let leads_to = board(copies);
    let config = "kind = 'ladders.race'\nrows = false\n[params]\nboard = 'board.toml'\n";
    write_board(folder.path(), &leads_to);
    fs::write(folder.path().join("race.toml"), config).unwrap();
    let exact = whole_command(folder.path(), 1_000, "").exact;

    let mut group = common::slow_group(criterion, name);
    let games = 2_000_000 / copies as u64;
    group
        .throughput(Throughput::Elements(games))
        .bench_function("plain", |bencher| {
            bencher.iter(|| assert_agree(plain_loop(black_box(&leads_to), games), exact));
        });
    for Variant { name, games, flags } in variants {
        group
            .throughput(Throughput::Elements(games))
            .bench_function(name, |bencher| {
                bencher.iter(|| {
                    assert_agree(whole_command(folder.path(), games, flags).simulated, exact)
                });
            });
    }
}

fn races(criterion: &mut Criterion) {
    let classic = [
        Variant {
            name: "vector",
            games: 300_000_000,
            flags: "",
        },
        Variant {
            name: "portable",
            games: 50_000_000,
            flags: "--portable",
        },
    ];
    race(criterion, "race-classic", 1, classic);
    let large = [
        Variant {
            name: "table",
            games: 1_000_000,
            flags: "",
        },
        Variant {
            name: "table-portable",
            games: 1_000_000,
            flags: "--portable",
        },
    ];
    race(criterion, "race-10000-squares", 100, large);
}

fn house_rules(criterion: &mut Criterion) {
    const SPINNER: [usize; 6] = [1, 2, 2, 3, 5, 8];
    const GAMES: u64 = 2_000_000;
    let classic = board(1);
    // Two dice could leave both pieces on 99 for good, so the plain loop gets a track that goes on.
    let overshot = [classic.clone(), vec![111; 11]].concat();
    let overshot: Vec<_> = overshot
        .iter()
        .map(|&square| if square >= 100 { 111 } else { square })
        .collect();
    let plain = black_box(&classic);
    // Each case has a name, the config's parameters, how many times more games the command plays
    // than the baseline, and the baseline.
    let cases: [(&str, &str, u64, &dyn Fn() -> f64); _] = [
        ("two-dice", "dice = 2\nfinish = 'overshoot'", 100, &|| {
            plain_house_loop::<2, 0, false>(black_box(&overshot), GAMES, |generator| {
                die(generator) + die(generator)
            })
        }),
        ("spinner", "spinner = '1 2 2 3 5 8'", 100, &|| {
            plain_house_loop::<2, 0, false>(plain, GAMES, |generator| SPINNER[die(generator) - 1])
        }),
        ("enter", "enter = 6", 100, &|| {
            plain_house_loop::<2, 6, false>(plain, GAMES, die)
        }),
        ("eight-players", "players = 8", 50, &|| {
            plain_house_loop::<8, 0, false>(plain, GAMES, die)
        }),
        ("capture", "capture = true", 15, &|| {
            plain_house_loop::<2, 0, true>(plain, GAMES, die)
        }),
    ];
    for (name, params, times_as_many, plain) in cases {
        let folder = tempfile::tempdir().unwrap();
        let config = format!("kind = 'ladders.race'\nrows = false\n[params]\n{params}");
        fs::write(folder.path().join("race.toml"), config).unwrap();
        let exact = whole_command(folder.path(), 1_000, "").exact;
        let mut group = common::slow_group(criterion, &format!("house-{name}"));
        let games = times_as_many * GAMES;
        group
            .throughput(Throughput::Elements(GAMES))
            .bench_function("plain", |bencher| {
                bencher.iter(|| assert_agree(plain(), exact));
            });
        group
            .throughput(Throughput::Elements(games))
            .bench_function("ours", |bencher| {
                bencher.iter(|| {
                    assert_agree(whole_command(folder.path(), games, "").simulated, exact)
                });
            });
    }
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

criterion_group!(benches, races, house_rules, solve);
criterion_main!(benches);
