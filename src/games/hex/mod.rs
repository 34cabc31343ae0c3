//! Hex.

use crate::experiment::Registry;

pub(super) fn register(registry: Registry) -> Registry {
    registry
}
