//! Monte Carlo tree search: UCT with uniformly random playouts, and a fresh tree for each move.

use crate::games::hex::position::{HexPosition, Move};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

/// The exploration constant of UCB1, for results of 0 and 1. At a thousand playouts a larger value
/// plays worse. With a smaller one, a good move that loses its first playouts waits too long for
/// another visit.
const EXPLORATION: f32 = 0.4;
/// How often the search reads the clock.
const PLAYOUTS_PER_CLOCK_CHECK: u32 = 16;

/// Runs `playouts` playouts, or as many as finish before `deadline`, and returns the most visited
/// move. `root` must have a legal move.
pub fn search(
    root: &HexPosition,
    playouts: u32,
    mut deadline: Deadline,
    stream: &mut Stream,
) -> Move {
    let mut moves: Vec<Move> = root.all_moves().collect();
    stream.shuffle(&mut moves);
    let mut tree = HexUctTree {
        moves,
        nodes: vec![Vec::new()],
        path: Vec::new(),
    };
    for done in 0..playouts {
        tree.simulate(*root, done, stream);
        if done % PLAYOUTS_PER_CLOCK_CHECK == 0 && deadline.check() {
            break;
        }
    }
    let best = tree.nodes[0]
        .iter()
        .max_by_key(|edge| (edge.visits, edge.wins));
    tree.moves[best.expect("a playout tries a move").move_index]
}

/// The search tree for one move.
struct HexUctTree {
    /// Every move on the board, shuffled so that the order of expansion favours no part of the
    /// board.
    moves: Vec<Move>,
    /// For each node, the edges that have been expanded so far. Node 0 is the root.
    nodes: Vec<Vec<MoveStats>>,
    /// The edges followed in the current descent.
    path: Vec<EdgeId>,
}

/// The location of an edge in [`HexUctTree::nodes`].
struct EdgeId {
    node: usize,
    index: usize,
}

/// A move from a node, with the results of the playouts that went through it.
#[derive(Default)]
struct MoveStats {
    /// An index into [`HexUctTree::moves`].
    move_index: usize,
    /// The node after the move. It is created on the second visit, which most edges never get.
    child: Option<u32>,
    visits: u32,
    /// The playouts won by the player who makes the move.
    wins: u32,
    /// `wins / visits`. This and `uncertainty` are cached, to save a division and a square root for
    /// every edge at every step.
    mean: f32,
    /// `1 / sqrt(visits)`.
    uncertainty: f32,
}

impl MoveStats {
    fn record(&mut self, won: bool) {
        self.visits += 1;
        self.wins += u32::from(won);
        self.mean = self.wins as f32 / self.visits as f32;
        self.uncertainty = (self.visits as f32).sqrt().recip();
    }
}

impl HexUctTree {
    /// Runs one iteration: descends to an unvisited move, plays out from there, and backs up the
    /// result. `visits` is the number of earlier iterations.
    fn simulate(&mut self, mut position: HexPosition, mut visits: u32, stream: &mut Stream) {
        let first_mover = position.mover();
        let mut node = 0;
        loop {
            let is_new = self.nodes[node].len() < position.allowed_count();
            let index = if is_new {
                self.expand(node, &position, stream)
            } else {
                select_by_ucb(&self.nodes[node], visits)
            };
            self.path.push(EdgeId { node, index });
            let next_free_node = self.nodes.len();
            let edge = &mut self.nodes[node][index];
            position.play(self.moves[edge.move_index]);
            if is_new || position.allowed_count() == 0 {
                break;
            }
            node = *edge.child.get_or_insert(next_free_node as u32) as usize;
            visits = edge.visits;
            if node == next_free_node {
                self.nodes.push(Vec::new());
            }
        }
        let mut won = position.playout(stream) == first_mover;
        for EdgeId { node, index } in self.path.drain(..) {
            self.nodes[node][index].record(won);
            won = !won;
        }
    }

    /// Adds an edge for the next untried legal move, and returns its index. Each node goes once
    /// through [`HexUctTree::moves`], from a random starting point.
    fn expand(&mut self, node: usize, position: &HexPosition, stream: &mut Stream) -> usize {
        let edges = &mut self.nodes[node];
        let count = self.moves.len();
        let start = edges
            .last()
            .map_or_else(|| stream.below(count), |edge| edge.move_index + 1);
        let move_index = (start..count)
            .chain(0..start)
            .find(|&index| position.allows(self.moves[index]));
        edges.push(MoveStats {
            move_index: move_index.expect("a move is left"),
            ..MoveStats::default()
        });
        edges.len() - 1
    }
}

/// The index of the edge with the highest upper confidence bound. The first edge wins a tie.
fn select_by_ucb(edges: &[MoveStats], visits: u32) -> usize {
    let weight = EXPLORATION * libm::logf(visits as f32).sqrt();
    let mut best = 0;
    let mut highest = f32::NEG_INFINITY;
    for (index, edge) in edges.iter().enumerate() {
        let bound = edge.mean + weight * edge.uncertainty;
        if bound > highest {
            best = index;
            highest = bound;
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
    fn mcts_opens_side_4_on_the_short_diagonal_where_reds_only_winning_moves_are() {
        assert_chooses(&Hex::new(4, false), 5_000, &["d1", "c2", "b3", "a4"]);
    }

    #[test]
    fn mcts_blocks_a_chain_that_lacks_one_stone() {
        assert_chooses(&Hex::after(4, false, "a1 b2 a2 c2 a3"), 1_000, &["a4"]);
    }

    #[test]
    fn mcts_swaps_a_winning_opening_and_answers_a_losing_one() {
        assert_chooses(&Hex::after(3, true, "b2"), 5_000, &["swap"]);
        assert_chooses(&Hex::after(3, true, "a1"), 5_000, &["b2"]);
    }

    #[test]
    fn one_playout_or_one_cell_is_enough_for_a_move() {
        assert_chooses(&Hex::new(1, true), 100, &["a1"]);
        assert_chooses(&Hex::after(2, false, "a1 b1"), 1, &["a2", "b2"]);
    }
}
