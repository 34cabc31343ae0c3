//! `celltree`: the record agent, which always fills an even board.
//!
//! It keeps to the one-way streets of the [`lattice`], where the cycles through every square are
//! the spanning trees of the 2×2 blocks. For each apple it works out a [`forecast`] of the
//! [`costs`] from every square at every time, and runs a [`beam`] search along it for a route that
//! is short, keeps the body compact, and seals off empty squares only where that is cheap.
//! A route counts only with a proof of [`safety`]. Until it finds one, it follows a [`tour`].

mod beam;
mod costs;
mod forecast;
mod lattice;
mod safety;
mod tour;
mod trail;
mod window;

use self::beam::Planner;
use self::lattice::{Lattice, Site};
use self::tour::Tour;
use self::trail::Present;
use crate::games::snake::body::Snake;
use crate::games::snake::grid::{Direction, Square};
use crate::games::snake::state::Board;
use crate::matches::Agent;

pub(super) struct CellTree {
    present: Present,
    planner: Planner,
    tour: Tour,
    /// What is left of the way to the apple, last step first. Only a whole route of the planner's
    /// ever replaces it, and that is followed to its end, so the apple is always reached.
    route: Vec<Site>,
    /// While the route is a tour: the steps until the planner tries again.
    retry_in: Option<usize>,
}

impl CellTree {
    pub fn new(snake: &Snake) -> Self {
        let present = Present::new(Lattice::new(snake.grid()));
        let (planner, tour) = (Planner::new(&present), Tour::new(&present.lattice));
        let route = Vec::with_capacity(Tour::MAX_LAPS * snake.grid().area());
        Self {
            present,
            planner,
            tour,
            route,
            retry_in: None,
        }
    }

    fn plan(&mut self, snake: &Snake, apple: Square) {
        self.present.observe(snake);
        if let Some(route) = self.planner.plan(&self.present, snake, apple) {
            self.route.clear();
            self.route.extend(route.iter().rev());
            self.retry_in = None;
            return;
        }
        if self.route.is_empty() {
            let apple = self.present.lattice.site(apple);
            self.route
                .extend(self.tour.plan(&self.present, apple).iter().rev());
        }
        // A failed plan is slow, and the more so on a large board.
        self.retry_in = Some(snake.grid().area().div_ceil(32));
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
            .direction(snake.head(), self.present.lattice[site].square)
    }

    fn nodes(&self) -> u64 {
        self.planner.nodes
    }
}

#[cfg(test)]
mod tests;
