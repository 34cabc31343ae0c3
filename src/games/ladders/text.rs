//! Terminal text for a race: the board, its pieces and the question at a fork.

use std::collections::BTreeMap;

use crossterm::style::Color;

use crate::games::ladders::board::graph::PowerUp;
use crate::games::ladders::board::{LaddersBoard, StateId};
use crate::games::ladders::game::Fork;
use crate::games::ladders::narration::{SEATS, end_notes, inventory, summary};
use crate::games::ladders::rules::MAX_PLAYERS;
use crate::games::ladders::setup::RaceSetup;
use crate::matches::describe_legal_moves;
use crate::model::session::MovePrompt;
use crate::support::console::paint;

/// Each seat's colour in the terminal.
const COLOURS: [Color; MAX_PLAYERS] = [
    Color::Blue,
    Color::Red,
    Color::Green,
    Color::Magenta,
    Color::DarkYellow,
    Color::Cyan,
    Color::DarkGrey,
    Color::DarkRed,
];
/// The maximum width of a drawn board, in characters. A wider board is not drawn.
const MAX_WIDTH: usize = 120;
/// The maximum number of rows in a drawn board. A taller board is not drawn.
const MAX_ROWS: usize = 40;
/// The minimum width of a place in the grid, in characters, not counting the gap after it.
const MIN_CELL_WIDTH: usize = 4;

/// A seat's name, in its colour.
pub fn seat_name(seat: usize) -> String {
    paint(SEATS[seat], COLOURS[seat])
}

/// The question for a person at a fork. It lists where each branch can end.
pub fn question(fork: &Fork) -> MovePrompt {
    let name = seat_name(fork.seat);
    let die = fork.throw.pips;
    let pips = fork.walker.pips_left;
    let space = fork.name(fork.walker.piece.place);
    let mut lines = vec![format!(
        "{name} rolled {die} and is at the fork on {space}, with {pips} to walk:"
    )];
    for end in fork.ends() {
        let notes = end_notes(&end.inventory, end.wait);
        let with = if notes.is_empty() {
            String::new()
        } else {
            format!(", with: {}", notes.join(", "))
        };
        lines.push(format!("  {} can end on {}{with}", end.way, end.space));
    }
    let ways: Vec<&str> = fork.ways().iter().map(|&way| fork.name(way)).collect();
    let prompt = format!(
        "Which way, {}? (Enter for {}, or help): ",
        ways.join(" or "),
        ways[0]
    );
    MovePrompt {
        briefing: Some(lines.join("\n")),
        prompt,
        help: help(&fork.setup),
        legal_moves: Some(describe_legal_moves(fork)),
    }
}

/// The help text for a person who is playing.
pub fn help(setup: &RaceSetup) -> String {
    format!(
        "The first piece to reach the goal wins. One that stops on ↑ climbs a ladder, and on ↓ slides down a snake.\n\
         This game has {}.\nPress Enter to roll. At a fork, type the id of the space to step to.",
        summary(setup)
    )
}

/// Draws the board if it fits a terminal, followed by each piece's place and inventory.
pub fn draw(setup: &RaceSetup, states: &[StateId]) -> String {
    let board = &setup.board;
    let pieces: Vec<_> = states.iter().map(|&state| setup.piece(state)).collect();
    let initials = |place: u32| {
        let seats = (0..pieces.len()).filter(|&seat| pieces[seat].place == place);
        seats
            .map(|seat| paint(&SEATS[seat][..1], COLOURS[seat]))
            .collect()
    };
    let mut lines = grid(board, pieces.len(), initials).unwrap_or_default();
    if !lines.is_empty() {
        lines.extend(key(board).iter().map(|&line| line.to_owned()));
    }
    for (seat, &piece) in pieces.iter().enumerate() {
        let holding = match (board, &inventory(piece)[..]) {
            (LaddersBoard::Track(_), _) => String::new(),
            (_, []) => "; inventory: empty".to_owned(),
            (_, held) => format!("; inventory: {}", held.join(", ")),
        };
        let holding = if setup.allowed.phase(states[seat]).is_outside {
            ", waiting to enter".to_owned()
        } else {
            holding
        };
        lines.push(format!(
            "{} is on {}{holding}",
            seat_name(seat),
            board.name(piece.place)
        ));
    }
    lines.join("\n")
}

/// The legend for the symbols in a [`grid`].
pub fn key(board: &LaddersBoard) -> &'static [&'static str] {
    match board {
        LaddersBoard::Track(_) => &["↑ ladder  ↓ snake"],
        LaddersBoard::Graph(_) => &[
            "↑ ladder  ↓ snake  < fork  @ goal",
            "# shield  + bonus  * extra roll  ! lose a turn",
        ],
    }
}

/// Draws the board as lines of text, or returns `None` if it does not fit a terminal.
///
/// Each row has a line of labels, and under it a line of `markers`. A place has at most
/// `max_markers` markers, each one character wide.
pub fn grid(
    board: &LaddersBoard,
    max_markers: usize,
    markers: impl Fn(u32) -> Vec<String>,
) -> Option<Vec<String>> {
    let places = match board {
        LaddersBoard::Track(_) => 1..board.places(),
        LaddersBoard::Graph(_) => 0..board.places(),
    };
    if places.len() > MAX_WIDTH * MAX_ROWS {
        return None;
    }
    let [columns, rows] = [0, 1].map(|axis| {
        let mut values: Vec<f32> = places
            .clone()
            .map(|place| board.position(place, None)[axis])
            .collect();
        values.sort_by(f32::total_cmp);
        values.dedup();
        values
    });
    let rank = |values: &[f32], value: f32| values.partition_point(|&other| other < value);
    let cell = |[x, y]: [f32; 2]| (rank(&rows, y), rank(&columns, x));
    let cells: BTreeMap<_, _> = places
        .clone()
        .map(|place| (cell(board.position(place, None)), place))
        .collect();
    let width = 1 + places
        .clone()
        .map(|place| label(board, place).chars().count())
        .fold(max_markers.max(MIN_CELL_WIDTH), usize::max);
    if cells.len() < places.len() || columns.len() * width > MAX_WIDTH || rows.len() > MAX_ROWS {
        return None;
    }
    let mut lines = Vec::new();
    for row in 0..rows.len() {
        let mut labels = String::new();
        let mut under = String::new();
        for place in (0..columns.len()).map(|column| cells.get(&(row, column)).copied()) {
            labels += &format!(
                "{:width$}",
                place.map(|place| label(board, place)).unwrap_or_default()
            );
            let markers = place.map(&markers).unwrap_or_default();
            under += &(markers.concat() + &" ".repeat(width - markers.len()));
        }
        let filled = [labels, under]
            .into_iter()
            .filter(|line| !line.trim().is_empty());
        lines.extend(filled.map(|line| line.trim_end().to_owned()));
    }
    Some(lines)
}

/// A place's name, followed by a symbol for each of its features.
fn label(board: &LaddersBoard, place: u32) -> String {
    let mut label = board.name(place);
    if let LaddersBoard::Graph(graph) = board {
        let space = graph.space(place);
        label.extend(space.power_up.map(|power_up| match power_up {
            PowerUp::Shield => '#',
            PowerUp::Bonus => '+',
            PowerUp::ExtraRoll => '*',
        }));
        if space.event.is_some() {
            label.push('!');
        }
        if space.next.len() > 1 {
            label.push('<');
        }
        if space.is_goal {
            label.push('@');
        }
    }
    if let Some(jump) = board.jump(place) {
        label.push(if jump.is_snake { '↓' } else { '↑' });
        label += &board.name(jump.to);
    }
    label
}
