//! A finished game to what the journal keeps of it, and back to something to look at.

use super::game::{Game, GameEnding, GameRecord, Outcome, Side};
use crate::model::scene::{KeptGame, Replay, Transcript};
use crate::support::error::{Error, Result};

const MOVES_ON_A_LINE: usize = 12;

/// `position` is the text that gave its start, and `side` is the reported agent's.
pub fn keep<G: Game>(record: &GameRecord<G>, position: Option<&str>, side: Side) -> KeptGame {
    let names = move_names(record).0;
    let plain = || Transcript {
        extension: "txt".to_owned(),
        text: format!(
            "Trial {}: {}\n{}\n{}",
            record.trial,
            record.title(),
            names.join(" "),
            record.verdict_by_side()
        ),
    };
    KeptGame {
        trial: record.trial,
        players: record.players.clone(),
        position: position.map(str::to_owned),
        transcript: (G::EXTRAS.transcript)(record).unwrap_or_else(plain),
        moves: names.join("\n"),
        opening: record.opening,
        winner: if let Outcome::Win(winner) = record.outcome {
            Some(winner as usize)
        } else {
            None
        },
        is_lost: record.outcome == Outcome::Win(side.other()),
        ending: record.ending.words(),
    }
}

/// It has no frames if the game has no picture.
pub fn review<G: Game>(start: G, kept: &KeptGame) -> Result<Replay> {
    let misfit = |reason| Error::failure(format!("a stored game breaks today's rules: {reason}"));
    let given = kept
        .position
        .as_ref()
        .and_then(|position| (G::EXTRAS.parse_position)(&start, position));
    let start = given.transpose().map_err(misfit)?.unwrap_or(start);
    let (mut game, mut moves) = (start.clone(), Vec::new());
    for name in kept.moves.lines() {
        moves.push(game.parse_move(name).map_err(misfit)?);
        game.play(moves[moves.len() - 1]);
    }
    let winner = kept
        .winner
        .map(|side| if side == 0 { Side::First } else { Side::Second });
    let record = GameRecord {
        trial: kept.trial,
        start,
        moves,
        opening: kept.opening,
        players: kept.players.clone(),
        outcome: winner.map_or(Outcome::Draw, Outcome::Win),
        ending: kept
            .ending
            .clone()
            .map_or(GameEnding::ByTheRules, GameEnding::Otherwise),
    };
    Ok(Replay {
        title: record.title(),
        transcript: Some(kept.transcript.clone()),
        text: Some(text(&record)),
        ..(G::EXTRAS.replay)(&record).unwrap_or_default()
    })
}

fn text<G: Game>(record: &GameRecord<G>) -> String {
    let (names, end) = move_names(record);
    let (opening, played) = names.split_at(record.opening.min(names.len()));
    let parts = [
        (!opening.is_empty()).then(|| format!("Opening: {}", wrapped(opening))),
        (!played.is_empty()).then(|| format!("Moves: {}", wrapped(played))),
        Some(end.text())
            .filter(|board| !board.is_empty())
            .map(|board| format!("\n{board}\n")),
        Some(record.verdict()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn wrapped(moves: &[String]) -> String {
    Vec::from_iter(moves.chunks(MOVES_ON_A_LINE).map(|line| line.join(" "))).join("\n  ")
}

/// With the position that they lead to.
pub fn move_names<G: Game>(record: &GameRecord<G>) -> (Vec<String>, G) {
    let mut game = record.start.clone();
    let name = |&chosen: &G::Move| {
        let name = game.move_name(chosen).to_string();
        game.play(chosen);
        name
    };
    (record.moves.iter().map(name).collect(), game)
}
