//! The snake on the lattice and the routes planned from it: which sites are blocked, and until
//! when.
//!
//! Times count steps from the present, so the next step is at time 1.

use super::lattice::{
    CROSS, LANES, Lattice, STAY, Site, SiteVector, VectorStart, shoelace_term, vector,
};
use crate::games::snake::body::Snake;

/// The opening time of a site off the board, which is later than any horizon.
const NEVER: i16 = 30_000;

/// One site of the body or of a planned route.
#[derive(Clone, Copy)]
pub(super) struct RouteStep {
    pub site: Site,
    /// The sum of [`Lattice::shoelace_term`] from the tail to here.
    shoelace_sum: i32,
    /// For a step of a planned route, the site's opening time before the step, so that it can be
    /// undone.
    previous_opens_at: i16,
}

impl RouteStep {
    fn followed_by(self, site: Site, lattice: &Lattice) -> Self {
        Self {
            site,
            shoelace_sum: self.shoelace_sum + lattice.shoelace_term(self.site, site),
            previous_opens_at: 0,
        }
    }
}

/// The snake's current position, and the lattice that it lies on.
pub(super) struct LatticeSnake {
    pub lattice: Lattice,
    /// The sites that the snake covers, tail first.
    pub body: Vec<RouteStep>,
    /// See [`Snake::reentry_delay`].
    reentry_delay: i16,
    /// The opening times of a board without a snake.
    empty_board: Vec<i16>,
    /// The route with no steps yet, in which only the body blocks sites.
    pub empty_route: PartialRoute,
}

/// A sequence of planned steps from the current position, and the sites that it leaves blocked.
pub(super) struct PartialRoute {
    /// The first time at which the head may enter each site.
    pub opens_at: Vec<i16>,
    pub steps: Vec<RouteStep>,
    /// The rim site that the body or the route visited most recently.
    last_on_rim: Option<Site>,
}

impl LatticeSnake {
    pub fn new(lattice: Lattice) -> Self {
        let body = Vec::with_capacity(lattice.sites.len());
        let empty_route = PartialRoute::new(&lattice, 0);
        Self {
            lattice,
            body,
            reentry_delay: 0,
            empty_board: empty_route.opens_at.clone(),
            empty_route,
        }
    }

    /// Updates the position to match `snake`.
    pub fn observe(&mut self, snake: &Snake) {
        let lattice = &self.lattice;
        let grid = snake.grid();
        self.reentry_delay = snake.reentry_delay() as i16;
        let opens_at = self.empty_route.opens_at.as_mut_slice();
        opens_at.copy_from_slice(&self.empty_board);
        // A long snake makes this loop costly, so it reads no table that it can do without.
        let mut time = self.reentry_delay - snake.length() as i16;
        let mut previous = grid.xy(snake.tail()).map(|coordinate| coordinate as i16);
        let mut shoelace_sum = 0;
        self.body.clear();
        self.body.extend(snake.body().iter().rev().map(|&square| {
            let site = lattice.site(square);
            let xy = grid.xy(square).map(|coordinate| coordinate as i16);
            shoelace_sum += shoelace_term(previous, xy);
            previous = xy;
            time += 1;
            opens_at[usize::from(site)] = time;
            RouteStep {
                site,
                shoelace_sum,
                previous_opens_at: 0,
            }
        }));
        let mut head_first = self.body.iter().rev().map(|step| step.site);
        self.empty_route.last_on_rim = head_first.find(|&site| lattice.is_on_rim(site));
    }

    pub fn head(&self) -> RouteStep {
        self.body[self.body.len() - 1]
    }

    /// The site of the body that opens at `time`.
    pub fn opening_at(&self, time: i16) -> Option<Site> {
        let index = usize::try_from(time - self.empty_route.opens_at(self.tail())).ok()?;
        self.body.get(index).map(|step| step.site)
    }

    pub fn tail(&self) -> Site {
        self.body[0].site
    }
}

impl PartialRoute {
    pub fn new(lattice: &Lattice, max_steps: usize) -> Self {
        let mut opens_at = lattice.table(NEVER);
        for &site in &lattice.sites {
            opens_at[usize::from(site)] = 0;
        }
        Self {
            opens_at,
            steps: Vec::with_capacity(max_steps),
            last_on_rim: None,
        }
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.opens_at.copy_from_slice(&other.opens_at);
        self.steps.clone_from(&other.steps);
        self.last_on_rim = other.last_on_rim;
    }

