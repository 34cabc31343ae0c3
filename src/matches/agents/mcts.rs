//! Monte Carlo tree search of any game: UCT with random playouts, and a fresh tree for each move.

use std::time::Duration;

use crate::matches::agent::Agent;
use crate::matches::game::{Game, Outcome, Side};
use crate::support::measure::Deadline;
use crate::support::random::Stream;

/// The weight of exploration in UCB1, for scores from 0 to 1.
const EXPLORATION: f64 = 1.0;

pub struct Mcts {
    pub playouts: u32,
    pub stream: Stream,
}

struct Node<M> {
    visits: u32,
    /// For the side that moved here.
    score: f64,
    /// Listed on the second visit, which most nodes never get, and tried from the back.
    untried: Option<Vec<M>>,
    children: Vec<(M, usize)>,
}

impl<M> Node<M> {
    fn new() -> Self {
        Self {
            visits: 0,
            score: 0.0,
            untried: None,
            children: Vec::new(),
        }
    }
}

impl<G: Game> Agent<G> for Mcts {
    fn choose(&mut self, game: &G) -> G::Move {
        self.search(game, Deadline::default())
    }

    fn choose_within(&mut self, game: &G, time: Duration) -> G::Move {
        self.search(game, Deadline::after(time))
    }
}

impl Mcts {
    fn search<G: Game>(&mut self, game: &G, mut deadline: Deadline) -> G::Move {
        let mut tree = vec![Node::new()];
        for _ in 0..self.playouts {
            let mut game = game.clone();
            let path = descend(&mut tree, &mut game, &mut self.stream);
            let outcome = play_out(game, &mut self.stream);
            tree[0].visits += 1;
            for (node, mover) in path {
                tree[node].visits += 1;
                tree[node].score += outcome.score(mover);
            }
            if deadline.check() {
                break;
            }
        }
        let merit =
            |&&(_, node): &&(G::Move, usize)| (tree[node].visits, (2.0 * tree[node].score) as u64);
        tree[0]
            .children
            .iter()
            .max_by_key(merit)
            .expect("a playout tries a move")
            .0
    }
}

/// Plays down the tree to a move not yet tried. Gives each node reached, with who moved there.
fn descend<G: Game>(
    tree: &mut Vec<Node<G::Move>>,
    game: &mut G,
    stream: &mut Stream,
) -> Vec<(usize, Side)> {
    let (mut path, mut node) = (Vec::new(), 0);
    while game.outcome().is_none() {
        let untried = tree[node].untried.get_or_insert_with(|| {
            let mut moves = game.legal_moves();
            stream.shuffle(&mut moves);
            moves
        });
        let fresh = untried.pop().map(|chosen| (chosen, tree.len()));
        if let Some(child) = fresh {
            tree[node].children.push(child);
            tree.push(Node::new());
        }
        let (chosen, child) = fresh.unwrap_or_else(|| most_promising(tree, node));
        path.push((child, game.to_move()));
        game.play(chosen);
        if fresh.is_some() {
            break;
        }
        node = child;
    }
    path
}

/// The child with the highest upper confidence bound.
fn most_promising<M: Copy>(tree: &[Node<M>], parent: usize) -> (M, usize) {
    let doubt = libm::log(tree[parent].visits.into());
    let bound = |node: usize| {
        let visits = f64::from(tree[node].visits);
        tree[node].score / visits + EXPLORATION * (doubt / visits).sqrt()
    };
    let best = tree[parent]
        .children
        .iter()
        .max_by(|a, b| bound(a.1).total_cmp(&bound(b.1)));
    *best.expect("a game that is not over has a legal move")
}

fn play_out<G: Game>(mut game: G, stream: &mut Stream) -> Outcome {
    loop {
        if let Some(outcome) = game.outcome() {
            return outcome;
        }
        let legal = game.legal_moves();
        game.play(legal[stream.below(legal.len())]);
    }
}
