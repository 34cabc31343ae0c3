//! Anshelevich's H-search, which builds larger connections out of smaller ones.
//!
//! A *full* connection holds though the other side moves first, and a *semi* one needs a move, its
//! *key*. Two in a row that share no cell make one (AND). Several semis between the same ends make a
//! full one if no cell is in them all (OR). Only connections that start at a group are kept: those
//! between two empty cells are far more, and prove little else.

use super::carrier::Carrier;
use super::graph::{EDGES, Graph};
use crate::games::cpu::with_wide_vectors;

/// The most that are kept between the same two ends.
const MAX_FULLS: usize = 6;
const MAX_SEMIS: usize = 12;
/// A connection that needs more cells grows towards further empty ones only if it starts at an edge.
const FURTHEST_FROM_STONES: u32 = 6;

/// What was found between the two edges.
#[derive(Clone, Copy, Default)]
pub(super) struct Joins<const WORDS: usize> {
    /// The key of a semi.
    pub key: Option<usize>,
    /// The cells that are in every semi, if there is one. The other side must play there.
    pub common: Option<Carrier<WORDS>>,
}

/// The connections between a group and a point, none needing all the cells of another.
#[derive(Clone, Default)]
struct Pair<const WORDS: usize> {
    fulls: Vec<Carrier<WORDS>>,
    semis: Vec<Carrier<WORDS>>,
    /// The fulls that have had their turn to be extended.
    extended: Vec<Carrier<WORDS>>,
}

/// The *points* are the empty cells, and then the groups.
#[derive(Default)]
pub(super) struct HSearch<const WORDS: usize> {
    empties: usize,
    groups: usize,
    pairs: Vec<Pair<WORDS>>,
    /// Each full connection as it was found, with its group and its point.
    found: Vec<(usize, usize, Carrier<WORDS>)>,
    joins: Joins<WORDS>,
}

impl<const WORDS: usize> HSearch<WORDS> {
    /// For the side to move, one semi is enough.
    pub fn join_edges(&mut self, graph: &Graph<WORDS>, is_to_move: bool) -> Joins<WORDS> {
        self.start(graph);
        with_wide_vectors(
            true,
            #[inline(always)]
            || {
                let mut next = 0;
                while let Some(&(group, point, carrier)) = self.found.get(next) {
                    if self
                        .joins
                        .common
                        .is_some_and(|common| is_to_move || common.is_empty())
                    {
                        break;
                    }
                    next += 1;
                    let pair = self.index(group, point);
                    // A smaller one may have taken its place.
                    if self.pairs[pair].fulls.contains(&carrier) {
                        self.extend(graph, group, point, carrier);
                        self.pairs[pair].extended.push(carrier);
                    }
                }
            },
        );
        self.joins
    }

    fn start(&mut self, graph: &Graph<WORDS>) {
        (self.empties, self.groups) = (graph.links.len(), graph.borders.len());
        let count = self.groups * (self.empties + self.groups);
        self.pairs
            .resize_with(count.max(self.pairs.len()), Pair::default);
        for Pair {
            fulls,
            semis,
            extended,
        } in &mut self.pairs[..count]
        {
            [fulls, semis, extended].into_iter().for_each(Vec::clear);
        }
        self.found.clear();
        self.joins = Joins::default();
        for (group, border) in graph.borders.iter().enumerate() {
            border
                .iter()
                .for_each(|&cell| self.add_full(group, cell, Carrier::NONE));
        }
    }

    /// Two groups have one pair, whichever is named first.
    #[inline(always)]
    fn index(&self, group: usize, point: usize) -> usize {
        match point.checked_sub(self.empties) {
            Some(other) if other < group => (self.empties + group) * self.groups + other,
            _ => point * self.groups + group,
        }
    }

    /// Puts a full connection in a row with each that was extended before it.
    #[inline(always)]
    fn extend(
        &mut self,
        graph: &Graph<WORDS>,
        group: usize,
        point: usize,
        carrier: Carrier<WORDS>,
    ) {
        let Some(other) = point.checked_sub(self.empties) else {
            return self.extend_from_cell(graph, group, point, carrier);
        };
        for (start, middle) in [(group, other), (other, group)] {
            if !may_pass(start, middle) {
                continue;
            }
            for end in 0..self.empties + self.groups {
                let needed = if end < self.empties {
                    Carrier::of(end)
                } else {
                    Carrier::NONE
                };
                if end != self.empties + start && !needed.meets(carrier) {
                    self.each_apart(middle, end, carrier, |search, both| {
                        search.add_full(start, end, both)
                    });
                }
            }
        }
    }

