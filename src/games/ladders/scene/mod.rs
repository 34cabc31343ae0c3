//! Pictures of a board: a page to print, a replay of a race for the report, and the board of a race
//! in the browser.

mod art;
mod geometry;
mod jumps;
mod layout;
mod roads;
mod spot_index;

use std::rc::Rc;

use super::board::LaddersBoard;
use super::board::graph::SpaceGraph;
use super::exact::curve::visits;
use super::exact::shortest::ShortestGames;
use super::model::Roll;
use super::narration::{SEATS, Walk, inventory};
use super::rules::spaced;
use super::setup::RaceSetup;
use super::state::RaceState;
use crate::model::scene::{Change, Look, Overlay, PALETTE, PieceId, Replay, Shape, Spot, on_paper};
pub(super) use art::die;
use layout::BoardLayout;
use spot_index::SpotIndex;

/// The size of the largest board that is replayed. A larger one would be illegible, and would not
/// fit in a replay's share of the page.
const MAX_PLACES: u32 = 1025;
/// The size of the largest board that is drawn for play. Beyond it, a browser is too slow to use.
const MAX_LIVE_PLACES: u32 = 10_001;
/// The maximum number of rolls that a replay shows.
const MAX_FRAMES: usize = 300;
const HOPS_PER_SECOND: f32 = 4.0;
/// Pieces hop faster in play than in a replay, because a person is waiting for them.
const LIVE_HOPS_PER_SECOND: f32 = 5.0;
/// The width of the line that marks a road to be chosen.
const ROAD_MARK_WIDTH: f32 = 0.16;
const PATH_COLOUR: &str = "#882255";
const HEAT_COLOUR: &str = "#e69f00";
const HEAT_LEVELS: u8 = 12;

/// The width and height of the printable area of both A4 and Letter paper, in millimetres.
const PAGE: [f32; 2] = [190.0, 255.0];
/// The side of the smallest printed square whose number is legible, in millimetres.
const MIN_TILE_MM: f32 = 12.0;
/// The largest printed distance from one place to the next, in millimetres.
const MAX_STEP_MM: f32 = 40.0;
/// The length of the longest game whose dice are listed in an overlay's name.
const MAX_DICE_LISTED: usize = 12;

/// A board drawn for printing.
pub(super) struct PrintedBoard {
    pub svg: String,
    /// The width and the height, in millimetres.
    pub size: [f32; 2],
}

/// Draws a board to fit a page. A board whose squares would be too small overflows the page
/// instead.
pub(super) fn for_print(board: &LaddersBoard, columns: Option<u32>) -> PrintedBoard {
    let layout = BoardLayout::new(board, columns);
    let fitting = (PAGE[0] / layout.size[0]).min(PAGE[1] / layout.size[1]);
    let step = fitting.clamp(MIN_TILE_MM / layout.tile, MAX_STEP_MM);
    PrintedBoard {
        svg: on_paper(&art::board(board, &layout), layout.size, step),
        size: layout.size.map(|side| side * step),
    }
}

/// Whether a board is small enough to be replayed.
pub(super) fn fits(board: &LaddersBoard) -> bool {
    board.places() <= MAX_PLACES
}

/// Builds the replay of a race. `rolls` holds every roll of the race, with the seat that made it.
pub(super) fn replay(setup: &RaceSetup, players: usize, rolls: &[(usize, Roll)]) -> Replay {
    let layout = BoardLayout::new(&setup.board, None);
    let shortest =
        ShortestGames::find(&setup.allowed).map(|game| shortest_path(setup, &layout, &game));
    Replay {
        title: "First game".to_owned(),
        overlays: [heat_map(setup, &layout)]
            .into_iter()
            .chain(shortest)
            .collect(),
        frames: frames(setup, players, rolls),
        pace: HOPS_PER_SECOND,
        ..empty_replay(&setup.board, &layout, players)
    }
}

/// A replay with the board and the looks of the pieces, but no frames yet.
fn empty_replay(board: &LaddersBoard, layout: &BoardLayout, players: usize) -> Replay {
    Replay {
        size: layout.size,
        board: art::board(board, layout),
        looks: (0..players)
            .map(|seat| art::piece(seat, players, PALETTE[seat]))
            .collect(),
        spots: layout.spots.clone(),
        ..Replay::default()
    }
}

/// The board of a race in the browser.
pub(super) struct LiveBoard {
    pub replay: Rc<Replay>,
    layout: BoardLayout,
}

impl LiveBoard {
    /// Returns `None` if the board is too large to draw.
    pub fn new(setup: &RaceSetup, players: usize) -> Option<Self> {
        if setup.board.places() > MAX_LIVE_PLACES {
            return None;
        }
        let layout = BoardLayout::new(&setup.board, None);
        let replay = Rc::new(Replay {
            pace: LIVE_HOPS_PER_SECOND,
            ..empty_replay(&setup.board, &layout, players)
        });
        Some(Self { replay, layout })
    }

    /// The square of one place, around the origin.
    pub fn tile_outline(&self) -> Shape {
        let side = self.layout.tile;
        Shape::rect([-side / 2.0; 2], [side; 2])
    }

    /// A thick line along the road between two spaces.
    pub fn road(&self, graph: &SpaceGraph, from: u32, to: u32) -> Shape {
        let number = graph.roads().position(|road| road == (from, to));
        let spots = SpotIndex::new(&self.layout.spots);
        let points = roads::road(&self.layout, &spots, from, to, number.unwrap_or_default());
        Shape::line(points).stroke(PATH_COLOUR, ROAD_MARK_WIDTH)
    }
}

