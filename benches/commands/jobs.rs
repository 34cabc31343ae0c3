//! The list of jobs.

use crate::inputs::{self, Files, config};

/// A command, at three sizes of input.
pub struct Job {
    pub name: &'static str,
    /// A small size, a large one, and one with ten times the work of the large one.
    pub sizes: [u64; 3],
    pub files: fn(u64) -> Files,
    /// Ludometer's arguments, or Python code after `python: `, with `{n}` for the size. Only the
    /// last command is reported.
    pub commands: &'static [&'static str],
}

const RUN: &str = "run x.toml";
const RUN_TRIALS: &str = "run x.toml --trials {n}";
const CELLS: [u64; 3] = [10, 10_000, 100_000];
const SQUARES: [u64; 3] = [300, 10_000, 100_000];
const ROWS: &str = "kind = 'ladders.race'\nrows = true\n[params]\nplayers = 4";
const CHECK: &str = "[[checks]]\nmetric = 'steps'\nwhere = { agent = 'astar' }\n\
                     against = { agent = 'greedy' }\nat_most = 10";
const REFEREE: &str = "kind = 'match'\nfunction = 'model.py:referee'\nseats = 3\n\
                       players = ['a', 'b', 'c']";

fn cells(count: u64) -> Files {
    inputs::many_cells(count, "")
}

pub const JOBS: &[Job] = &[
    Job {
        name: "run: ladders.race",
        sizes: [1_000, 100_000_000, 1_000_000_000],
        files: |_| config("kind = 'ladders.race'"),
        commands: &[RUN_TRIALS],
    },
    Job {
        name: "run: rows",
        sizes: [1_000, 1_000_000, 10_000_000],
        files: |_| config(ROWS),
        commands: &[RUN_TRIALS],
    },
    Job {
        name: "run: rows, nothing left to do",
        sizes: [1_000, 1_000_000, 10_000_000],
        files: |_| config(ROWS),
        commands: &[RUN_TRIALS, RUN_TRIALS],
    },
    Job {
        name: "run: 144 rule sets, by squares",
        sizes: SQUARES,
        files: inputs::long_board,
        commands: &[RUN],
    },
    Job {
        name: "run: snake.scores",
        sizes: [10, 1_000, 10_000],
        files: |_| {
            config("kind = 'snake.scores'\n[params]\nagent = ['astar-forward', 'tail-chase']")
        },
        commands: &[RUN_TRIALS],
    },
    Job {
        name: "run: checkers.match",
        sizes: [2, 100, 1_000],
        files: |_| config("kind = 'checkers.match'"),
        commands: &[RUN_TRIALS],
    },
    Job {
        name: "run: hex.random",
        sizes: [1_000, 10_000_000, 100_000_000],
        files: |_| config("kind = 'hex.random'"),
        commands: &[RUN_TRIALS],
    },
    Job {
        name: "run: program",
        sizes: [10, 300, 3_000],
        files: |_| config("kind = 'program'\ncommand = ['true']"),
        commands: &[RUN_TRIALS],
    },
    Job {
        name: "run: simulation",
        sizes: [10, 30_000, 300_000],
        files: |_| config("kind = 'simulation'\nfunction = 'model.py:play'"),
        commands: &[RUN_TRIALS],
    },
    Job {
        name: "run: match",
        sizes: [10, 5_000, 50_000],
        files: |_| config(REFEREE),
        commands: &[RUN_TRIALS],
    },
    Job {
        name: "run: cells",
        sizes: CELLS,
        files: cells,
        commands: &[RUN],
    },
    Job {
        name: "run: cells with a check",
        sizes: CELLS,
        files: |count| inputs::many_cells(count, CHECK),
        commands: &[RUN],
    },
    Job {
        name: "run --dry-run: players",
        sizes: [4, 125, 400],
        files: inputs::round_robin,
        commands: &["run x.toml --dry-run"],
    },
    Job {
        name: "run: players",
        sizes: [4, 32, 100],
        files: inputs::round_robin,
        commands: &[RUN],
    },
    Job {
        name: "report: cells",
        sizes: CELLS,
        files: cells,
        commands: &[RUN, "report results/x"],
    },
    Job {
        name: "table: cells",
        sizes: CELLS,
        files: cells,
        commands: &[RUN, "table results/x"],
    },
    Job {
        name: "plot: cells",
        sizes: CELLS,
        files: cells,
        commands: &[RUN, "plot results/x --metric score --x patience --to x.pdf"],
    },
    Job {
        name: "compare: cells",
        sizes: CELLS,
        files: cells,
        commands: &[RUN, "run x.toml --out b --seed 2", "compare results/x b/x"],
    },
    Job {
        name: "replay: cells",
        sizes: CELLS,
        files: cells,
        commands: &[
            RUN,
            "replay results/x --trial 2 --where agent=astar --where patience=5",
        ],
    },
    Job {
        name: "fit: rows",
        sizes: [20, 100_000, 1_000_000],
        files: inputs::timings,
        commands: &["fit times.csv --x n --y time"],
    },
    Job {
        name: "growth: largest size",
        sizes: [100, 10_000, 100_000],
        files: |_| config(""),
        commands: &["growth model.py:total --to {n}"],
    },
    Job {
        name: "ladders solve: squares",
        sizes: SQUARES,
        files: inputs::long_board,
        commands: &["ladders solve long.csv --goal {n}"],
    },
    Job {
        name: "ladders draw: spaces",
        sizes: [25, 250, 2_500],
        files: inputs::long_roads,
        commands: &["ladders draw graph.toml --to x.svg"],
    },
    Job {
        name: "ladders design: squares",
        sizes: [60, 100, 1_000],
        files: inputs::none,
        commands: &["ladders design --goal {n} --turns 60 --to x.toml"],
    },
    Job {
        name: "checkers perft: depth",
        sizes: [4, 10, 12],
        files: inputs::none,
        commands: &["checkers perft {n}"],
    },
    Job {
        name: "checkers check: games",
        sizes: [1, 10_000, 100_000],
        files: inputs::games,
        commands: &["checkers check games.pdn"],
    },
    Job {
        name: "Python: simulate",
        sizes: [10, 30_000, 300_000],
        files: |_| config(""),
        commands: &["python: ludometer.simulate(model.play, trials={n}).summary"],
    },
    Job {
        name: "Python: run, cells",
        sizes: CELLS,
        files: cells,
        commands: &["python: ludometer.run('x.toml').summary"],
    },
    Job {
        name: "Python: load, rows",
        sizes: [1_000, 100_000, 1_000_000],
        files: |_| config(ROWS),
        commands: &[
            RUN_TRIALS,
            "python: ludometer.load('results/x').table('trials')",
        ],
    },
    Job {
        name: "Python: growth, largest size",
        sizes: [100, 10_000, 100_000],
        files: |_| config(""),
        commands: &["python: ludometer.growth(model.total, max_n={n})"],
    },
    Job {
        name: "Python: fit, rows",
        sizes: [20, 100_000, 1_000_000],
        files: |_| config(""),
        commands: &[
            "python: sizes = [16 << row % 20 for row in range({n})]; ludometer.fit(sizes, sizes)",
        ],
    },
];
