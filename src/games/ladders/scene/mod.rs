//! A board for print, and a race on it as a replay for the report.

mod art;
mod geometry;
mod jumps;
mod layout;
mod roads;

use super::board::Board;
use super::exact::curve::visits;
use super::exact::shortest::Shortest;
use super::model::Roll;
use super::rules::spaced;
use super::setup::Setup;
use super::state::RaceState;
use super::story::{SEATS, Walk, inventory};
use crate::model::scene::{Change, Look, Overlay, PALETTE, PieceId, Replay, Shape, Spot, on_paper};
use layout::Layout;

/// A larger board could not be read, and would not fit a replay's share of the page.
const MAX_PLACES: u32 = 1025;
const MAX_FRAMES: usize = 300;
const HOPS_A_SECOND: f32 = 4.0;
const PATH_COLOUR: &str = "#882255";
const HEAT_COLOUR: &str = "#e69f00";
const HEAT_LEVELS: u8 = 12;

/// In millimetres: an A4 or Letter page within its margins, and the sides that a square may have.
const PAGE: [f32; 2] = [190.0, 255.0];
const STEPS: [f32; 2] = [12.0, 40.0];

/// As SVG, with its size in millimetres. It outgrows the page rather than have tiny numbers.
pub(super) fn for_print(board: &Board, columns: Option<u32>) -> (String, [f32; 2]) {
    let layout = Layout::of(board, columns);
    let fitting = (PAGE[0] / layout.size[0]).min(PAGE[1] / layout.size[1]);
    let step = fitting.clamp(STEPS[0] / layout.tile, STEPS[1]);
    (
        on_paper(&art::board(board, &layout), layout.size, step),
        layout.size.map(|side| side * step),
    )
}

pub(super) fn fits(board: &Board) -> bool {
    board.places() <= MAX_PLACES
}

/// `rolls` are a whole race's, each with its seat.
pub(super) fn replay(setup: &Setup, players: usize, rolls: &[(usize, Roll)]) -> Replay {
    let layout = Layout::of(&setup.board, None);
    let shortest = Shortest::of(&setup.allowed).map(|game| shortest_path(setup, &layout, &game));
    Replay {
        title: "First game".to_owned(),
        size: layout.size,
        board: art::board(&setup.board, &layout),
        overlays: [heat(setup, &layout)].into_iter().chain(shortest).collect(),
        looks: (0..players)
            .map(|seat| art::piece(seat, players, PALETTE[seat]))
            .collect(),
        frames: frames(setup, players, rolls),
        pace: HOPS_A_SECOND,
        spots: layout.spots,
        ..Replay::default()
    }
}

fn frames(setup: &Setup, players: usize, rolls: &[(usize, Roll)]) -> Vec<Vec<Change>> {
    let board = &setup.board;
    let seats: Vec<String> = (0..players)
        .map(|seat| format!("{} is seat {}", SEATS[seat], seat + 1))
        .collect();
    let pieces = (0..players).map(|seat| {
        Change::Place(
            PieceId(seat),
            Look(seat),
            Spot(board.start().place as usize),
        )
    });
    let mut frames = vec![
        pieces
            .chain([Change::Say(seats.join(", "))])
            .collect::<Vec<_>>(),
    ];
    let (model, home) = (setup.played(), Spot(board.start().place as usize));
    let mut race = RaceState::new(
        model.start,
        players,
        rolls.first().map_or(0, |first| first.0),
    );
    for &(seat, roll) in rolls.iter().take(MAX_FRAMES) {
        let (walk, victims) = (Walk::of(setup, roll), race.victims(model, roll.taken.to));
        race.advance(model, roll.throw, roll.taken);
        let mut caption = format!(
            "{} rolls {}: {}",
            SEATS[seat],
            walk.pips(),
            walk.tell(board, &victims)
        );
        if let held @ [_, ..] = &inventory(walk.rest.piece)[..] {
            caption += &format!(" (holds {})", held.join(" and "));
        }
        let mut frame = vec![Change::Say(caption)];
        frame.extend(
            walk.route
                .iter()
                .map(|&place| Change::Hop(PieceId(seat), Spot(place as usize))),
        );
        if walk.route.last().copied().unwrap_or(walk.from.place) != walk.rest.piece.place {
            frame.push(Change::Slide(
                PieceId(seat),
                Spot(walk.rest.piece.place as usize),
            ));
        }
        frame.extend(
            victims
                .iter()
                .map(|&victim| Change::Slide(PieceId(victim), home)),
        );
        frames.push(frame);
    }
    let winner = rolls
        .last()
        .filter(|(_, roll)| board.is_goal(model.place(roll.taken.to)));
    let verdict = winner.map_or("Nobody can reach the goal".to_owned(), |&(seat, _)| {
        format!("{} wins", SEATS[seat])
    });
    frames.push(vec![Change::Say(
        match rolls.len().saturating_sub(MAX_FRAMES) {
            0 => verdict,
            more => format!("{verdict}, after {more} more rolls"),
        },
    )]);
    frames
}

/// A line through a shortest game, with each die where its walk stops.
fn shortest_path(setup: &Setup, layout: &Layout, game: &Shortest) -> Overlay {
    let (mut places, mut labels) = (vec![setup.board.start().place], Vec::new());
    for walk in game.rolls.iter().map(|&roll| Walk::of(setup, roll)) {
        if let Some(&stop) = walk.route.last() {
            labels.push(Shape::circle(layout.spot(stop), 0.17).fill(PATH_COLOUR));
            labels.push(Shape::text(layout.spot(stop), 0.24, walk.die.to_string()).fill("#fff"));
        }
        places.extend(&walk.route);
        places.push(walk.rest.piece.place);
    }
    places.dedup();
    let line =
        Shape::line(places.iter().map(|&place| layout.spot(place))).stroke(PATH_COLOUR, 0.07);
    let name = match game.rolls.len() {
        ..=12 => format!("Fewest rolls (dice {})", spaced(&game.dice())),
        rolls => format!("Fewest rolls ({rolls})"),
    };
    Overlay {
        name,
        shapes: [line].into_iter().chain(labels).collect(),
        shown: false,
    }
}

/// Darker where a lone piece rests more often.
fn heat(setup: &Setup, layout: &Layout) -> Overlay {
    let mut by_place = vec![0.0; setup.board.places() as usize];
    for (state, visits) in (0..).zip(visits(setup.played())) {
        by_place[setup.allowed.place(state) as usize] += visits;
    }
    let most = by_place.iter().copied().fold(0.0, f64::max);
    let level =
        |place: u32| (by_place[place as usize] / most * f64::from(HEAT_LEVELS)).round() as u8;
    let shade = |each: u8| {
        let places: Vec<u32> = setup
            .board
            .drawn_places()
            .filter(|&place| level(place) == each)
            .collect();
        let opacity = 0.7 * f32::from(each) / f32::from(HEAT_LEVELS);
        (!places.is_empty()).then(|| layout.tiles(places).fill(HEAT_COLOUR).opacity(opacity))
    };
    let name = "How often each square is visited (darker is more)".to_owned();
    Overlay {
        name,
        shapes: (1..=HEAT_LEVELS).filter_map(shade).collect(),
        shown: false,
    }
}
