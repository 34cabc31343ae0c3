//! Keeps the records that a referee returns, and shows them again.

use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3;

use super::game::PlayedGame;
use crate::model::experiment::{Cell, Trial};
use crate::model::scene::{KeptGame, Replay, Transcript};
use crate::support::error::Result;

/// The trials whose records are in the run's file of games, unless the config asks for more.
const SAMPLE_TRIALS: u64 = 2;
/// The start of a game in Portable Game Notation, which is kept as it is so that chess programs can read it.
const PGN_START: &str = "[Event \"";

/// Keeps the record of `game`, if it has one. `labels` are those of the table's players.
pub fn keep(game: &PlayedGame, labels: &[String], trial: &mut Trial) {
    let Some(record) = &game.record else {
        return;
    };
    let players: Vec<String> = game
        .players
        .iter()
        .map(|&player| labels[player].clone())
        .collect();
    let transcript = if record.starts_with(PGN_START) {
        Transcript {
            extension: "pgn".to_owned(),
            text: record.clone(),
        }
    } else {
        let scores = game.scores.iter().join(", ");
        let text = format!(
            "Trial {}: {}\n{}\nScores: {scores}",
            trial.number(),
            title(&players),
            record.trim_end()
        );
        Transcript {
            extension: "txt".to_owned(),
            text,
        }
    };
    let kept = KeptGame {
        trial: trial.number(),
        players,
        position: None,
        moves: String::new(),
        opening: 0,
        winner: game.winner(),
        is_lost: game.win_share(game.seat_of(0)) == 0.0,
        ending: None,
        transcript,
    };
    if trial.number() <= SAMPLE_TRIALS {
        trial.show(|| Some(as_replay(&kept)));
    }
    trial.row.games.push(kept);
}

/// Shows a stored game.
#[expect(
    clippy::unnecessary_wraps,
    reason = "the registry asks for this signature"
)]
pub fn review(_: &Cell, kept: &KeptGame) -> Result<Replay> {
    Ok(as_replay(kept))
}

fn as_replay(kept: &KeptGame) -> Replay {
    let text = &kept.transcript.text;
    let title = title(&kept.players);
    let heading = format!("Trial {}: {title}\n", kept.trial);
    Replay {
        text: Some(text.strip_prefix(&heading).unwrap_or(text).to_owned()),
        title,
        transcript: Some(kept.transcript.clone()),
        ..Replay::default()
    }
}

fn title(players: &[String]) -> String {
    players.join(" v. ")
}

/// A hash by which a trial that repeats an earlier one is recognised. Equal scores alone do not show
/// a repeat, so without records every trial is taken to differ.
pub fn hash(games: &[PlayedGame], trial: u64) -> f64 {
    let mut hasher = Xxh3::new();
    for game in games {
        let Some(record) = &game.record else {
            return trial as f64;
        };
        hasher.update(record.as_bytes());
        for score in &game.scores {
            hasher.update(&score.to_le_bytes());
        }
    }
    f64::from(hasher.digest() as u32)
}
