//! Random configs must give a plan or a located error, and never a panic.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const KINDS: [&str; 6] = [
    "snake.scores",
    "ladders.race",
    "checkers.search",
    "hex.match",
    "hex.scaling",
    "program",
];
const HEADERS: &str =
    "[params] [[params]] [agents.astar] [agents.x] [[agents.x]] [[claims]] [[charts]] [frozen]";
const KEYS: &str = "seed trials rows title size agent side board position players depth node_cap base command \
                    inputs timeout metric over is where x series folder n params agents a.b 'é'";
const VALUES: &str = "0 1 -1 4 0.5 1e99 nan true '' 'é' 'astar' 'size' 'score' 'O(n)' 'B:W:B' '{' [] [[]] {} [4,5] \
                      ['true','{n}'] [''] 1979-05-27 9223372036854775807 {from=4,to=6} {from=1,to=9,factor=2} \
                      {from=-9223372036854775808,to=9223372036854775807} {size=4} {a={b=[]}}";

fn word(words: &'static str) -> impl Strategy<Value = &'static str> {
    prop::sample::select(words.split_whitespace().collect::<Vec<_>>())
}

fn assignment() -> impl Strategy<Value = String> {
    (word(KEYS), word(VALUES)).prop_map(|(key, value)| format!("{key} = {value}"))
}

fn line() -> impl Strategy<Value = String> {
    prop_oneof![6 => assignment(), 3 => word(HEADERS).prop_map(str::to_owned), 1 => ".{0,12}"]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_config_gives_a_plan_or_an_error_that_names_the_file(
        kind in prop::sample::select(&KINDS[..]),
        lines in prop::collection::vec(line(), 0..5),
        sets in prop::collection::vec(assignment(), 0..2),
    ) {
        let text = format!("kind = '{kind}'\n{}", lines.join("\n"));
        let overrides = Overrides { sets: &sets, ..Overrides::default() };
        match parse(&text, Path::new("absent/x.toml"), &Registry::builtin(), &overrides) {
            Ok(plan) => prop_assert!(plan.trial_count() >= plan.cell_count().max(1) as u64),
            Err(error) => prop_assert!(error.to_string().starts_with("absent/x.toml:")),
        }
    }
}
