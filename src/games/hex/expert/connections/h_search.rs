//! Anshelevich's H-search, which builds larger virtual connections out of smaller ones.
//!
//! A *full* connection holds even if the opponent moves first. A *semi*-connection needs one move,
//! which is called its *key*. By the AND rule, two connections in series with disjoint carriers
//! make a new one. By the OR rule, several semi-connections between the same ends make a full
//! connection if no cell is in all their carriers. Only connections that start at a group are kept,
//! because those between two empty cells are far more numerous and prove little more.

use super::carrier::Carrier;
use super::graph::{CellLink, ConnectionGraph, EDGE_GROUPS};
use crate::games::cpu::with_wide_vectors;

/// The limit on the full connections that are kept between the same two ends.
const MAX_FULLS: usize = 6;
/// The limit on the semi-connections that are kept between the same two ends.
const MAX_SEMIS: usize = 12;
/// A connection with a larger carrier than this is extended to further empty cells only if it
/// starts at an edge.
const MAX_EXTENDED_CARRIER: u32 = 6;

/// The connections that the search has proved between the player's two edges.
#[derive(Clone, Copy, Default)]
pub(super) struct EdgeConnection<const WORDS: usize> {
    /// A move that joins the edges: the key of the first semi-connection found between them.
    pub key: Option<usize>,
    /// The intersection of the carriers of all connections between the edges, or `None` if there is
    /// no connection. The opponent must play in it, and has lost if it is empty.
    pub common: Option<Carrier<WORDS>>,
}

/// The carriers of the connections between a group and a point. No carrier contains another.
#[derive(Clone, Default)]
struct PairConnections<const WORDS: usize> {
    fulls: Vec<Carrier<WORDS>>,
    semis: Vec<Carrier<WORDS>>,
    /// The full connections that have been taken from the queue and extended already.
    extended: Vec<Carrier<WORDS>>,
}

/// A full connection between a group and a point.
#[derive(Clone, Copy)]
struct FullConnection<const WORDS: usize> {
    group: usize,
    point: usize,
    carrier: Carrier<WORDS>,
}

/// The working memory of H-search. A connection runs from a group to a *point*. The points are
/// numbered with the empty cells first, followed by the groups.
#[derive(Default)]
pub(super) struct HSearch<const WORDS: usize> {
    /// The number of empty cells.
    empties: usize,
    /// The number of groups, including the two edges.
    groups: usize,
    /// The connections of each group and point, at [`index`](Self::index).
    pairs: Vec<PairConnections<WORDS>>,
    /// The work queue: every full connection, in the order of discovery.
    queue: Vec<FullConnection<WORDS>>,
    between_edges: EdgeConnection<WORDS>,
}

impl<const WORDS: usize> HSearch<WORDS> {
    /// Searches for connections between the player's edges. The search stops at a full connection
    /// or, if the player `is_to_move`, at the first semi-connection.
    pub fn join_edges(
        &mut self,
        graph: &ConnectionGraph<WORDS>,
        is_to_move: bool,
    ) -> EdgeConnection<WORDS> {
        self.start(graph);
        with_wide_vectors(
            true,
            #[inline(always)]
            || {
                let mut next = 0;
                while let Some(&FullConnection {
                    group,
                    point,
                    carrier,
                }) = self.queue.get(next)
                {
                    if let Some(common) = self.between_edges.common
                        && (is_to_move || common.is_empty())
                    {
                        break;
                    }
                    next += 1;
                    let pair = self.index(group, point);
                    // A connection with a smaller carrier may have replaced this one since it was
                    // queued.
                    if self.pairs[pair].fulls.contains(&carrier) {
                        self.extend(graph, group, point, carrier);
                        self.pairs[pair].extended.push(carrier);
                    }
                }
            },
        );
        self.between_edges
    }

    /// Clears the previous search, and connects each group to the empty cells that touch it.
    fn start(&mut self, graph: &ConnectionGraph<WORDS>) {
        self.empties = graph.links.len();
        self.groups = graph.borders.len();
        let count = self.groups * (self.empties + self.groups);
        self.pairs
            .resize_with(count.max(self.pairs.len()), PairConnections::default);
        for pair in &mut self.pairs[..count] {
            pair.fulls.clear();
            pair.semis.clear();
            pair.extended.clear();
        }
        self.queue.clear();
        self.between_edges = EdgeConnection::default();
        for (group, border) in graph.borders.iter().enumerate() {
            for &cell in border {
                self.add_full(group, cell, Carrier::EMPTY);
            }
        }
    }

    /// The index into `pairs` for a group and a point. Two groups get the same index in either
    /// order.
    #[inline(always)]
    fn index(&self, group: usize, point: usize) -> usize {
        match point.checked_sub(self.empties) {
            Some(other) if other < group => (self.empties + group) * self.groups + other,
            _ => point * self.groups + group,
        }
    }

    /// The AND rule: joins a full connection in series with each one that was extended before it.
    #[inline(always)]
    fn extend(
        &mut self,
        graph: &ConnectionGraph<WORDS>,
        group: usize,
        point: usize,
        carrier: Carrier<WORDS>,
    ) {
        let Some(other) = point.checked_sub(self.empties) else {
            return self.extend_from_cell(graph, group, point, carrier);
        };
        for (start, middle) in [(group, other), (other, group)] {
            if !may_extend_through(start, middle) {
                continue;
            }
            for end in 0..self.empties + self.groups {
                let needed = if end < self.empties {
                    Carrier::single(end)
                } else {
                    Carrier::EMPTY
                };
                if end != self.empties + start && !needed.intersects(carrier) {
                    self.for_each_disjoint(middle, end, carrier, |search, both| {
                        search.add_full(start, end, both)
                    });
                }
            }
        }
    }

