//! Converts a finished game to the form that the journal stores, and a stored game to a replay.

use super::game::Game;
use super::record::{GameEnding, GameRecord, Scoresheet};
use super::state::{Outcome, Side};
use crate::model::scene::{KeptGame, Replay, Transcript};
use crate::support::error::{Error, Result};

const MOVES_PER_LINE: usize = 12;

/// The stored form of a game. `position` is the text of its starting position, if an openings
/// file gave one, and `agent_side` is the side of the agent whose results are reported.
pub fn keep<G: Game>(record: &GameRecord<G>, position: Option<&str>, agent_side: Side) -> KeptGame {
    let sheet = record.scoresheet();
    KeptGame {
        trial: record.trial,
        players: record.players.to_vec(),
        position: position.map(str::to_owned),
        transcript: transcript(&sheet),
        moves: sheet.move_names().join("\n"),
        opening: record.opening,
        winner: match record.outcome {
            Outcome::Win(winner) => Some(winner as usize),
            Outcome::Draw => None,
        },
        is_lost: record.outcome == Outcome::Win(agent_side.other()),
        ending: record.ending.phrase(),
    }
}

/// A game in its own notation, or as plain text if it has none.
pub fn transcript<G: Game>(sheet: &Scoresheet<G>) -> Transcript {
    (G::EXTRAS.transcript)(sheet).unwrap_or_else(|| plain_transcript(sheet))
}

fn plain_transcript<G: Game>(sheet: &Scoresheet<G>) -> Transcript {
    let heading = match sheet.trial {
        Some(trial) => format!("Trial {trial}: {}", sheet.title()),
        None => sheet.title(),
    };
    let moves = sheet.move_names().join(" ");
    Transcript {
        extension: "txt".to_owned(),
        text: format!("{heading}\n{moves}\n{}", sheet.verdict_by_side()),
    }
}

/// The replay of a stored game, given its cell's starting position. The replay has text but no
/// frames if the game draws no pictures.
pub fn review<G: Game>(start: G, kept: &KeptGame) -> Result<Replay> {
    let record = restore(start, kept).map_err(|reason| {
        Error::failure(format!(
            "a stored game is not legal under the current rules: {reason}"
        ))
    })?;
    Ok(Replay {
        title: record.scoresheet().title(),
        transcript: Some(kept.transcript.clone()),
        text: Some(terminal_text(&record)),
        ..(G::EXTRAS.replay)(&record).unwrap_or_default()
    })
}

/// Rebuilds the record of a stored game by playing its moves. An error says which rule they break.
fn restore<G: Game>(mut start: G, kept: &KeptGame) -> Result<GameRecord<G>, String> {
    if let Some(text) = &kept.position
        && let Some(position) = (G::EXTRAS.parse_position)(&start, text)
    {
        start = position?;
    }
    let mut game = start.clone();
    let mut moves = Vec::new();
    for name in kept.moves.lines() {
        let played = game.parse_move(name)?;
        game.play(played);
        moves.push(played);
    }
    Ok(GameRecord {
        trial: kept.trial,
        start,
        moves,
        opening: kept.opening,
        players: kept
            .players
            .clone()
            .try_into()
            .map_err(|_| "it does not have two players")?,
        outcome: match kept.winner {
            Some(0) => Outcome::Win(Side::First),
            Some(_) => Outcome::Win(Side::Second),
            None => Outcome::Draw,
        },
        ending: match &kept.ending {
            Some(phrase) => GameEnding::Otherwise(phrase.clone()),
            None => GameEnding::ByTheRules,
        },
    })
}

/// A game as `ludometer replay` prints it: the moves, the final board and the result.
fn terminal_text<G: Game>(record: &GameRecord<G>) -> String {
    let sheet = record.scoresheet();
    let names = sheet.move_names();
    let (opening, played) = names.split_at(record.opening.min(names.len()));
    let mut text = String::new();
    if !opening.is_empty() {
        text += &format!("Opening: {}\n", wrap_moves(opening));
    }
    if !played.is_empty() {
        text += &format!("Moves: {}\n", wrap_moves(played));
    }
    let board = sheet.final_position().text();
    if !board.is_empty() {
        text += &format!("\n{board}\n\n");
    }
    text + &sheet.verdict()
}

fn wrap_moves(names: &[String]) -> String {
    let lines: Vec<String> = names
        .chunks(MOVES_PER_LINE)
        .map(|line| line.join(" "))
        .collect();
    lines.join("\n  ")
}
