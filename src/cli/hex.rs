//! `hex gtp`: serve an agent to HexGui or any other controller.

use std::path::PathBuf;

use super::play::fresh_seed;
use crate::games::hex::{Hex, serve_gtp};
use crate::model::experiment::Playable;
use crate::pipeline::config;
use crate::pipeline::registry::Registry;
use crate::support::error::{Exit, Result};

#[derive(clap::Subcommand)]
pub enum HexCommand {
    /// Run an agent as a Go Text Protocol (GTP) engine, on standard input and output
    Gtp {
        /// The agent that chooses the moves
        #[arg(default_value = "mcts")]
        agent: String,
        /// Set a parameter or one of the agent's settings, such as move_time=2 or playouts=50000
        #[arg(long, value_name = "KEY=VALUE")]
        set: Vec<String>,
        /// Read parameters and agents from this hex.match config
        #[arg(long, value_name = "FILE")]
        config: Option<PathBuf>,
        /// The seed for the agent's random choices [default: a new seed each time]
        #[arg(long, value_name = "N")]
        seed: Option<u64>,
    },
}

pub fn run(command: HexCommand, registry: &Registry) -> Result<Exit> {
    let HexCommand::Gtp {
        agent,
        set,
        config,
        seed,
    } = command;
    let hex = Playable::two_sided::<Hex>();
    let seed = seed.unwrap_or_else(fresh_seed);
    let roster = registry.roster_of(&hex.kind);
    let (setup, _is_sweep) =
        config::play_setup(&hex, &roster, config.as_deref(), &[&agent], &set, seed)?;
    serve_gtp(&setup)
}
