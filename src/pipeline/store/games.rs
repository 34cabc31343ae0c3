//! Reading the games that the journal keeps.

use std::ops::Range;

use super::journal::{Content, Journal, Stored};
use super::rows::Coverage;
use crate::model::scene::KeptGame;
use crate::model::spec::Keep;
use crate::support::error::Result;

impl Journal {
    /// The trials for which the journal has all the games that `keep` selects.
    pub fn games_coverage(&self, cell: &str, keep: Keep) -> Coverage {
        self.game_records(cell, 1..u64::MAX, keep)
            .map(|(_, trials)| trials)
            .collect()
    }

    /// The games of `trials` in order, one record at a time. They include at least those that `keep` selects.
    pub fn games(
        &self,
        cell: &str,
        trials: Range<u64>,
        keep: Keep,
    ) -> impl Iterator<Item = Result<Vec<KeptGame>>> {
        self.game_records(cell, trials, keep)
            .map(|(stored, trials)| {
                let mut games: Vec<KeptGame> = self.body(stored)?;
                games.retain(|game| trials.contains(&game.trial));
                Ok(games)
            })
    }

    /// The records of games, each with the trials to take from it. If a trial was run twice, this
    /// picks the same attempt as the rows do.
    fn game_records(
        &self,
        cell: &str,
        trials: Range<u64>,
        keep: Keep,
    ) -> impl Iterator<Item = (&Stored, Range<u64>)> {
        let is_wanted = move |content| matches!(content, Content::Games { kept } if kept >= keep);
        self.without_overlap(cell, trials, is_wanted)
    }
}
