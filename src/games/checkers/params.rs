//! The parameters that the two experiments and the agents share.

use clap::ValueEnum;

use super::movegen::Rules;
use super::search::{DEFAULT_TABLE_MB, Eval, MAX_DEPTH};
use crate::spec::{Param, Values};

const DEFAULT_DEPTH: i64 = 6;
const MAX_TABLE_MB: i64 = 2048;

/// A choice among the variants of `E`, of which the first is the default.
pub(super) fn choice<E: ValueEnum>(name: &str) -> Param {
    let variants: Vec<_> = E::value_variants().iter().filter_map(E::to_possible_value).collect();
    Param::choice(name, &variants.iter().map(|variant| variant.get_name()).collect::<Vec<_>>())
}

/// The value of a [`choice`].
pub(super) fn chosen<E: ValueEnum>(values: &Values, name: &str) -> E {
    E::from_str(values.get(name), false).expect("the config was checked against the declaration")
}

pub(super) fn rules() -> Param {
    choice::<Rules>("rules").about("simple has optional captures, and one jump at most in a move")
}

pub(super) fn depth() -> Param {
    Param::int("depth", DEFAULT_DEPTH, 1..=MAX_DEPTH.into())
        .about("Plies to look ahead; a ply is a whole move")
}

pub(super) fn eval() -> Param {
    choice::<Eval>("eval").about("10 a man and 20 a king; edges adds 2 for a piece on an edge")
}

pub(super) fn table_mb() -> Param {
    Param::int("table_mb", DEFAULT_TABLE_MB as i64, 1..=MAX_TABLE_MB)
        .about("The most memory for tuned's transposition table, in MiB")
}