    #[inline(always)]
    fn extend_from_cell(
        &mut self,
        graph: &Graph<WORDS>,
        group: usize,
        cell: usize,
        carrier: Carrier<WORDS>,
    ) {
        let with_cell = carrier | Carrier::of(cell);
        if group < EDGES || carrier.len() <= FURTHEST_FROM_STONES {
            for &(end, link) in &graph.links[cell] {
                if !(link | Carrier::of(end)).meets(carrier) {
                    self.add_semi(group, end, with_cell | link, cell);
                }
            }
        }
        for other in (0..self.groups).filter(|&other| other != group) {
            let end = self.empties + other;
            self.each_apart(other, cell, with_cell, |search, both| {
                search.add_semi(group, end, both, cell)
            });
            if may_pass(other, group) {
                self.each_apart(group, end, with_cell, |search, both| {
                    search.add_full(other, cell, both.without(cell))
                });
            }
        }
    }

    /// Gives `add` the union of `carrier` with each extended full of a pair that it does not meet.
    #[inline(always)]
    fn each_apart(
        &mut self,
        group: usize,
        point: usize,
        carrier: Carrier<WORDS>,
        add: impl Fn(&mut Self, Carrier<WORDS>),
    ) {
        let pair = self.index(group, point);
        for index in 0..self.pairs[pair].extended.len() {
            let other = self.pairs[pair].extended[index];
            if !other.meets(carrier) {
                add(self, other | carrier);
            }
        }
    }

    #[inline(always)]
    fn joins_edges(&self, group: usize, point: usize) -> bool {
        group < EDGES && point == self.empties + 1 - group
    }

    #[inline(always)]
    fn add_full(&mut self, group: usize, point: usize, carrier: Carrier<WORDS>) {
        if self.joins_edges(group, point) {
            // Any move keeps a full connection, and one within it brings the end nearer.
            self.joins = Joins {
                key: self.joins.key.or(carrier.points().next()),
                common: Some(Carrier::NONE),
            };
            return;
        }
        let index = self.index(group, point);
        let pair = &mut self.pairs[index];
        if keep(&mut pair.fulls, carrier, MAX_FULLS) {
            pair.semis.retain(|&semi| !carrier.is_within(semi));
            pair.extended.retain(|&larger| !carrier.is_within(larger));
            self.found.push((group, point, carrier));
        }
    }

    #[inline(always)]
    fn add_semi(&mut self, group: usize, point: usize, carrier: Carrier<WORDS>, key: usize) {
        if self.joins_edges(group, point) {
            let common = self.joins.common.map_or(carrier, |common| common & carrier);
            self.joins = Joins {
                key: self.joins.key.or(Some(key)),
                common: Some(common),
            };
            return;
        }
        let index = self.index(group, point);
        let pair = &mut self.pairs[index];
        if !pair.fulls.iter().any(|full| full.is_within(carrier))
            && keep(&mut pair.semis, carrier, MAX_SEMIS)
            && let Some(full) = either(&pair.semis, carrier)
        {
            self.add_full(group, point, full);
        }
    }
}

/// Whether connections from `start` are carried on through the group `middle`. Only the edges' are,
/// or each group would have copies of those of all that it is joined to.
#[inline(always)]
fn may_pass(start: usize, middle: usize) -> bool {
    start < EDGES && middle >= EDGES
}

/// Adds a carrier in place of those that contain it, unless it contains one or there is no room.
#[inline(always)]
fn keep<const WORDS: usize>(
    kept: &mut Vec<Carrier<WORDS>>,
    new: Carrier<WORDS>,
    most: usize,
) -> bool {
    if kept.iter().any(|old| old.is_within(new)) {
        return false;
    }
    kept.retain(|&old| !new.is_within(old));
    let has_room = kept.len() < most;
    if has_room {
        kept.push(new);
    }
    has_room
}

/// The OR rule: a small union of `new` and other semis that have no cell in common.
#[inline(always)]
fn either<const WORDS: usize>(
    semis: &[Carrier<WORDS>],
    new: Carrier<WORDS>,
) -> Option<Carrier<WORDS>> {
    if !semis
        .iter()
        .fold(new, |common, &semi| common & semi)
        .is_empty()
    {
        return None;
    }
    let (mut common, mut union) = (new, new);
    while !common.is_empty() {
        let useful = semis.iter().filter(|&&semi| !common.is_within(semi));
        let best = *useful.min_by_key(|&&semi| (union | semi).len() + 2 * (common & semi).len())?;
        (common, union) = (common & best, union | best);
    }
    Some(union)
}
