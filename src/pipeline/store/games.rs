//! The games that the journal keeps.

use std::ops::Range;

use super::journal::{Content, Journal, Stored};
use super::rows::Coverage;
use crate::model::scene::KeptGame;
use crate::model::spec::Keep;
use crate::support::error::Result;

impl Journal {
    /// The trials that have all their games of this sort.
    pub fn games_coverage(&self, cell: &str, sort: Keep) -> Coverage {
        self.game_records(cell, 1..u64::MAX, sort)
            .map(|(_, trials)| trials)
            .collect()
    }

    /// Those of this sort and any others beside them, in order, one record at a time.
    pub fn games(
        &self,
        cell: &str,
        trials: Range<u64>,
        sort: Keep,
    ) -> impl Iterator<Item = Result<Vec<KeptGame>>> {
        self.game_records(cell, trials, sort)
            .map(|(stored, trials)| {
                let mut games: Vec<KeptGame> = self.body(stored)?;
                games.retain(|game| trials.contains(&game.trial));
                Ok(games)
            })
    }

    /// Of a trial that was run twice, it takes the same attempt as the rows do.
    fn game_records(
        &self,
        cell: &str,
        trials: Range<u64>,
        sort: Keep,
    ) -> impl Iterator<Item = (&Stored, Range<u64>)> {
        let is_wanted = move |content| matches!(content, Content::Games { kept } if kept >= sort);
        self.without_overlap(cell, trials, is_wanted)
    }
}