/// The changes that put each seat's piece on its place.
pub(super) fn placements(places: &[u32]) -> Vec<Change> {
    let place = |(seat, &place): (usize, &u32)| {
        Change::Place(PieceId(seat), Look(seat), Spot(place as usize))
    };
    places.iter().enumerate().map(place).collect()
}

/// The hops of a seat's piece along `route`.
pub(super) fn hops(seat: usize, route: &[u32]) -> Vec<Change> {
    let spots = route.iter().map(|&place| Spot(place as usize));
    spots.map(|spot| Change::Hop(PieceId(seat), spot)).collect()
}

/// The changes that animate one roll: its hops, any snake or ladder, and the return of its `victims`.
pub(super) fn roll_changes(
    board: &LaddersBoard,
    seat: usize,
    walk: &Walk,
    victims: &[usize],
) -> Vec<Change> {
    let mut changes = hops(seat, &walk.route);
    let stop = walk.route.last().copied().unwrap_or(walk.from.place);
    let end = walk.landing.piece.place;
    if stop != end {
        changes.push(Change::Slide(PieceId(seat), Spot(end as usize)));
    }
    let home = Spot(board.start().place as usize);
    changes.extend(
        victims
            .iter()
            .map(|&victim| Change::Slide(PieceId(victim), home)),
    );
    changes
}

/// A replay's frames: one that places the pieces, one for each roll, and one for the result.
fn frames(setup: &RaceSetup, players: usize, rolls: &[(usize, Roll)]) -> Vec<Vec<Change>> {
    let board = &setup.board;
    let seats: Vec<String> = (0..players)
        .map(|seat| format!("{} is seat {}", SEATS[seat], seat + 1))
        .collect();
    let mut opening = placements(&vec![board.start().place; players]);
    opening.push(Change::Say(seats.join(", ")));
    let mut frames = vec![opening];
    let model = setup.played();
    let mut race = RaceState::new(
        model.start,
        players,
        rolls.first().map_or(0, |&(seat, _)| seat),
    );
    for &(seat, roll) in rolls.iter().take(MAX_FRAMES) {
        let walk = Walk::new(setup, roll);
        let victims = race.victims(model, roll.taken.to);
        race.advance(model, roll.throw, roll.taken);
        let mut caption = format!(
            "{} rolls {}: {}",
            SEATS[seat],
            walk.pips(),
            walk.describe(board, &victims)
        );
        let held = inventory(walk.landing.piece);
        if !held.is_empty() {
            caption += &format!(" (holds {})", held.join(" and "));
        }
        let mut frame = vec![Change::Say(caption)];
        frame.extend(roll_changes(board, seat, &walk, &victims));
        frames.push(frame);
    }
    let winner = rolls
        .last()
        .filter(|(_, roll)| board.is_goal(model.place(roll.taken.to)));
    let result = winner.map_or("Nobody can reach the goal".to_owned(), |&(seat, _)| {
        format!("{} wins", SEATS[seat])
    });
    let caption = match rolls.len().saturating_sub(MAX_FRAMES) {
        0 => result,
        more => format!("{result}, after {more} more rolls"),
    };
    frames.push(vec![Change::Say(caption)]);
    frames
}

/// An overlay with a line through a shortest game, and each roll's die where its walk stops.
fn shortest_path(setup: &RaceSetup, layout: &BoardLayout, game: &ShortestGames) -> Overlay {
    let mut places = vec![setup.board.start().place];
    let mut labels = Vec::new();
    for walk in game.rolls.iter().map(|&roll| Walk::new(setup, roll)) {
        if let Some(&stop) = walk.route.last() {
            // The die is below the middle of its square, to keep clear of the square's name.
            let [x, y] = layout.spot(stop);
            labels.extend(art::die(walk.die, [x, y + 0.08], 0.4, PATH_COLOUR));
        }
        places.extend(&walk.route);
        places.push(walk.landing.piece.place);
    }
    places.dedup();
    let line =
        Shape::line(places.iter().map(|&place| layout.spot(place))).stroke(PATH_COLOUR, 0.07);
    let name = match game.rolls.len() {
        ..=MAX_DICE_LISTED => format!("Fewest rolls (dice {})", spaced(&game.dice())),
        rolls => format!("Fewest rolls ({rolls})"),
    };
    Overlay {
        name,
        shapes: [line].into_iter().chain(labels).collect(),
        shown: false,
    }
}

/// An overlay that is darker where a lone piece ends its rolls more often.
fn heat_map(setup: &RaceSetup, layout: &BoardLayout) -> Overlay {
    let mut by_place = vec![0.0; setup.board.places() as usize];
    for (state, visits) in (0..).zip(visits(setup.played())) {
        by_place[setup.allowed.place(state) as usize] += visits;
    }
    let max_visits = by_place.iter().copied().fold(0.0, f64::max);
    let level =
        |place: u32| (by_place[place as usize] / max_visits * f64::from(HEAT_LEVELS)).round() as u8;
    let mut shapes = Vec::new();
    for shade in 1..=HEAT_LEVELS {
        let places: Vec<u32> = setup
            .board
            .drawn_places()
            .filter(|&place| level(place) == shade)
            .collect();
        if !places.is_empty() {
            let opacity = 0.7 * f32::from(shade) / f32::from(HEAT_LEVELS);
            shapes.push(layout.tiles(places).fill(HEAT_COLOUR).opacity(opacity));
        }
    }
    let name = "How often each square is visited (darker is more)".to_owned();
    Overlay {
        name,
        shapes,
        shown: false,
    }
}