    /// Does what [`copy_from`](Self::copy_from) does, for a route whose first `shared_steps` steps
    /// equal those of `other`. On a large board, replacing only the later steps is far faster.
    pub fn copy_suffix_from(&mut self, other: &Self, shared_steps: usize) {
        for step in self.steps.drain(shared_steps..).rev() {
            self.opens_at[usize::from(step.site)] = step.previous_opens_at;
        }
        for step in &other.steps[shared_steps..] {
            self.opens_at[usize::from(step.site)] = other.opens_at(step.site);
        }
        self.steps.extend_from_slice(&other.steps[shared_steps..]);
        self.last_on_rim = other.last_on_rim;
    }

    /// The last step of the route, or the snake's head if the route is empty.
    pub fn end(&self, position: &LatticeSnake) -> RouteStep {
        self.steps
            .last()
            .copied()
            .unwrap_or_else(|| position.head())
    }

    pub fn opens_at(&self, site: Site) -> i16 {
        self.opens_at[usize::from(site)]
    }

    /// Appends a step to `site`.
    pub fn extend(&mut self, position: &LatticeSnake, site: Site) {
        let step = self.end(position).followed_by(site, &position.lattice);
        self.steps.push(RouteStep {
            previous_opens_at: self.opens_at(site),
            ..step
        });
        self.opens_at[usize::from(site)] = self.steps.len() as i16 + position.reentry_delay;
        if position.lattice.is_on_rim(site) {
            self.last_on_rim = Some(site);
        }
    }

    /// The most recently visited site of the face that the head enters by taking `exit` to `site`.
    ///
    /// If the head had a choice of exits and the body still covers the returned site, the step
    /// seals off a pocket. The pocket opens again when that site does.
    #[inline]
    pub fn last_on_face(&self, lattice: &Lattice, exit: usize, site: Site) -> Site {
        if exit == STAY && lattice.is_on_rim(site) {
            return self.last_on_rim.unwrap_or(site);
        }
        let [a, b, c] = lattice[site].faces[exit];
        let later = |a, b| {
            if self.opens_at(a) > self.opens_at(b) {
                a
            } else {
                b
            }
        };
        later(later(a, b), c)
    }

    /// The opening time of [`Self::last_on_face`], for each site of the vector at `start`.
    #[inline(always)]
    pub fn face_opens_at(&self, lattice: &Lattice, exit: usize, start: VectorStart) -> SiteVector {
        let way_round = if exit == STAY { CROSS } else { STAY };
        let mut latest = [i16::MIN; LANES];
        let mut corner = start;
        for _ in 0..3 {
            corner = lattice.vector_beyond(corner, way_round);
            let opens_at = vector(&self.opens_at, corner.site);
            for lane in 0..LANES {
                latest[lane] = latest[lane].max(opens_at[lane]);
            }
        }
        if exit == STAY {
            // If the snake is nowhere on the rim, then all of the rim is open.
            let rim_opens_at = self.last_on_rim.map_or(0, |site| self.opens_at(site));
            let is_on_rim = vector(&lattice.rim_mask, start.site);
            for lane in 0..LANES {
                latest[lane] = (rim_opens_at & is_on_rim[lane]) | (latest[lane] & !is_on_rim[lane]);
            }
        }
        latest
    }

    /// Estimates how many squares a step through `exit` to `site` seals off. `touched` is the
    /// result of [`Self::last_on_face`].
    ///
    /// The body from `touched` onwards closes a polygon, and Pick's theorem counts the squares in
    /// it.
    pub fn pocket_size(
        &self,
        position: &LatticeSnake,
        exit: usize,
        site: Site,
        touched: Site,
    ) -> i32 {
        let lattice = &position.lattice;
        let visited = self.opens_at(touched) - position.reentry_delay;
        let first = match usize::try_from(visited - 1) {
            Ok(index) => self.steps[index],
            Err(_) => position.body[position.body.len() - 1 - usize::from(visited.unsigned_abs())],
        };
        let shoelace_sum =
            self.end(position).followed_by(site, lattice).shoelace_sum - first.shoelace_sum;
        let perimeter = self.steps.len() as i32 + 2 - i32::from(visited);
        if let (STAY, Some(from), Some(to)) =
            (exit, lattice[touched].rim_sum, lattice[site].rim_sum)
        {
            return ((to - from).rem_euclid(lattice.rim_lap_sum) - shoelace_sum - perimeter) / 2
                + 2;
        }
        // The way that the polygon winds tells on which side of it the tail is.
        let twice_area = (shoelace_sum + lattice.shoelace_term(site, touched))
            * if exit == STAY { -1 } else { 1 };
        let outside = if twice_area > 0 {
            0
        } else {
            lattice.sites.len() as i32
        };
        outside + (twice_area - perimeter) / 2 + 2
    }
}