    /// The AND rule for a full connection that ends at an empty cell. Passing through that cell
    /// needs a move there, so the results that do so are semi-connections.
    #[inline(always)]
    fn extend_from_cell(
        &mut self,
        graph: &ConnectionGraph<WORDS>,
        group: usize,
        cell: usize,
        carrier: Carrier<WORDS>,
    ) {
        let with_cell = carrier | Carrier::single(cell);
        if group < EDGE_GROUPS || carrier.len() <= MAX_EXTENDED_CARRIER {
            for &CellLink { end, carrier: link } in &graph.links[cell] {
                if !(link | Carrier::single(end)).intersects(carrier) {
                    self.add_semi(group, end, with_cell | link, cell);
                }
            }
        }
        for other in (0..self.groups).filter(|&other| other != group) {
            let end = self.empties + other;
            self.for_each_disjoint(other, cell, with_cell, |search, both| {
                search.add_semi(group, end, both, cell)
            });
            if may_extend_through(other, group) {
                self.for_each_disjoint(group, end, with_cell, |search, both| {
                    search.add_full(other, cell, both.without(cell))
                });
            }
        }
    }

    /// For each extended full connection between `group` and `point` whose carrier is disjoint from
    /// `carrier`, calls `add` with the union of the two carriers.
    #[inline(always)]
    fn for_each_disjoint(
        &mut self,
        group: usize,
        point: usize,
        carrier: Carrier<WORDS>,
        add: impl Fn(&mut Self, Carrier<WORDS>),
    ) {
        let pair = self.index(group, point);
        for index in 0..self.pairs[pair].extended.len() {
            let other = self.pairs[pair].extended[index];
            if !other.intersects(carrier) {
                add(self, other | carrier);
            }
        }
    }

    /// Whether `group` and `point` are the player's two edges.
    #[inline(always)]
    fn are_both_edges(&self, group: usize, point: usize) -> bool {
        group < EDGE_GROUPS && point == self.empties + 1 - group
    }

    /// Records a full connection, queues it, and drops the connections that it makes redundant.
    #[inline(always)]
    fn add_full(&mut self, group: usize, point: usize, carrier: Carrier<WORDS>) {
        if self.are_both_edges(group, point) {
            // Any move keeps a full connection, but a move in its carrier also brings the win
            // closer.
            self.between_edges = EdgeConnection {
                key: self.between_edges.key.or(carrier.points().next()),
                common: Some(Carrier::EMPTY),
            };
            return;
        }
        let index = self.index(group, point);
        let pair = &mut self.pairs[index];
        if insert_minimal(&mut pair.fulls, carrier, MAX_FULLS) {
            pair.semis.retain(|&semi| !carrier.is_subset_of(semi));
            pair.extended
                .retain(|&larger| !carrier.is_subset_of(larger));
            self.queue.push(FullConnection {
                group,
                point,
                carrier,
            });
        }
    }

    /// Records a semi-connection, and applies the OR rule to it.
    #[inline(always)]
    fn add_semi(&mut self, group: usize, point: usize, carrier: Carrier<WORDS>, key: usize) {
        if self.are_both_edges(group, point) {
            let common = self
                .between_edges
                .common
                .map_or(carrier, |common| common & carrier);
            self.between_edges = EdgeConnection {
                key: self.between_edges.key.or(Some(key)),
                common: Some(common),
            };
            return;
        }
        let index = self.index(group, point);
        let pair = &mut self.pairs[index];
        if !pair.fulls.iter().any(|full| full.is_subset_of(carrier))
            && insert_minimal(&mut pair.semis, carrier, MAX_SEMIS)
            && let Some(full) = or_rule(&pair.semis, carrier)
        {
            self.add_full(group, point, full);
        }
    }
}

/// Whether connections from the group `start` are extended through the group `middle`. Only those
/// from an edge are. Otherwise each group would copy the connections of every group it is joined
/// to.
#[inline(always)]
fn may_extend_through(start: usize, middle: usize) -> bool {
    start < EDGE_GROUPS && middle >= EDGE_GROUPS
}

/// Adds `new` to `kept` and removes its supersets. Returns `false`, without adding it, if `kept`
/// already has a subset of it or is full.
#[inline(always)]
fn insert_minimal<const WORDS: usize>(
    kept: &mut Vec<Carrier<WORDS>>,
    new: Carrier<WORDS>,
    max_len: usize,
) -> bool {
    if kept.iter().any(|old| old.is_subset_of(new)) {
        return false;
    }
    kept.retain(|&old| !new.is_subset_of(old));
    let has_room = kept.len() < max_len;
    if has_room {
        kept.push(new);
    }
    has_room
}

/// The OR rule: greedily picks semi-connections to go with `new` until their carriers have no cell
/// in common, and returns the union of those carriers. Returns `None` if that is impossible.
#[inline(always)]
fn or_rule<const WORDS: usize>(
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
    let mut common = new;
    let mut union = new;
    while !common.is_empty() {
        let useful = semis.iter().filter(|&&semi| !common.is_subset_of(semi));
        // Prefer a small union, and weigh a small intersection twice as heavily.
        let best = *useful.min_by_key(|&&semi| (union | semi).len() + 2 * (common & semi).len())?;
        common = common & best;
        union = union | best;
    }
    Some(union)
}
