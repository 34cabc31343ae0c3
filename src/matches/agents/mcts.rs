//! Monte Carlo tree search of any game: UCT with random playouts, and a fresh tree for each move.

use std::time::Duration;

use crate::matches::agent::Agent;
use crate::matches::game::Game;
use crate::matches::state::{Outcome, Side};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

/// The weight of exploration in UCB1, for scores from 0 to 1.
const EXPLORATION: f64 = 1.0;
/// The index of the root in the tree's list of nodes.
const ROOT: usize = 0;

/// The generic `mcts` agent.
pub struct GenericMcts {
    pub playouts: u32,
    pub stream: Stream,
}

/// A position in the search tree.
struct UctNode<M> {
    visits: u32,
    /// The total score of the playouts through this node, for the side that moved into it.
    score: f64,
    /// The moves that have no child yet, which are tried from the back. They are generated on the
    /// second visit, which most nodes never get.
    untried: Option<Vec<M>>,
    children: Vec<UctEdge<M>>,
}

/// A move, and the index of the node that it leads to.
#[derive(Clone, Copy)]
struct UctEdge<M> {
    played: M,
    child: usize,
}

impl<M> UctNode<M> {
    fn new() -> Self {
        Self {
            visits: 0,
            score: 0.0,
            untried: None,
            children: Vec::new(),
        }
    }
}

impl<G: Game> Agent<G> for GenericMcts {
    fn choose(&mut self, game: &G) -> G::Move {
        self.search(game, Deadline::default())
    }

    fn choose_within(&mut self, game: &G, time: Duration) -> G::Move {
        self.search(game, Deadline::after(time))
    }
}

impl GenericMcts {
    fn search<G: Game>(&mut self, game: &G, mut deadline: Deadline) -> G::Move {
        let mut tree = vec![UctNode::new()];
        for _ in 0..self.playouts {
            let mut game = game.clone();
            let path = select_and_expand(&mut tree, &mut game, &mut self.stream);
            let outcome = play_out(game, &mut self.stream);
            tree[ROOT].visits += 1;
            for (node, mover) in path {
                tree[node].visits += 1;
                tree[node].score += outcome.score(mover);
            }
            if deadline.check() {
                break;
            }
        }
        most_visited_move(&tree)
    }
}

/// The root's most visited move. A tie goes to the higher score.
fn most_visited_move<M: Copy>(tree: &[UctNode<M>]) -> M {
    let best = tree[ROOT].children.iter().max_by_key(|edge| {
        let child = &tree[edge.child];
        let half_points = (2.0 * child.score) as u64;
        (child.visits, half_points)
    });
    best.expect("a playout tries a move").played
}

/// Plays `game` down the tree until it ends or an untried move adds a node. Returns each node on
/// the way, with the side that moved into it.
fn select_and_expand<G: Game>(
    tree: &mut Vec<UctNode<G::Move>>,
    game: &mut G,
    stream: &mut Stream,
) -> Vec<(usize, Side)> {
    let mut path = Vec::new();
    let mut node = ROOT;
    while game.outcome().is_none() {
        let untried = tree[node].untried.get_or_insert_with(|| {
            let mut moves = game.legal_moves();
            stream.shuffle(&mut moves);
            moves
        });
        if let Some(played) = untried.pop() {
            let child = tree.len();
            tree[node].children.push(UctEdge { played, child });
            tree.push(UctNode::new());
            path.push((child, game.to_move()));
            game.play(played);
            break;
        }
        let edge = best_by_ucb1(tree, node);
        path.push((edge.child, game.to_move()));
        game.play(edge.played);
        node = edge.child;
    }
    path
}

/// The edge from `parent` whose child has the highest upper confidence bound.
fn best_by_ucb1<M: Copy>(tree: &[UctNode<M>], parent: usize) -> UctEdge<M> {
    let log_parent_visits = libm::log(tree[parent].visits.into());
    let bound = |node: usize| {
        let visits = f64::from(tree[node].visits);
        tree[node].score / visits + EXPLORATION * (log_parent_visits / visits).sqrt()
    };
    let best = tree[parent]
        .children
        .iter()
        .max_by(|a, b| bound(a.child).total_cmp(&bound(b.child)));
    *best.expect("a game that is not over has a legal move")
}

/// Plays uniformly random moves to the end of the game.
fn play_out<G: Game>(mut game: G, stream: &mut Stream) -> Outcome {
    loop {
        if let Some(outcome) = game.outcome() {
            return outcome;
        }
        let legal = game.legal_moves();
        game.play(legal[stream.below(legal.len())]);
    }
}
