//! One moment of a game as the browser shows it. The page reads it as JSON, and knows no rules.

use std::rc::Rc;

use serde::Serialize;

use crate::model::scene::{Change, Look, Replay, Shape, Spot};

/// The most lines of a game's history that the page is sent.
const MAX_LOG_LINES: usize = 1_000;

/// A position, how it came about, and what a person can do in it.
#[derive(Default, Serialize)]
pub struct View {
    /// The board and the looks of its pieces, with no frames, or `None` if the game has no picture.
    /// It is sent to the page only when it changes.
    #[serde(skip)]
    pub board: Option<Rc<Replay>>,
    /// The position as text, for a game that has no picture.
    pub text: Option<String>,
    /// The changes that set up the position before the latest move.
    pub before: Vec<Change>,
    /// The latest move, which the page animates.
    pub latest: Vec<Change>,
    /// The spots to highlight, such as the squares of the latest move.
    pub highlights: Vec<Spot>,
    /// The outline of a spot, around the origin. It is the area that can be clicked.
    pub spot_outline: Option<Shape>,
    /// The piece that a click would place. The page then shows it under the pointer, and does not
    /// mark the legal spots.
    pub new_piece: Option<Look>,
    pub inset: Option<Inset>,
    /// One line that says whose turn it is, or how the game ended.
    pub status: String,
    /// A line under the status, such as the latest move in words.
    pub detail: String,
    /// The aim of the game, and how to move on the page.
    pub help: String,
    pub players: Vec<PlayerCard>,
    /// What the players' chances mean, if they are given.
    pub chances_note: Option<String>,
    /// The moves that a person can make now.
    pub choices: Vec<Choice>,
    /// The latest lines of the game's history.
    pub log: Vec<String>,
    /// The number of earlier lines that `log` leaves out.
    pub log_offset: usize,
}

impl View {
    /// A view that has only the end of a game's history, with the last line as its `detail`.
    pub fn with_log(lines: &[String]) -> Self {
        let log_offset = lines.len().saturating_sub(MAX_LOG_LINES);
        Self {
            log: lines[log_offset..].to_vec(),
            log_offset,
            detail: lines.last().cloned().unwrap_or_default(),
            ..Self::default()
        }
    }

    /// How long the page takes to show the latest move at normal speed. A move with no hop or slide
    /// is given the time of one, so that it can be seen before the next.
    pub fn animation_seconds(&self) -> f64 {
        let is_movement = |change: &&Change| matches!(change, Change::Hop(..) | Change::Slide(..));
        let movements = self.latest.iter().filter(is_movement).count();
        let pace = self.board.as_ref().map_or(0.0, |board| board.pace);
        movements.max(1) as f64 / f64::from(pace).max(1.0)
    }
}

/// A move that a person can make by clicking the board, or a button, or either.
#[derive(Default, Serialize)]
pub struct Choice {
    /// The text that [`Session::play`](super::Session::play) reads as this move.
    pub name: String,
    /// The text of the move's button, if it has one.
    pub button: Option<String>,
    /// The spots to click, in order. If there are several, the piece on the first can be dragged.
    pub stops: Vec<Stop>,
    /// The move's changes, with one hop or slide for each stop after the first. The page shows
    /// them as they are clicked, without waiting for the game.
    pub preview: Vec<Change>,
    /// A line on the board that can be clicked in place of the only stop.
    pub road: Option<Shape>,
}

impl Choice {
    /// A move that is made by a button alone.
    pub fn button(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            button: Some(text.into()),
            ..Self::default()
        }
    }
}

/// A spot that is clicked as part of a move.
#[derive(Serialize)]
pub struct Stop {
    pub spot: Spot,
    /// The spot's name, for a screen reader.
    pub name: String,
}

/// One seat, as the page lists it.
#[derive(Default, Serialize)]
pub struct PlayerCard {
    /// The seat's name, such as "Red".
    pub side: String,
    /// The agent's name, or "human".
    pub name: String,
    pub colour: Option<String>,
    /// Whether the seat is to move, or has won.
    pub is_active: bool,
    /// Short facts, such as the piece's place and its power-ups.
    pub facts: Vec<String>,
    /// The probability that the seat wins.
    pub chance: Option<f64>,
}

/// A small picture beside the status, such as a die. Its shapes are in the unit square.
#[derive(Serialize)]
pub struct Inset {
    pub shapes: Vec<Shape>,
    /// The picture in words, for a screen reader.
    pub description: String,
}
