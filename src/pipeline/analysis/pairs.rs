//! Choosing which cells of a run to compare.

use crate::model::spec::{CellId, FactorId, Role, Study};

/// The number of pairs that 100 levels make. More would take too long to compare and to read.
pub const MAX_PAIRS_IN_A_GROUP: usize = 4_950;

/// Two cells that differ only in the treatment `over`.
#[derive(Clone, Copy)]
pub struct Pair {
    pub over: FactorId,
    pub a: CellId,
    pub b: CellId,
}

/// The pairs of cells that a run compares.
#[derive(Default)]
pub struct ChosenPairs {
    pub pairs: Vec<Pair>,
    /// The treatments with so many levels that each level is compared with the first alone.
    pub thinned: Vec<FactorId>,
}

/// Chooses the pairs for each treatment among the `varying` factors.
pub fn choose(study: &Study, varying: &[FactorId]) -> ChosenPairs {
    let mut chosen = ChosenPairs::default();
    let has_values = study.keeps_rows() || !study.replicates.is_empty();
    if has_values && study.compares_cells {
        for &over in varying {
            if study.factors[over].role != Role::World {
                chosen.add_treatment(study, over);
            }
        }
    }
    chosen
}

impl ChosenPairs {
    /// Adds the pairs that differ in `over`: neighbouring levels if they are numbers, and otherwise
    /// every two levels.
    fn add_treatment(&mut self, study: &Study, over: FactorId) {
        let mut cells = study.all_cells();
        cells
            .retain(|&cell| !study.cells[cell].is_batch && study.cells[cell].level(over).is_some());
        // Two agents have different settings, so a setting must match only if both agents have it.
        let is_over_agents = study.factors[over].role == Role::Agent;
        let (settings, fixed): (Vec<FactorId>, Vec<FactorId>) = study
            .factors_but(&[over])
            .into_iter()
            .partition(|&factor| is_over_agents && study.factors[factor].role == Role::Setting);
        for group in study.group(&cells, &fixed) {
            let by_level = study.group(&group, &[over]);
            let is_numeric = group
                .iter()
                .all(|&cell| study.cells[cell].number(over).is_some());
            let candidates = if is_numeric {
                neighbours(study, group, over)
            } else if pair_count(&by_level) <= MAX_PAIRS_IN_A_GROUP {
                all_pairs(&by_level)
            } else {
                if !self.thinned.contains(&over) {
                    self.thinned.push(over);
                }
                pairs_with_first(&by_level)
            };
            for [a, b] in candidates {
                let differs = study.cells[a].level(over) != study.cells[b].level(over);
                if differs && agree_where_both_are_set(study, [a, b], &settings) {
                    self.pairs.push(Pair { over, a, b });
                }
            }
        }
    }
}

/// Whether two cells have the same level of each of `factors` that both of them have.
pub fn agree_where_both_are_set(study: &Study, [a, b]: [CellId; 2], factors: &[FactorId]) -> bool {
    factors.iter().all(|&factor| {
        match (study.cells[a].level(factor), study.cells[b].level(factor)) {
            (Some(in_a), Some(in_b)) => in_a == in_b,
            _ => true,
        }
    })
}

/// Each cell of `group` with the cell that has the next greater value of `over`.
fn neighbours(study: &Study, mut group: Vec<CellId>, over: FactorId) -> Vec<[CellId; 2]> {
    let number = |&cell: &CellId| study.cells[cell].number(over);
    group.sort_by(|a, b| {
        number(a)
            .partial_cmp(&number(b))
            .expect("levels are finite")
    });
    group.windows(2).map(|two| [two[0], two[1]]).collect()
}

/// The number of pairs that [`all_pairs`] would give.
fn pair_count(by_level: &[Vec<CellId>]) -> usize {
    let cells: usize = by_level.iter().map(Vec::len).sum();
    let ordered_pairs: usize = by_level
        .iter()
        .map(|level| level.len() * (cells - level.len()))
        .sum();
    ordered_pairs / 2
}

/// Every two cells of different levels. A level has several cells if it is an agent whose settings
/// are swept.
fn all_pairs(by_level: &[Vec<CellId>]) -> Vec<[CellId; 2]> {
    let mut pairs = Vec::new();
    for (index, level) in by_level.iter().enumerate() {
        for &other in by_level[index + 1..].iter().flatten() {
            pairs.extend(level.iter().map(|&cell| [cell.min(other), cell.max(other)]));
        }
    }
    pairs.sort();
    pairs
}

/// Each cell with the first cell that has a different level.
fn pairs_with_first(by_level: &[Vec<CellId>]) -> Vec<[CellId; 2]> {
    let first = by_level[0][0];
    let second = by_level[1][0];
    let mut pairs = Vec::new();
    for &cell in by_level[1..].iter().flatten() {
        pairs.push([first, cell]);
    }
    for &cell in &by_level[0][1..] {
        pairs.push([cell.min(second), cell.max(second)]);
    }
    pairs.sort();
    pairs
}
