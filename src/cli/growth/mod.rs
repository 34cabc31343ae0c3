//! `growth`: how the time and space of a function or a command grow, at sizes that it finds itself.

mod command;
mod command_advice;
mod command_resource;
mod command_summary;
mod json;
mod options;

use crate::pipeline::registry::Registry;
use crate::support::error::{Exit, Result};
pub use options::GrowthArgs;

pub fn run(args: GrowthArgs, registry: &Registry) -> Result<Exit> {
    command::run(&args, registry)
}
