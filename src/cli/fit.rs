//! `fit`: growth analysis of any CSV.

use crate::error::{Error, Exit, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Exit> {
    Err(Error::new("`fit` is not built yet"))
}
