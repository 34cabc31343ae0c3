//! The `celltree` agent, which always fills an even board and needs the fewest steps to do so.
//!
//! The agent moves only along the directed edges of the [`lattice`], whose Hamiltonian cycles
//! correspond to the spanning trees of the 2×2 blocks. For each apple it computes a [`forecast`] of
//! the [`costs`] from every square at every time. That guides a [`beam`] search for a route that is
//! short, keeps the body compact, and seals off empty squares only where that is cheap. A route is
//! accepted only if it passes the [`safety`] check. Until the search finds one, the agent follows a
//! fallback [`tour`].

mod beam;
mod costs;
mod forecast;
mod lattice;
mod route;
mod safety;
mod tour;
mod window;

use self::beam::Planner;
use self::lattice::{Lattice, Site};
use self::route::LatticeSnake;
use self::tour::Tour;
use crate::games::snake::board::Board;
use crate::games::snake::body::Snake;
use crate::games::snake::grid::{Direction, GridSquare};
use crate::matches::Agent;

/// After a failed plan, the agent follows the tour for the board's area divided by this many steps.
/// A failed plan is slow, especially on a large board, so it is not retried at every step.
const RETRIES_PER_LAP: usize = 32;

/// The `celltree` agent.
pub(super) struct CellTree {
    position: LatticeSnake,
    planner: Planner,
    tour: Tour,
    /// The remaining route to the apple, last step first. It is replaced only by a complete route
    /// from the planner, which is then followed to its end, so the apple is always reached.
    route: Vec<Site>,
    /// The number of steps until the planner tries again, or `None` if the route is not a tour.
    retry_in: Option<usize>,
}

impl CellTree {
    pub fn new(snake: &Snake) -> Self {
        let position = LatticeSnake::new(Lattice::new(snake.grid()));
        let planner = Planner::new(&position);
        let tour = Tour::new(&position.lattice);
        let route = Vec::with_capacity(Tour::MAX_LAPS * snake.grid().area());
        Self {
            position,
            planner,
            tour,
            route,
            retry_in: None,
        }
    }

    fn plan(&mut self, snake: &Snake, apple: GridSquare) {
        self.position.observe(snake);
        if let Some(route) = self.planner.plan(&self.position, snake, apple) {
            self.route.clear();
            self.route.extend(route.iter().rev());
            self.retry_in = None;
            return;
        }
        if self.route.is_empty() {
            let apple = self.position.lattice.site(apple);
            self.route
                .extend(self.tour.plan(&self.position, apple).iter().rev());
        }
        self.retry_in = Some(snake.grid().area().div_ceil(RETRIES_PER_LAP));
    }
}

impl Agent<Board> for CellTree {
    fn choose(&mut self, &Board { ref snake, apple }: &Board) -> Direction {
        if self.route.is_empty() || self.retry_in == Some(0) {
            self.plan(snake, apple);
        }
        self.retry_in = self.retry_in.map(|steps| steps - 1);
        let site = self
            .route
            .pop()
            .expect("a route has at least the step that eats");
        snake
            .grid()
            .direction(snake.head(), self.position.lattice[site].square)
    }

    fn nodes(&self) -> u64 {
        self.planner.nodes
    }
}

#[cfg(test)]
mod tests;
