//! The subcommands of `ludometer ladders`.

mod design;
mod draw;
mod flags;
mod solve;

use crate::support::error::{Exit, Result};

#[derive(clap::Subcommand)]
pub enum LaddersCommand {
    /// How long a race lasts, how fair and how exciting it is, and what each jump changes
    Solve(solve::SolveArgs),
    /// Draw a board to print and play on
    Draw(draw::DrawBoardArgs),
    /// Search for a board whose race has a wanted length
    Design(design::DesignArgs),
}

pub fn run(command: LaddersCommand) -> Result<Exit> {
    match command {
        LaddersCommand::Solve(args) => solve::run(args),
        LaddersCommand::Draw(args) => draw::run(args),
        LaddersCommand::Design(args) => design::run(args),
    }
}
