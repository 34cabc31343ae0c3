//! The board and its pieces as text.

use std::collections::BTreeMap;

use crossterm::style::Color;

use crate::games::ladders::board::graph::PowerUp;
use crate::games::ladders::board::{Board, State};
use crate::games::ladders::game::Fork;
use crate::games::ladders::rules::MAX_PLAYERS;
use crate::games::ladders::setup::Setup;
use crate::games::ladders::story::{SEATS, inventory, summary};
use crate::matches::MovePrompt;
use crate::support::console::paint;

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
/// A board that needs more room is left undrawn.
const MAX_WIDTH: usize = 120;
const MAX_ROWS: usize = 40;

pub fn seat_name(seat: usize) -> String {
    paint(SEATS[seat], COLOURS[seat])
}

/// Where a person's roll can end, and which way they will go.
pub fn question(fork: &Fork) -> MovePrompt {
    let (name, die, pips) = (seat_name(fork.seat), fork.throw.pips, fork.walker.pips_left);
    let space = fork.name(fork.walker.piece.place);
    let mut lines = vec![format!(
        "{name} rolled {die} and is at the fork on {space}, with {pips} to walk:"
    )];
    for end in fork.ends() {
        let mut notes = end.inventory;
        notes.extend([Some("another roll"), None, Some("a lost turn")][usize::from(end.wait)]);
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
    }
}

pub fn help(setup: &Setup) -> String {
    format!(
        "The first piece to reach the goal wins. One that stops on ↑ climbs a ladder, and on ↓ slides down a snake.\n\
         This game has {}.\nPress Enter to roll. At a fork, type the id of the space to step to.",
        summary(setup)
    )
}

/// The board if it fits a terminal, and then where each piece stands and what it holds.
pub fn draw(setup: &Setup, states: &[State]) -> String {
    let (board, pieces) = (
        &setup.board,
        Vec::from_iter(states.iter().map(|&it| setup.piece(it))),
    );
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
            (Board::Track(_), _) => String::new(),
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

/// What the signs beside the names in a [`grid`] mean.
pub fn key(board: &Board) -> &'static [&'static str] {
    match board {
        Board::Track(_) => &["↑ ladder  ↓ snake"],
        Board::Graph(_) => &[
            "↑ ladder  ↓ snake  < fork  @ goal",
            "# shield  + bonus  * extra roll  ! lose a turn",
        ],
    }
}

/// A line for each row of the board, and under it up to `most` signs for each place, a letter wide each.
pub fn grid(board: &Board, most: usize, signs: impl Fn(u32) -> Vec<String>) -> Option<Vec<String>> {
    let places = match board {
        Board::Track(_) => 1..board.places(),
        Board::Graph(_) => 0..board.places(),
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
    let rank = |values: &[f32], value: f32| values.partition_point(|&each| each < value);
    let cell = |[x, y]: [f32; 2]| (rank(&rows, y), rank(&columns, x));
    let cells: BTreeMap<_, _> = places
        .clone()
        .map(|place| (cell(board.position(place, None)), place))
        .collect();
    let width = 1 + places
        .clone()
        .map(|place| label(board, place).chars().count())
        .fold(most.max(4), usize::max);
    if cells.len() < places.len() || columns.len() * width > MAX_WIDTH || rows.len() > MAX_ROWS {
        return None;
    }
    let mut lines = Vec::new();
    for row in 0..rows.len() {
        let (mut labels, mut under) = (String::new(), String::new());
        for place in (0..columns.len()).map(|column| cells.get(&(row, column)).copied()) {
            labels += &format!(
                "{:width$}",
                place.map(|place| label(board, place)).unwrap_or_default()
            );
            let signs = place.map(&signs).unwrap_or_default();
            under += &(signs.concat() + &" ".repeat(width - signs.len()));
        }
        let filled = [labels, under]
            .into_iter()
            .filter(|line| !line.trim().is_empty());
        lines.extend(filled.map(|line| line.trim_end().to_owned()));
    }
    Some(lines)
}

fn label(board: &Board, place: u32) -> String {
    let mut label = board.name(place);
    if let Board::Graph(graph) = board {
        let space = graph.space(place);
        label.extend(space.power_up.map(|power_up| match power_up {
            PowerUp::Shield => '#',
            PowerUp::Bonus => '+',
            PowerUp::ExtraRoll => '*',
        }));
        label.extend(space.event.map(|_| '!'));
        label.extend((space.next.len() > 1).then_some('<'));
        label.extend(space.is_goal.then_some('@'));
    }
    if let Some(jump) = board.jump(place) {
        label.push(if jump.is_snake { '↓' } else { '↑' });
        label += &board.name(jump.to);
    }
    label
}
