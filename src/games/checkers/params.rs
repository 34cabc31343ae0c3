//! The parameters that the two experiments and the agents share.

use super::movegen::Rules;
use super::search::{DEFAULT_TABLE_MB, Eval, MAX_DEPTH};
use crate::model::spec::Param;

const DEFAULT_DEPTH: i64 = 6;
const MAX_TABLE_MB: i64 = 2048;

pub(super) fn rules() -> Param {
    Param::variant_of::<Rules>("rules")
        .about("simple has optional captures, and one jump at most in a move")
}

pub(super) fn depth() -> Param {
    Param::int("depth", DEFAULT_DEPTH, 1..=MAX_DEPTH.into())
        .about("Plies to look ahead; a ply is a whole move")
}

pub(super) fn eval() -> Param {
    Param::variant_of::<Eval>("eval")
        .about("10 a man and 20 a king; edges adds 2 for a piece on an edge")
}

pub(super) fn table_mb() -> Param {
    Param::int("table_mb", DEFAULT_TABLE_MB as i64, 1..=MAX_TABLE_MB)
        .about("The most memory for tuned's transposition table, in MiB")
}
