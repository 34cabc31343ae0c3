//! Choosing which cells to compare.

use crate::model::spec::{CellId, FactorId, Role, Study};
use crate::pipeline::results::{CellSource, Results};

/// As many as 100 names make, each with each.
pub const MAX_PAIRS_IN_A_GROUP: usize = 4_950;

/// Two cells that differ only in the treatment `over`.
#[derive(Clone, Copy)]
pub struct Pair {
    pub over: FactorId,
    pub a: CellId,
    pub b: CellId,
}

impl Pair {
    pub fn sources(self, results: &Results) -> [CellSource<'_>; 2] {
        [self.a, self.b].map(|cell| results.source(cell))
    }
}

#[derive(Default)]
pub struct Pairing {
    pub pairs: Vec<Pair>,
    /// The treatments that had too many pairs to take them all.
    pub thinned: Vec<FactorId>,
}

pub fn choose(study: &Study, varying: &[FactorId]) -> Pairing {
    let mut pairing = Pairing::default();
    let has_pairs = study.keeps_rows() && study.compares_cells;
    let is_treatment = |&&factor: &&FactorId| study.factors[factor].role != Role::World;
    for &over in varying.iter().filter(is_treatment).filter(|_| has_pairs) {
        let takes_part =
            |&cell: &CellId| !study.cells[cell].is_batch && study.cells[cell].level(over).is_some();
        let cells: Vec<CellId> = study.cells.keys().filter(takes_part).collect();
        // Two agents have different settings, so those cannot be asked to match.
        let is_over_agents = study.factors[over].role == Role::Agent;
        let (settings, fixed): (Vec<FactorId>, Vec<FactorId>) =
            (study.factors_but(&[over]).into_iter())
                .partition(|&factor| is_over_agents && study.factors[factor].role == Role::Setting);
        let differ_only_in_over = |&(a, b): &(CellId, CellId)| {
            let (a, b) = (&study.cells[a], &study.cells[b]);
            let agree = |&setting: &FactorId| {
                a.level(setting)
                    .zip(b.level(setting))
                    .is_none_or(|(a, b)| a == b)
            };
            a.level(over) != b.level(over) && settings.iter().all(agree)
        };
        for group in study.group(&cells, &fixed) {
            let by_name = study.group(&group, &[over]);
            let candidates = if group
                .iter()
                .all(|&cell| study.cells[cell].number(over).is_some())
            {
                neighbours(study, group, over)
            } else if pair_count(&by_name) <= MAX_PAIRS_IN_A_GROUP {
                each_with_each(&by_name)
            } else {
                pairing
                    .thinned
                    .extend((pairing.thinned.last() != Some(&over)).then_some(over));
                each_with_the_first(&by_name)
            };
            let pairs = candidates.into_iter().filter(differ_only_in_over);
            pairing
                .pairs
                .extend(pairs.map(|(a, b)| Pair { over, a, b }));
        }
    }
    pairing
}

fn neighbours(study: &Study, mut group: Vec<CellId>, over: FactorId) -> Vec<(CellId, CellId)> {
    let number = |&cell: &CellId| study.cells[cell].number(over);
    group.sort_by(|a, b| {
        number(a)
            .partial_cmp(&number(b))
            .expect("levels are finite")
    });
    group
        .windows(2)
        .map(|neighbours| (neighbours[0], neighbours[1]))
        .collect()
}

/// `by_name` has the cells of each name, which are an agent's settings.
fn pair_count(by_name: &[Vec<CellId>]) -> usize {
    let cells: usize = by_name.iter().map(Vec::len).sum();
    by_name
        .iter()
        .map(|same| same.len() * (cells - same.len()))
        .sum::<usize>()
        / 2
}

fn each_with_each(by_name: &[Vec<CellId>]) -> Vec<(CellId, CellId)> {
    let mut pairs = Vec::new();
    for (index, same) in by_name.iter().enumerate() {
        for &other in by_name[index + 1..].iter().flatten() {
            pairs.extend(same.iter().map(|&cell| (cell.min(other), cell.max(other))));
        }
    }
    pairs.sort();
    pairs
}

/// Each cell with the first that has another name.
fn each_with_the_first(by_name: &[Vec<CellId>]) -> Vec<(CellId, CellId)> {
    let (first, second) = (by_name[0][0], by_name[1][0]);
    let with_first = by_name[1..].iter().flatten().map(|&cell| (first, cell));
    let with_second = by_name[0][1..]
        .iter()
        .map(|&cell| (cell.min(second), cell.max(second)));
    let mut pairs: Vec<_> = with_first.chain(with_second).collect();
    pairs.sort();
    pairs
}
