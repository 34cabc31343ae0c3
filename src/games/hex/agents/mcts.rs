//! Monte Carlo tree search: UCT with uniformly random playouts, and a fresh tree for each move.

use crate::games::hex::position::{Move, Position};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

/// The weight of exploration in UCB1, for results of 0 and 1. At a thousand playouts more is weaker,
/// and with less a good move that loses its first playouts waits long for another try.
const EXPLORATION: f32 = 0.4;
const PLAYOUTS_BETWEEN_LOOKS: u32 = 16;

/// The most tried move after `playouts` playouts, or those that there is time for, from a position that allows some move.
pub fn search(root: &Position, playouts: u32, mut deadline: Deadline, stream: &mut Stream) -> Move {
    let mut moves: Vec<Move> = root.all_moves().collect();
    stream.shuffle(&mut moves);
    let mut tree = Tree {
        moves,
        nodes: vec![Vec::new()],
        path: Vec::new(),
    };
    for done in 0..playouts {
        tree.simulate(*root, done, stream);
        if done % PLAYOUTS_BETWEEN_LOOKS == 0 && deadline.check() {
            break;
        }
    }
    let best = tree.nodes[0]
        .iter()
        .max_by_key(|edge| (edge.visits, edge.wins));
    tree.moves[best.expect("a playout tries a move").choice]
}

struct Tree {
    /// Shuffled, so that the order in which a node tries them favours no part of the board.
    moves: Vec<Move>,
    /// The moves tried so far from each position, the root first.
    nodes: Vec<Vec<Edge>>,
    /// The node and edge of each step of the current descent.
    path: Vec<(usize, usize)>,
}

#[derive(Default)]
struct Edge {
    /// An index into [`Tree::moves`].
    choice: usize,
    /// Made on the second visit, which most edges never get.
    child: Option<u32>,
    visits: u32,
    /// For the player who makes the move.
    wins: u32,
    /// Kept beside the counts, to spare a division and a root for every edge at every step.
    mean: f32,
    uncertainty: f32,
}

impl Edge {
    fn record(&mut self, won: bool) {
        self.visits += 1;
        self.wins += u32::from(won);
        self.mean = self.wins as f32 / self.visits as f32;
        self.uncertainty = (self.visits as f32).sqrt().recip();
    }
}

impl Tree {
    /// Descends to a move not yet tried, plays out from there, and credits the moves on the way.
    fn simulate(&mut self, mut position: Position, mut visits: u32, stream: &mut Stream) {
        let first_mover = position.mover();
        let mut node = 0;
        loop {
            let is_new = self.nodes[node].len() < position.allowed_count();
            let index = match is_new {
                true => self.try_another(node, &position, stream),
                false => most_promising(&self.nodes[node], visits),
            };
            self.path.push((node, index));
            let unused = self.nodes.len();
            let edge = &mut self.nodes[node][index];
            position.play(self.moves[edge.choice]);
            if is_new || position.allowed_count() == 0 {
                break;
            }
            (node, visits) = (
                *edge.child.get_or_insert(unused as u32) as usize,
                edge.visits,
            );
            if node == unused {
                self.nodes.push(Vec::new());
            }
        }
        let mut won = position.playout(stream) == first_mover;
        for (node, index) in self.path.drain(..) {
            self.nodes[node][index].record(won);
            won = !won;
        }
    }

    /// Adds an edge. A node goes once round the moves, from a random start.
    fn try_another(&mut self, node: usize, position: &Position, stream: &mut Stream) -> usize {
        let (edges, count) = (&mut self.nodes[node], self.moves.len());
        let start = edges
            .last()
            .map_or_else(|| stream.below(count), |edge| edge.choice + 1);
        let choice = (start..count)
            .chain(0..start)
            .find(|&at| position.allows(self.moves[at]));
        edges.push(Edge {
            choice: choice.expect("a move is left"),
            ..Edge::default()
        });
        edges.len() - 1
    }
}

/// The edge with the highest upper confidence bound, the first of them in a tie.
fn most_promising(edges: &[Edge], visits: u32) -> usize {
    let weight = EXPLORATION * libm::logf(visits as f32).sqrt();
    let (mut best, mut highest) = (0, f32::NEG_INFINITY);
    for (index, edge) in edges.iter().enumerate() {
        let bound = edge.mean + weight * edge.uncertainty;
        if bound > highest {
            (best, highest) = (index, bound);
        }
    }
    best
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::hex::state::Hex;

    fn assert_chooses(game: &Hex, playouts: u32, good: &[&str]) {
        for seed in 0..10 {
            let chosen = search(
                game.position(),
                playouts,
                Deadline::default(),
                &mut Stream::new(seed),
            )
            .to_string();
            assert!(good.contains(&chosen.as_str()), "{chosen} with seed {seed}");
        }
    }

    #[test]
    fn it_opens_side_4_on_the_short_diagonal_where_alone_red_wins() {
        assert_chooses(&Hex::new(4, false), 5_000, &["d1", "c2", "b3", "a4"]);
    }

    #[test]
    fn it_blocks_a_chain_that_lacks_one_stone() {
        assert_chooses(&Hex::after(4, false, "a1 b2 a2 c2 a3"), 1_000, &["a4"]);
    }

    #[test]
    fn it_swaps_a_winning_opening_and_answers_a_losing_one() {
        assert_chooses(&Hex::after(3, true, "b2"), 5_000, &["swap"]);
        assert_chooses(&Hex::after(3, true, "a1"), 5_000, &["b2"]);
    }

    #[test]
    fn one_playout_or_one_cell_is_enough_for_a_move() {
        assert_chooses(&Hex::new(1, true), 100, &["a1"]);
        assert_chooses(&Hex::after(2, false, "a1 b1"), 1, &["a2", "b2"]);
    }
}
