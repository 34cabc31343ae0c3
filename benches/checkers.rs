//! Benchmarks of checkers: perft, and each exact search from the starting position. Every benchmark
//! checks its answer.

use std::hint::black_box;

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use ludometer::games::checkers::{
    CheckersRules, MinimaxConfig, MinimaxSearcher, MinimaxVariant, Position, perft,
};

fn move_generation(criterion: &mut Criterion) {
    const LEAVES_AT_DEPTH_10: u64 = 18_391_564;
    let mut group = criterion.benchmark_group("checkers/perft");
    group.sample_size(20).sampling_mode(SamplingMode::Flat);
    group.throughput(Throughput::Elements(LEAVES_AT_DEPTH_10));
    group.bench_function("10", |bencher| {
        bencher.iter(|| {
            assert_eq!(
                perft(black_box(Position::START), CheckersRules::English, 10),
                LEAVES_AT_DEPTH_10
            )
        });
    });
    group.finish();
}

/// Times each algorithm at two depths. The first at each depth is the baseline for the others, and
/// each run starts with an empty transposition table.
fn searches(criterion: &mut Criterion) {
    use MinimaxVariant::{Alphabeta, Minimax, Tuned};
    for (depth, algorithms) in [
        (10, &[Minimax, Alphabeta, Tuned][..]),
        (20, &[Alphabeta, Tuned]),
    ] {
        let mut group = criterion.benchmark_group("checkers/search");
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        for &algorithm in algorithms {
            let config = MinimaxConfig::new(algorithm, CheckersRules::English, depth);
            let id = BenchmarkId::new(format!("{algorithm:?}").to_lowercase(), depth);
            group.bench_function(id, |bencher| {
                bencher.iter(|| {
                    assert_eq!(
                        MinimaxSearcher::new(config).value(black_box(Position::START)),
                        0
                    )
                });
            });
        }
        group.finish();
    }
}

criterion_group!(benches, move_generation, searches);
criterion_main!(benches);
