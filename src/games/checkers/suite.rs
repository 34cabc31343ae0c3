//! A user's file of positions: a FEN on each line, or PDN games.

use std::sync::{Arc, Mutex};

use super::notation::pdn::{self, Problem};
use super::position::Position;
use crate::support::random::Stream;
use crate::support::warnings::warning;

pub(super) struct Suite {
    /// Never empty.
    positions: Vec<Position>,
    skipped: Vec<Problem>,
    is_shuffled: bool,
}

impl Suite {
    /// Reads the file called `name`, and warns of its bad games. Every cell of a sweep asks for the
    /// same few files, so each is read, and warned about, once.
    ///
    /// A run that may not reach the end of the file gets its positions shuffled by `seed`, so that
    /// it sees a fair sample of a sorted file. Any other keeps the file's order, in which a trial's
    /// number tells its position.
    pub fn shared(
        name: &str,
        text: Arc<str>,
        seed: u64,
        fixed_trials: Option<u64>,
    ) -> Result<Arc<Suite>, String> {
        static READ: Mutex<Vec<(Arc<str>, Arc<Suite>)>> = Mutex::new(Vec::new());
        let mut read = READ.lock().expect("reading a file does not panic");
        // A text that is held here alone belongs to a plan that has gone.
        read.retain(|(known, _)| Arc::strong_count(known) > 1);
        if let Some((_, suite)) = read.iter().find(|(known, _)| Arc::ptr_eq(known, &text)) {
            return Ok(suite.clone());
        }
        let mut suite = Suite::read(&text).map_err(|reason| format!("{name}: {reason}"))?;
        if suite.count() > 1 && fixed_trials.is_none_or(|trials| trials < suite.count()) {
            Stream::new(seed).shuffle(&mut suite.positions);
            suite.is_shuffled = true;
        }
        let suite = Arc::new(suite);
        for problem in &suite.skipped {
            warning!("{name}: skipping {problem}");
        }
        read.push((text, suite.clone()));
        Ok(suite)
    }

    fn read(text: &str) -> Result<Suite, String> {
        let lines = text
            .split(['\n', '\r'])
            .map(|line| line.split('#').next().unwrap_or_default().trim());
        let lines = lines.zip(1..).filter(|(line, _)| !line.is_empty());
        let mut suite = Suite {
            positions: Vec::new(),
            skipped: Vec::new(),
            is_shuffled: false,
        };
        if !text.contains('[') && lines.clone().any(|(line, _)| starts_like_a_fen(line)) {
            // What comes before the first colon is a title or a column's header.
            for (line, number) in lines
                .skip_while(|(line, _)| line.matches(':').count() < 2 && !starts_like_a_fen(line))
            {
                suite.positions.push(
                    line.parse()
                        .map_err(|reason| format!("line {number}: {reason}"))?,
                );
            }
        } else {
            for game in pdn::read_ends(text) {
                match game {
                    Ok(end) => suite.positions.push(end),
                    Err(problem) => suite.skipped.push(problem),
                }
            }
        }
        match (suite.positions.is_empty(), suite.skipped.first()) {
            (false, _) => Ok(suite),
            (true, Some(problem)) => Err(format!("no game can be read; {problem}")),
            (true, None) => Err("there is no FEN and no PDN game in it".to_owned()),
        }
    }

    /// Trial 1 takes the first position, and the list starts again when it runs out.
    pub fn for_trial(&self, trial: u64) -> Position {
        self.positions[(trial.saturating_sub(1) % self.count()) as usize]
    }

    pub fn count(&self) -> u64 {
        self.positions.len() as u64
    }

    pub fn is_shuffled(&self) -> bool {
        self.is_shuffled
    }

    pub fn summary(&self) -> String {
        let count = self.positions.len();
        let skipped = match self.skipped.len() {
            0 => String::new(),
            games => format!(" Games skipped as unreadable: {games}."),
        };
        let order = if self.is_shuffled {
            "in an order shuffled by the seed"
        } else {
            "in turn"
        };
        format!(
            "Trials take the file's positions {order}; `trials = {count}` searches each once.{skipped}"
        )
    }
}

fn starts_like_a_fen(line: &str) -> bool {
    line.split_once(':')
        .is_some_and(|(turn, _)| matches!(turn.trim_matches(['"', ' ']), "B" | "W" | "b" | "w"))
}

#[cfg(test)]
mod tests {
    use super::super::testing::garbled;
    use super::*;

    fn fens(text: &str) -> Vec<String> {
        Suite::read(text)
            .unwrap()
            .positions
            .iter()
            .map(Position::to_string)
            .collect()
    }

    #[test]
    fn a_list_of_fens_may_have_a_header_comments_and_blank_lines() {
        let text = "fen\n# Endings\n\n B:W21:B1 # easy\r\n\"W:W22,23:BK2\"\n";
        assert_eq!(fens(text), ["B:W21:B1", "W:W22,23:BK2"]);
    }

    #[test]
    fn a_bad_fen_names_its_line() {
        let error = Suite::read("B:W21:B1\n\nB:W21:B99\n").err().unwrap();
        assert!(
            error.starts_with("line 3: there is no square 99"),
            "{error}"
        );
        let error = Suite::read("X:W21:B1\nB:W21:B1\n").err().unwrap();
        assert!(error.starts_with("line 1: "), "{error}");
    }

    #[test]
    fn a_game_gives_its_last_position_and_a_bad_one_is_skipped() {
        let text = "[FEN \"B:W21:B1\"] 1. 1-5 *\n1. 1-5 *\n[FEN \"W:W22:BK2\"]";
        assert_eq!(fens(text), ["W:W21:B5", "W:W22:BK2"]);
        assert_eq!(Suite::read(text).unwrap().skipped[0].game, 2);
    }

    #[test]
    fn trials_go_round_the_positions() {
        let suite = Suite::read("B:W21:B1\nB:W21:B2").unwrap();
        let taken = [1, 2, 3].map(|trial| suite.for_trial(trial).to_string());
        assert_eq!(taken, ["B:W21:B1", "B:W21:B2", "B:W21:B1"]);
    }

    #[test]
    fn garbled_text_is_refused_or_gives_a_position() {
        for text in garbled("fen\nB:W21:B1 # easy\n\"W:W22,23:BK2\"\n", 5_000) {
            assert!(
                Suite::read(&text).map_or(true, |suite| !suite.positions.is_empty()),
                "{text}"
            );
        }
    }
}
