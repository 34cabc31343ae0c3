//! A board that is a graph of spaces, with forks, power-ups and events, and a walk across it.

use std::collections::VecDeque;

use serde::Deserialize;

/// The maximum number of spaces in a graph.
pub const MAX_SPACES: usize = 10_000;
/// The pips that a bonus adds to the next roll.
pub const BONUS_PIPS: u8 = 2;
/// The [`Landing::wait`] of a piece that loses a turn.
pub const LOST_TURN_WAIT: u8 = 2;

/// A board of spaces joined by one-way roads. A space's index is its place.
#[derive(Clone, Debug)]
pub struct SpaceGraph {
    pub spaces: Vec<Space>,
    pub start: u32,
}

/// One node of a graph.
#[derive(Clone, Debug, Default)]
pub struct Space {
    pub name: String,
    /// The spaces that this one leads to. Several make a fork, and none makes a dead end.
    pub next: Vec<u32>,
    pub jump: Option<Jump>,
    /// The column and row where the space is drawn.
    pub at: [f32; 2],
    pub power_up: Option<PowerUp>,
    pub event: Option<SpaceEvent>,
    pub is_goal: bool,
}

/// A snake or a ladder between two places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Jump {
    pub from: u32,
    pub to: u32,
    pub is_snake: bool,
}

/// An item that a piece picks up when it passes or stops on a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum PowerUp {
    /// Held until it blocks one snake.
    Shield,
    /// Held until it adds [`BONUS_PIPS`] to the next roll.
    Bonus,
    /// Gives another roll at once.
    ExtraRoll,
}

/// Something that happens to a piece that stops on a space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum SpaceEvent {
    LoseTurn,
}

/// A piece's place and its inventory, which holds at most one of each power-up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PieceState {
    pub place: u32,
    pub shield: bool,
    pub bonus: bool,
}

impl PieceState {
    /// A piece on `place` with an empty inventory.
    pub fn on(place: u32) -> Self {
        Self {
            place,
            ..Self::default()
        }
    }
}

/// A piece part of the way through a roll.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Walker {
    pub piece: PieceState,
    pub pips_left: u8,
    pub rolls_again: bool,
}

impl Walker {
    /// Starts a walk of `die` pips, spending the piece's bonus if it has one.
    pub fn new(piece: PieceState, die: u8, rolls_again: bool) -> Self {
        let pips_left = die + if piece.bonus { BONUS_PIPS } else { 0 };
        Self {
            piece: PieceState {
                bonus: false,
                ..piece
            },
            pips_left,
            rolls_again,
        }
    }
}

/// The state of a piece at the end of a roll, after any jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Landing {
    pub piece: PieceState,
    /// The number of turns until the piece's next roll: 0 after an extra roll, [`LOST_TURN_WAIT`]
    /// after a lost turn, and otherwise 1.
    pub wait: u8,
}

impl SpaceGraph {
    pub fn space(&self, place: u32) -> &Space {
        &self.spaces[place as usize]
    }

    /// Every road, as a pair of its source and its destination.
    pub fn roads(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..)
            .zip(&self.spaces)
            .flat_map(|(from, space)| space.next.iter().map(move |&to| (from, to)))
    }

    /// The spaces that a walker can step to next. There are none once its walk is over.
    pub fn ways(&self, walker: Walker) -> &[u32] {
        let space = self.space(walker.piece.place);
        if walker.pips_left == 0 || space.is_goal {
            &[]
        } else {
            &space.next
        }
    }

    /// Moves a walker one pip to `place`, and picks up any power-up there.
    pub fn step(&self, mut walker: Walker, place: u32) -> Walker {
        walker.piece.place = place;
        walker.pips_left -= 1;
        match self.space(place).power_up {
            Some(PowerUp::Shield) => walker.piece.shield = true,
            Some(PowerUp::Bonus) => walker.piece.bonus = true,
            Some(PowerUp::ExtraRoll) => walker.rolls_again = true,
            None => {}
        }
        walker
    }

    /// Ends a walk by applying the event and the jump of its last space. Nothing is triggered at
    /// the far end of a jump.
    pub fn settle(&self, walker: Walker) -> Landing {
        let mut piece = walker.piece;
        let space = self.space(piece.place);
        match space.jump {
            Some(jump) if jump.is_snake && piece.shield => piece.shield = false,
            Some(jump) => piece.place = jump.to,
            None => {}
        }
        let loses_turn = space.event == Some(SpaceEvent::LoseTurn);
        Landing {
            piece,
            wait: 1 + u8::from(loses_turn) - u8::from(walker.rolls_again),
        }
    }

    /// Every way that a walk can end, with its probability if each fork is taken at random.
    pub fn landings(&self, walker: Walker) -> Vec<(Landing, f64)> {
        let mut landings = Vec::new();
        let mut walkers = vec![(walker, 1.0)];
        while !walkers.is_empty() {
            let mut further = Vec::new();
            for (walker, chance) in walkers {
                let ways = self.ways(walker);
                if ways.is_empty() {
                    landings.push((self.settle(walker), chance));
                }
                let share = chance / ways.len() as f64;
                further.extend(ways.iter().map(|&way| (self.step(walker, way), share)));
            }
            // Merge routes that meet, or their number would double at each fork.
            walkers = merged(further);
        }
        merged(landings)
    }

    /// The spaces of one walk that ends in `landing`, which must be one of the walker's
    /// [`Self::landings`].
    pub fn route(&self, mut walker: Walker, landing: Landing) -> Vec<u32> {
        let mut route = Vec::new();
        let leads_there =
            |next: &Walker| self.landings(*next).iter().any(|&(end, _)| end == landing);
        while let Some(next) = self
            .ways(walker)
            .iter()
            .map(|&way| self.step(walker, way))
            .find(leads_there)
        {
            route.push(next.piece.place);
            walker = next;
        }
        route
    }

    /// For each space, the pips to the nearest goal without using a jump, or `u32::MAX` if there is
    /// no such route.
    pub fn pips_to_goal(&self) -> Vec<u32> {
        let mut predecessors = vec![Vec::new(); self.spaces.len()];
        let mut pips = vec![u32::MAX; self.spaces.len()];
        let mut queue = VecDeque::new();
        for (place, space) in self.spaces.iter().enumerate() {
            for &next in &space.next {
                predecessors[next as usize].push(place);
            }
            if space.is_goal {
                pips[place] = 0;
                queue.push_back(place);
            }
        }
        while let Some(place) = queue.pop_front() {
            for &earlier in &predecessors[place] {
                if pips[earlier] == u32::MAX {
                    pips[earlier] = pips[place] + 1;
                    queue.push_back(earlier);
                }
            }
        }
        pips
    }
}

/// Sorts outcomes and sums the probabilities of equal ones.
fn merged<T: Copy + Ord>(mut chances: Vec<(T, f64)>) -> Vec<(T, f64)> {
    chances.sort_by_key(|&(outcome, _)| outcome);
    chances.dedup_by(|later, earlier| {
        let same = later.0 == earlier.0;
        if same {
            earlier.1 += later.1;
        }
        same
    });
    chances
}
