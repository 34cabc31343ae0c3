//! The subcommands of `ludometer ladders`.

mod design;
mod draw;
mod flags;
mod solve;

use crate::support::error::{Exit, Result};

#[derive(clap::Subcommand)]
pub enum Verb {
    /// How long a race lasts, how fair and how exciting it is, and what each jump changes
    Solve(solve::SolveArgs),
    /// Draw a board to print and play on
    Draw(draw::DrawBoardArgs),
    /// Search for a board whose race has a wanted length
    Design(design::DesignArgs),
}

pub fn run(command: Verb) -> Result<Exit> {
    match command {
        Verb::Solve(args) => solve::run(args),
        Verb::Draw(args) => draw::run(args),
        Verb::Design(args) => design::run(args),
    }
}
