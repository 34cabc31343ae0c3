//! The snake on the lattice, with any steps planned for it: what is in its way, and for how long.
//!
//! Times count steps from the present, so the next step is at time 1.

use super::lattice::{Lattice, STAY, Site};
use crate::games::snake::body::Snake;

/// When a site off the board opens.
const NEVER: i16 = 30_000;

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub site: Site,
    /// The sum of [`Lattice::sweep`] from the tail to here.
    swept: i32,
    /// In a trail, when the site opened before this step was taken.
    opened: i16,
}

impl Step {
    fn on_to(self, site: Site, lattice: &Lattice) -> Self {
        Self {
            site,
            swept: self.swept + lattice.sweep(self.site, site),
            opened: 0,
        }
    }
}

/// The real snake, and the lattice that it lies on.
pub(super) struct Present {
    pub lattice: Lattice,
    /// Tail first.
    pub body: Vec<Step>,
    /// See [`Snake::span`].
    span: i16,
    /// The route that has no steps yet.
    pub start: Trail,
}

/// One way of going on from the present.
pub(super) struct Trail {
    /// The first time at which the head may enter each site.
    pub opens: Vec<i16>,
    pub steps: Vec<Step>,
    last_on_rim: Option<Site>,
}

impl Present {
    pub fn new(lattice: Lattice) -> Self {
        let (body, start) = (
            Vec::with_capacity(lattice.sites.len()),
            Trail::new(&lattice, 0),
        );
        Self {
            lattice,
            body,
            span: 0,
            start,
        }
    }

    pub fn observe(&mut self, snake: &Snake) {
        let Self {
            lattice,
            body,
            start,
            ..
        } = self;
        for step in body.drain(..) {
            start.opens[usize::from(step.site)] = 0;
        }
        self.span = snake.span() as i16;
        start.last_on_rim = None;
        let mut step = Step {
            site: lattice.site(snake.tail()),
            swept: 0,
            opened: 0,
        };
        for (age, &square) in snake.body().iter().enumerate().rev() {
            step = step.on_to(lattice.site(square), lattice);
            start.visit(lattice, step.site, self.span - age as i16);
            body.push(step);
        }
    }

    pub fn head(&self) -> Step {
        self.body[self.body.len() - 1]
    }

    /// The site of the body that opens at `time`.
    pub fn opening_at(&self, time: i16) -> Option<Site> {
        let index = usize::try_from(time - self.start.opens(self.tail())).ok()?;
        self.body.get(index).map(|step| step.site)
    }

    pub fn tail(&self) -> Site {
        self.body[0].site
    }
}

impl Trail {
    pub fn new(lattice: &Lattice, most_steps: usize) -> Self {
        let mut opens = lattice.table(NEVER);
        lattice
            .sites
            .iter()
            .for_each(|&site| opens[usize::from(site)] = 0);
        Self {
            opens,
            steps: Vec::with_capacity(most_steps),
            last_on_rim: None,
        }
    }

    pub fn copy(&mut self, other: &Self) {
        self.opens.copy_from_slice(&other.opens);
        self.steps.clone_from(&other.steps);
        self.last_on_rim = other.last_on_rim;
    }

    /// The same as [`copy`](Self::copy), for a trail that shares its first `common` steps.
    /// On a large board, taking back the rest costs far less.
    pub fn follow(&mut self, other: &Self, common: usize) {
        for step in self.steps.drain(common..).rev() {
            self.opens[usize::from(step.site)] = step.opened;
        }
        for step in &other.steps[common..] {
            self.opens[usize::from(step.site)] = other.opens(step.site);
        }
        self.steps.extend_from_slice(&other.steps[common..]);
        self.last_on_rim = other.last_on_rim;
    }

    pub fn end(&self, present: &Present) -> Step {
        self.steps.last().copied().unwrap_or_else(|| present.head())
    }

    pub fn opens(&self, site: Site) -> i16 {
        self.opens[usize::from(site)]
    }

    pub fn extend(&mut self, present: &Present, site: Site) {
        let step = self.end(present).on_to(site, &present.lattice);
        self.steps.push(Step {
            opened: self.opens(site),
            ..step
        });
        self.visit(
            &present.lattice,
            site,
            self.steps.len() as i16 + present.span,
        );
    }

    fn visit(&mut self, lattice: &Lattice, site: Site, opens: i16) {
        self.opens[usize::from(site)] = opens;
        if lattice[site].along_rim.is_some() {
            self.last_on_rim = Some(site);
        }
    }

    /// The site last visited on the face that the head comes on to, if it takes `exit` to `site`.
    ///
    /// If the head had a choice of exits, and the body is still there, the step seals off a pocket.
    /// It opens again when that site does.
    #[inline]
    pub fn last_on_face(&self, lattice: &Lattice, exit: usize, site: Site) -> Site {
        if exit == STAY && lattice[site].along_rim.is_some() {
            return self.last_on_rim.unwrap_or(site);
        }
        let [a, b, c] = lattice[site].faces[exit];
        let later = |a, b| if self.opens(a) > self.opens(b) { a } else { b };
        later(later(a, b), c)
    }

    /// About how many squares a step by `exit` to `site` seals off, given [`Self::last_on_face`].
    ///
    /// The body from `touched` onwards closes a polygon, and Pick's theorem counts the squares in it.
    pub fn pocket(&self, present: &Present, exit: usize, site: Site, touched: Site) -> i32 {
        let lattice = &present.lattice;
        let visited = self.opens(touched) - present.span;
        let first = match usize::try_from(visited - 1) {
            Ok(index) => self.steps[index],
            Err(_) => present.body[present.body.len() - 1 - usize::from(visited.unsigned_abs())],
        };
        let swept = self.end(present).on_to(site, lattice).swept - first.swept;
        let edge = self.steps.len() as i32 + 2 - i32::from(visited);
        if let (STAY, Some(from), Some(to)) =
            (exit, lattice[touched].along_rim, lattice[site].along_rim)
        {
            return ((to - from).rem_euclid(lattice.rim_lap) - swept - edge) / 2 + 2;
        }
        // The way that the polygon winds tells on which side of it the tail is.
        let twice_area = (swept + lattice.sweep(site, touched)) * if exit == STAY { -1 } else { 1 };
        let outside = if twice_area > 0 {
            0
        } else {
            lattice.sites.len() as i32
        };
        outside + (twice_area - edge) / 2 + 2
    }
}
