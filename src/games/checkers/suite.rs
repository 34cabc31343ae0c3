//! Reads a user's file of positions to search, which holds either one FEN on each line or PDN
//! games.

use std::sync::{Arc, Mutex};

use super::notation::pdn::{self, PdnError};
use super::position::Position;
use crate::support::random::Stream;
use crate::support::warnings::warning;

/// The positions of one file, in the order in which trials take them.
pub(super) struct PositionSuite {
    /// The positions, of which there is at least one.
    positions: Vec<Position>,
    /// The errors of the games that could not be read.
    skipped: Vec<PdnError>,
    is_shuffled: bool,
}

/// A suite that has been parsed already, with the text that it came from.
struct CachedSuite {
    text: Arc<str>,
    suite: Arc<PositionSuite>,
}

impl PositionSuite {
    /// Parses `text`, the contents of the file called `name`, and warns about its bad games. The
    /// result is cached, because every cell of a sweep asks for the same few files.
    ///
    /// If the run may stop before the end of the file, the positions are shuffled by `seed`, so
    /// that a sorted file is sampled fairly. Otherwise they keep the file's order, so that a
    /// trial's number identifies its position.
    pub fn shared(
        name: &str,
        text: Arc<str>,
        seed: u64,
        fixed_trials: Option<u64>,
    ) -> Result<Arc<PositionSuite>, String> {
        static CACHE: Mutex<Vec<CachedSuite>> = Mutex::new(Vec::new());
        let mut cache = CACHE.lock().expect("reading a file does not panic");
        // If only the cache still holds a text, the plan that read it has been dropped.
        cache.retain(|cached| Arc::strong_count(&cached.text) > 1);
        if let Some(cached) = cache.iter().find(|cached| Arc::ptr_eq(&cached.text, &text)) {
            return Ok(cached.suite.clone());
        }
        let mut suite = PositionSuite::read(&text).map_err(|reason| format!("{name}: {reason}"))?;
        if suite.count() > 1 && fixed_trials.is_none_or(|trials| trials < suite.count()) {
            Stream::new(seed).shuffle(&mut suite.positions);
            suite.is_shuffled = true;
        }
        let suite = Arc::new(suite);
        for problem in &suite.skipped {
            warning!("{name}: skipping {problem}");
        }
        cache.push(CachedSuite {
            text,
            suite: suite.clone(),
        });
        Ok(suite)
    }

    /// Parses a list of FENs, in which a bad line is an error, or PDN games, of which bad ones are
    /// skipped.
    fn read(text: &str) -> Result<PositionSuite, String> {
        let lines = text
            .split(['\n', '\r'])
            .map(|line| line.split('#').next().unwrap_or_default().trim());
        let lines = lines.zip(1..).filter(|(line, _)| !line.is_empty());
        let mut suite = PositionSuite {
            positions: Vec::new(),
            skipped: Vec::new(),
            is_shuffled: false,
        };
        if !text.contains('[') && lines.clone().any(|(line, _)| starts_like_a_fen(line)) {
            // Lines before the first one that resembles a FEN are a title or a column header.
            let is_header = |line: &str| line.matches(':').count() < 2 && !starts_like_a_fen(line);
            for (line, number) in lines.skip_while(|(line, _)| is_header(line)) {
                let position = line
                    .parse()
                    .map_err(|reason| format!("line {number}: {reason}"))?;
                suite.positions.push(position);
            }
        } else {
            for game in pdn::read_final_positions(text) {
                match game {
                    Ok(end) => suite.positions.push(end),
                    Err(problem) => suite.skipped.push(problem),
                }
            }
        }
        if !suite.positions.is_empty() {
            return Ok(suite);
        }
        match suite.skipped.first() {
            Some(problem) => Err(format!("no game can be read; {problem}")),
            None => Err("there is no FEN and no PDN game in it".to_owned()),
        }
    }

    /// The position for a trial. Trial 1 takes the first, and the list repeats when it runs out.
    pub fn for_trial(&self, trial: u64) -> Position {
        self.positions[(trial.saturating_sub(1) % self.count()) as usize]
    }

    pub fn count(&self) -> u64 {
        self.positions.len() as u64
    }

    pub fn is_shuffled(&self) -> bool {
        self.is_shuffled
    }

    /// A note for the report on how trials use the file.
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
            "Trials use the file's positions {order}; `trials = {count}` searches each once.{skipped}"
        )
    }
}

/// Whether a line starts with a side to move and a colon.
fn starts_like_a_fen(line: &str) -> bool {
    line.split_once(':')
        .is_some_and(|(turn, _)| matches!(turn.trim_matches(['"', ' ']), "B" | "W" | "b" | "w"))
}

#[cfg(test)]
mod tests {
    use super::super::testing::garbled;
    use super::*;

    fn fens(text: &str) -> Vec<String> {
        PositionSuite::read(text)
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
        let error = PositionSuite::read("B:W21:B1\n\nB:W21:B99\n")
            .err()
            .unwrap();
        assert!(
            error.starts_with("line 3: there is no square 99"),
            "{error}"
        );
        let error = PositionSuite::read("X:W21:B1\nB:W21:B1\n").err().unwrap();
        assert!(error.starts_with("line 1: "), "{error}");
    }

    #[test]
    fn a_game_gives_its_last_position_and_a_bad_one_is_skipped() {
        let text = "[FEN \"B:W21:B1\"] 1. 1-5 *\n1. 1-5 *\n[FEN \"W:W22:BK2\"]";
        assert_eq!(fens(text), ["W:W21:B5", "W:W22:BK2"]);
        assert_eq!(PositionSuite::read(text).unwrap().skipped[0].game, 2);
    }

    #[test]
    fn trials_go_round_the_positions() {
        let suite = PositionSuite::read("B:W21:B1\nB:W21:B2").unwrap();
        let taken = [1, 2, 3].map(|trial| suite.for_trial(trial).to_string());
        assert_eq!(taken, ["B:W21:B1", "B:W21:B2", "B:W21:B1"]);
    }

    #[test]
    fn garbled_text_is_refused_or_gives_a_position() {
        for text in garbled("fen\nB:W21:B1 # easy\n\"W:W22,23:BK2\"\n", 5_000) {
            assert!(
                PositionSuite::read(&text).map_or(true, |suite| !suite.positions.is_empty()),
                "{text}"
            );
        }
    }
}
