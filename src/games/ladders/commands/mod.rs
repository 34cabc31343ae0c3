//! The subcommands of `ludometer ladders`.

mod design;
mod draw;
mod flags;
mod solve;

use crate::support::error::{Exit, Result};

#[derive(clap::Subcommand)]
pub enum LaddersCommand {
    /// Work out a game's length, each player's chance, and the effect of each snake and ladder
    Solve(solve::SolveArgs),
    /// Draw a board to print and play on
    Draw(draw::DrawBoardArgs),
    /// Search for a board whose games have the length that you want
    Design(design::DesignArgs),
}

pub fn run(command: LaddersCommand) -> Result<Exit> {
    match command {
        LaddersCommand::Solve(args) => solve::run(args),
        LaddersCommand::Draw(args) => draw::run(args),
        LaddersCommand::Design(args) => design::run(args),
    }
}
