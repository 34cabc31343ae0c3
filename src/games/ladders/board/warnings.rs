//! Warnings about board features that are legal, but are more often mistakes than intended.

use super::LaddersBoard;
use super::graph::SpaceGraph;
use super::track::Track;
use crate::games::ladders::rules::RaceRules;
use crate::support::console::listed_up_to;

/// Larger tracks are not searched for unreachable squares, so that checking a config stays quick.
const MAX_SQUARES: u32 = 10_000;
/// The maximum number of places or jumps that the warnings list.
const MAX_NAMED: usize = 6;

/// Warns of unreachable places, and of a graph's snakes and ladders that go the wrong way.
pub fn check(board: &LaddersBoard, rules: &RaceRules) -> Vec<String> {
    let (mut warnings, reached, noun) = match board {
        LaddersBoard::Track(track) if track.goal() > MAX_SQUARES => return Vec::new(),
        LaddersBoard::Track(track) => (Vec::new(), squares_reached(track, rules), "square"),
        LaddersBoard::Graph(graph) => (backward_jumps(graph), spaces_reached(graph), "space"),
    };
    // The dice may always pass over a square, as two dice do square 1. That is no mistake unless
    // the square has a jump.
    let furthest = reached
        .iter()
        .rposition(|&is_reached| is_reached)
        .unwrap_or(0) as u32;
    let is_missed = |&place: &u32| {
        let is_walked = matches!(board, LaddersBoard::Track(_))
            && place < furthest
            && board.jump(place).is_none();
        !reached[place as usize] && !is_walked
    };
    let mut missed: Vec<_> = board.drawn_places().filter(is_missed).collect();
    let start = board.start().place;
    if board.jump(start).is_some() && missed.contains(&start) {
        missed.retain(|&place| place != start);
        warnings.push(format!(
            "the jump on {noun} {} is never taken, since pieces start there and no roll stops on it",
            board.name(start)
        ));
    }
    if !missed.is_empty() {
        let plural = if missed.len() > 1 { "s" } else { "" };
        let names = listed_up_to(MAX_NAMED, missed.iter().map(|&place| board.name(place)));
        warnings.push(format!("{noun}{plural} {names} can never be reached"));
    }
    warnings
}

/// For each square, whether a roll can stop on it or a jump can lead to it.
fn squares_reached(track: &Track, rules: &RaceRules) -> Vec<bool> {
    let mut reached = vec![false; track.goal() as usize + 1];
    let mut expanded = reached.clone();
    let values = rules.values();
    let mut stack = vec![track.start];
    while let Some(square) = stack.pop() {
        // A jump fires only where a roll stops.
        reached[square as usize] |= track.leads_to(square) == square;
        if std::mem::replace(&mut expanded[square as usize], true) || square == track.goal() {
            continue;
        }
        for stop in values
            .iter()
            .filter_map(|&pips| track.stop(square + u32::from(pips), rules.finish))
        {
            reached[stop as usize] = true;
            stack.push(track.leads_to(stop));
        }
    }
    reached
}

/// For each space, whether roads and jumps lead to it from the start.
fn spaces_reached(graph: &SpaceGraph) -> Vec<bool> {
    let mut reached = vec![false; graph.spaces.len()];
    let mut stack = vec![graph.start];
    while let Some(place) = stack.pop() {
        let space = graph.space(place);
        if !std::mem::replace(&mut reached[place as usize], true) && !space.is_goal {
            stack.extend(&space.next);
            stack.extend(space.jump.map(|jump| jump.to));
        }
    }
    reached
}

/// Warns of snakes that lead nearer to a goal, and of ladders that lead further from one.
fn backward_jumps(graph: &SpaceGraph) -> Vec<String> {
    let pips = graph.pips_to_goal();
    let mut warnings = Vec::new();
    for jump in graph.spaces.iter().filter_map(|space| space.jump) {
        let before = pips[jump.from as usize];
        let after = pips[jump.to as usize];
        let is_backward = if jump.is_snake {
            after < before
        } else {
            after > before
        };
        if before != u32::MAX && is_backward && warnings.len() < MAX_NAMED {
            warnings.push(backward_jump(
                jump.is_snake,
                &graph.space(jump.from).name,
                &graph.space(jump.to).name,
            ));
        }
    }
    warnings
}

/// The warning for a snake that goes up or a ladder that goes down.
pub fn backward_jump(is_snake: bool, from: &str, to: &str) -> String {
    let (kind, direction) = if is_snake {
        ("snake", "up")
    } else {
        ("ladder", "down")
    };
    format!(
        "the {kind} from {from} to {to} goes {direction}, and is played as written; are its ends swapped?"
    )
}
