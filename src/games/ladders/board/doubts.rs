//! What is allowed in a board, but is more often a slip than meant.

use super::Board;
use super::graph::Graph;
use super::track::Track;
use crate::games::ladders::rules::Rules;
use crate::support::console::listed_up_to;

/// A larger track is not searched, so that checking a config stays quick.
const MAX_SQUARES: u32 = 10_000;
const MAX_NAMED: usize = 6;

pub fn of(board: &Board, rules: &Rules) -> Vec<String> {
    let (mut doubts, reached, noun) = match board {
        Board::Track(track) if track.goal() > MAX_SQUARES => return Vec::new(),
        Board::Track(track) => (Vec::new(), squares_reached(track, rules), "square"),
        Board::Graph(graph) => (backward_jumps(graph), spaces_reached(graph), "space"),
    };
    // A bare square that the dice always pass over, as two dice do the first, is still walked on.
    let furthest = reached
        .iter()
        .rposition(|&is_reached| is_reached)
        .unwrap_or(0) as u32;
    let is_missed = |&place: &u32| {
        let is_walked =
            matches!(board, Board::Track(_)) && place < furthest && board.jump(place).is_none();
        !reached[place as usize] && !is_walked
    };
    let missed = Vec::from_iter(board.drawn_places().filter(is_missed));
    if !missed.is_empty() {
        let plural = if missed.len() > 1 { "s" } else { "" };
        let names = listed_up_to(MAX_NAMED, missed.iter().map(|&place| board.name(place)));
        doubts.push(format!("{noun}{plural} {names} can never be reached"));
    }
    doubts
}

/// Those that a roll can stop on, or a jump lead to.
fn squares_reached(track: &Track, rules: &Rules) -> Vec<bool> {
    let mut reached = vec![false; track.goal() as usize + 1];
    let (mut rests, values) = (reached.clone(), rules.values());
    let mut stack = vec![track.start];
    while let Some(square) = stack.pop() {
        // A jump fires only where a roll stops.
        reached[square as usize] |= track.leads_to(square) == square;
        if std::mem::replace(&mut rests[square as usize], true) || square == track.goal() {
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

/// Those that some road or jump leads to from the start.
fn spaces_reached(graph: &Graph) -> Vec<bool> {
    let (mut reached, mut stack) = (vec![false; graph.spaces.len()], vec![graph.start]);
    while let Some(place) = stack.pop() {
        let space = graph.space(place);
        if !std::mem::replace(&mut reached[place as usize], true) && !space.is_goal {
            stack.extend(
                space
                    .next
                    .iter()
                    .copied()
                    .chain(space.jump.map(|jump| jump.to)),
            );
        }
    }
    reached
}

fn backward_jumps(graph: &Graph) -> Vec<String> {
    let pips = graph.pips_to_goal();
    let jumps = graph.spaces.iter().filter_map(|space| space.jump);
    let backward = jumps.filter(|jump| {
        let (before, after) = (pips[jump.from as usize], pips[jump.to as usize]);
        before != u32::MAX
            && if jump.is_snake {
                after < before
            } else {
                after > before
            }
    });
    let name = |place: u32| &graph.space(place).name;
    backward
        .take(MAX_NAMED)
        .map(|it| backward_jump(it.is_snake, name(it.from), name(it.to)))
        .collect()
}

pub fn backward_jump(is_snake: bool, from: &str, to: &str) -> String {
    let (kind, way) = if is_snake {
        ("snake", "up")
    } else {
        ("ladder", "down")
    };
    format!("the {kind} from {from} to {to} goes {way}, and is played so; are its ends swapped?")
}
