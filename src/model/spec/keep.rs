//! Which of the games that trials play are kept.

use serde::{Deserialize, Serialize};

/// Which games are kept. Each choice includes those before it. The journal and the manifest store
/// the variants' names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Keep {
    /// Only the few games that the report shows.
    #[default]
    Sample,
    /// The games that the reported agent lost.
    Lost,
    /// The games that either side lost.
    Decisive,
    All,
}
