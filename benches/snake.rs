//! Benchmarks of Snake: steps per second for each agent over whole games, and games per second for
//! the agents that fill a 30×30 board.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use ludometer::Stream;
use ludometer::games::snake::{
    SnakeEnding, SnakeReferee, SnakeRules, Tail, agent_names, default_agent,
};

fn play(name: &str, rules: SnakeRules, seed: u64) -> SnakeReferee {
    let mut game = SnakeReferee::new(rules, Stream::new(seed));
    let mut agent = default_agent(name, game.board(), Stream::new(!seed));
    while game.ending().is_none() {
        game.play(Some(agent.choose(game.board())));
    }
    assert_ne!(game.ending(), Some(SnakeEnding::Forfeited));
    game
}

/// Measures steps per second. `random` is the baseline: it costs little more than the rules and one
/// unpredictable branch.
fn steps(criterion: &mut Criterion) {
    // Enough games that the branch predictor cannot learn them by heart.
    const GAMES: u64 = 200;
    let rules = SnakeRules::new(10, Tail::Vacates);
    let mut group = criterion.benchmark_group("snake steps 10x10");
    group.sampling_mode(SamplingMode::Flat);
    for name in agent_names() {
        let steps = || {
            (0..GAMES)
                .map(|seed| play(name, black_box(rules), seed).steps())
                .sum()
        };
        group.throughput(Throughput::Elements(steps()));
        group.bench_function(name, |bencher| bencher.iter(steps));
    }
    group.finish();
}

fn wins(criterion: &mut Criterion) {
    let rules = SnakeRules::new(30, Tail::Blocks);
    let mut group = criterion.benchmark_group("snake games 30x30");
    group
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Elements(1));
    for name in ["hamilton", "shortcut", "celltree"] {
        let mut seed = 0;
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                seed += 1;
                assert_eq!(play(name, rules, seed).ending(), Some(SnakeEnding::Won));
            })
        });
    }
    group.finish();
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(2));
    targets = steps, wins
}
criterion_main!(benches);
