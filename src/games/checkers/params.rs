//! The parameters that the checkers experiments and agents share.

use super::movegen::CheckersRules;
use super::search::{DEFAULT_TABLE_MB, Eval, MAX_DEPTH};
use crate::model::spec::Param;

/// The default search depth, in plies.
const DEFAULT_DEPTH: i64 = 6;
/// The largest transposition table that a config may ask for, in MiB.
const MAX_TABLE_MB: i64 = 2048;

/// The `rules` parameter: English or simple.
pub(super) fn rules() -> Param {
    Param::variant_of::<CheckersRules>("rules")
        .about("The rules; with simple, captures are optional and a move has at most one jump")
}

/// The `depth` parameter of a search.
pub(super) fn depth() -> Param {
    Param::int("depth", DEFAULT_DEPTH, 1..=MAX_DEPTH.into())
        .unit("ply")
        .about("Plies to look ahead; a ply is one move by one side")
}

/// The `eval` parameter, which chooses the static evaluation.
pub(super) fn eval() -> Param {
    Param::variant_of::<Eval>("eval").about(
        "The evaluation: 10 for a man and 20 for a king; edges adds 2 for a piece on an edge",
    )
}

/// The `table_mb` parameter, which limits the memory of `tuned`.
pub(super) fn table_mb() -> Param {
    Param::int("table_mb", DEFAULT_TABLE_MB as i64, 1..=MAX_TABLE_MB)
        .about("The largest size of tuned's transposition table, in MiB")
}
