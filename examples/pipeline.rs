//! The steps of a run, called one by one.
#![expect(clippy::print_stdout)]

use ludometer::{Analysis, Design, Plan, Registry, Result, Results, RunOptions, execute, present};

fn main() -> Result<()> {
    let design = Design::new("snake.scores")
        .param("agent", ["greedy", "astar"])
        .trials(200);
    let plan = Plan::new(&design, &Registry::builtin())?;
    execute(&plan, "results/two-agents", RunOptions::default())?;

    let results = Results::read("results/two-agents")?;
    for cell in results.cells() {
        let score = cell.summary("score").and_then(|score| score.mean());
        println!("{}: {score:?}", cell.label());
    }
    present(&Analysis::of(&results)?)
}
