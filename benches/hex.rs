//! Benchmarks of random Hex games, with each win detector and in bulk, against petgraph's
//! union-find.

mod common;

use std::hint::black_box;
use std::process::Command;

use clap::ValueEnum;
use criterion::{BatchSize, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use ludometer::Stream;
use ludometer::games::hex::{Hexagon, Uncounted, WinDetection, play_random};
use petgraph::unionfind::UnionFind;

/// The baseline, which returns the length of a game. It has four edge nodes, does a union for each
/// neighbour of the same colour, and checks for a win after each move.
fn petgraph_game(side: usize, order: &[Hexagon]) -> usize {
    let cells = side * side;
    let mut sets = UnionFind::<u32>::new(cells + 4);
    let mut stones = vec![None; cells];
    for (ply, hexagon) in order.iter().enumerate() {
        let row = usize::from(hexagon.row);
        let column = usize::from(hexagon.column);
        let cell = row * side + column;
        let is_red = ply % 2 == 0;
        stones[cell] = Some(is_red);
        for (down, right) in [(-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0)] {
            let row = row.wrapping_add_signed(down);
            let column = column.wrapping_add_signed(right);
            if row < side && column < side && stones[row * side + column] == Some(is_red) {
                sets.union(cell as u32, (row * side + column) as u32);
            }
        }
        let (line, edge) = if is_red {
            (row, cells as u32)
        } else {
            (column, cells as u32 + 2)
        };
        if line == 0 {
            sets.union(cell as u32, edge);
        }
        if line == side - 1 {
            sets.union(cell as u32, edge + 1);
        }
        if sets.find_mut(edge) == sets.find_mut(edge + 1) {
            return ply + 1;
        }
    }
    unreachable!("a full board has a winner")
}

/// Times one game whose moves are shuffled beforehand. Each iteration gets a new game, because the
/// branch predictor would learn a repeated one.
fn move_by_move(criterion: &mut Criterion) {
    for side in [11, 1_024] {
        let mut group = criterion.benchmark_group(format!("hex/sets/{side}"));
        group.sampling_mode(SamplingMode::Flat).sample_size(10);
        let batch = BatchSize::NumIterations(if side == 11 { 100 } else { 1 });
        let mut bench = |name: &str, play: &dyn Fn(&[Hexagon]) -> usize| {
            let mut stream = Stream::new(1);
            group.bench_function(name, |bencher| {
                let order = Hexagon::shuffled(side, &mut Stream::new(2));
                assert_eq!(play(&order), petgraph_game(side, &order));
                let new_game = || Hexagon::shuffled(side, &mut stream);
                bencher.iter_batched_ref(new_game, |order| play(order), batch);
            });
        };
        bench("petgraph", &|order| petgraph_game(black_box(side), order));
        for &sets in WinDetection::value_variants() {
            if side == 11 || !matches!(sets, WinDetection::Naive | WinDetection::Flood) {
                bench(sets.to_possible_value().unwrap().get_name(), &|order| {
                    sets.play(black_box(side), order, &mut Uncounted)
                });
            }
        }
    }
}

/// Times whole random games on side 11, including the generation of their random numbers.
fn in_bulk(criterion: &mut Criterion) {
    const GAMES: usize = 10_000;
    let mut group = criterion.benchmark_group("hex/random/11");
    group
        .throughput(Throughput::Elements(GAMES as u64))
        .sample_size(10);
    let side = black_box(11);
    let mut stream = Stream::new(1);
    let mut order = Hexagon::shuffled(side, &mut stream);
    group.bench_function("petgraph", |bencher| {
        bencher.iter(|| {
            for _ in 0..GAMES {
                stream.shuffle(&mut order);
                black_box(petgraph_game(side, &order));
            }
        });
    });
    for (name, portable) in [("bulk", false), ("bulk-portable", true)] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| play_random(side, GAMES, &mut stream, portable, |n| _ = black_box(n)));
        });
    }
}

/// Times the whole command on one core, including the report. The smaller run keeps its rows and
/// writes `trials.csv`, and the larger run does not.
fn whole_command(criterion: &mut Criterion) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("x.toml"), "kind = 'hex.random'").unwrap();
    let mut group = common::slow_group(criterion, "hex/random/11/command");
    for games in [1_000_000, 10_000_000] {
        let arguments = format!("run x.toml --fresh --jobs 1 --trials {games}");
        group
            .throughput(Throughput::Elements(games))
            .bench_function(games.to_string(), |bencher| {
                bencher.iter(|| {
                    common::run(
                        Command::new(env!("CARGO_BIN_EXE_ludometer")),
                        folder.path(),
                        &arguments,
                    )
                });
            });
    }
}

criterion_group!(benches, move_by_move, in_bulk, whole_command);
criterion_main!(benches);
