//! Takes a run's results over its replicates.
//!
//! The cells that differ only in their replicate become one cell, whose values are their means, and
//! the replicate is no longer a factor. Analyses, tables and charts then treat it like any other
//! cell. What concerns single trials, such as a failure or a replay, reads [`Results::per_replicate`].

use rayon::prelude::*;

use super::merge::MergedCell;
use super::replicate_group::ReplicateGroup;
use super::replicate_merge;
use super::run::{PerReplicate, Results};
use crate::model::spec::{ByCell, CellId, CellSpec, FactorId, Filter, Study, Theory, Value};
use crate::support::error::Result;
use crate::support::threads;

impl Results {
    /// Merges the cells that differ only in their replicate. Results with none are returned as they are.
    pub(super) fn over_replicates(mut self) -> Result<Self> {
        if self.study.replicates.is_empty() {
            return Ok(self);
        }
        let mut members = self.study.replicate_groups();
        for group in &mut members {
            group
                .sort_by_cached_key(|&cell| self.study.replicate_value(cell).map(Value::canonical));
        }
        let merge = |group: &Vec<CellId>| match self.study.replicate_value(group[0]) {
            Some(_) => replicate_merge::merge(&self, group),
            None => Ok(self.cells[group[0]].clone()),
        };
        let cells: Vec<MergedCell> =
            threads::install(None, || members.par_iter().map(merge).collect())?;
        let study = merged_study(&self.study, &members);
        self.study.replicates.clear();
        Ok(Self {
            folder: self.folder.clone(),
            provenance: self.provenance.clone(),
            redactor: self.redactor.clone(),
            varying: study.varying(&study.all_cells()),
            study,
            journal: self.journal.clone(),
            metrics: self.metrics.clone(),
            cells: cells.into(),
            stops: ByCell::new(),
            fallen_back: self.fallen_back.clone(),
            per_replicate: Some(Box::new(PerReplicate {
                results: self,
                members: members.into(),
            })),
        })
    }

    /// The results with a cell for each value of the [replicate](crate::Design::replicates). A run
    /// that has none gives its own results.
    pub fn per_replicate(&self) -> &Self {
        self.per_replicate
            .as_ref()
            .map_or(self, |each| &each.results)
    }

    /// The cells of [`per_replicate`](Self::per_replicate) that `cell` stands for, in the order of
    /// their group's values.
    pub(crate) fn members(&self, cell: CellId) -> Vec<CellId> {
        match &self.per_replicate {
            Some(each) => each.members[cell].clone(),
            None => vec![cell],
        }
    }

    /// The [`members`](Self::members) of all of `cells`.
    pub(crate) fn members_of(&self, cells: &[CellId]) -> Vec<CellId> {
        cells.iter().flat_map(|&cell| self.members(cell)).collect()
    }

    /// The replicates that a cell is taken over, unless it is an ordinary cell of trials.
    pub(crate) fn replicates(&self, cell: CellId) -> Option<&ReplicateGroup> {
        self.cells[cell].replicates.as_deref()
    }

    /// Whether any of `cells` is taken over replicates.
    pub(crate) fn has_replicates(&self, cells: &[CellId]) -> bool {
        cells.iter().any(|&cell| self.replicates(cell).is_some())
    }

    /// What would narrow the intervals of `cells` if there were more: "replicates" or "trials".
    pub(crate) fn units(&self, cells: &[CellId]) -> &'static str {
        if self.has_replicates(cells) {
            "replicates"
        } else {
            "trials"
        }
    }
}

/// The study that has one cell for each of `groups`, and no factors for the replicates.
fn merged_study(study: &Study, groups: &[Vec<CellId>]) -> Study {
    let kept = study.factors_but(&study.replicate_factors());
    let mut merged = study.clone();
    merged.factors = kept
        .iter()
        .map(|&factor| study.factors[factor].clone())
        .collect();
    merged.cells = groups
        .iter()
        .map(|group| merged_spec(study, group, &kept))
        .collect();
    // The plan has refused any claim or check that names a replicate.
    for claim in &mut merged.claims {
        claim.over = renumber(&claim.over, &kept);
        claim.worst_of = renumber(claim.worst_of.as_slice(), &kept).pop();
        claim.only = renumber_filter(&claim.only, &kept);
    }
    for check in &mut merged.checks {
        check.only = renumber_filter(&check.only, &kept);
        check.against = renumber_filter(&check.against, &kept);
    }
    merged
}

/// The positions of `factors` among those that are `kept`.
fn renumber(factors: &[FactorId], kept: &[FactorId]) -> Vec<FactorId> {
    let positions = factors
        .iter()
        .filter_map(|factor| kept.binary_search(factor).ok());
    positions.map(FactorId).collect()
}

fn renumber_filter(filter: &Filter, kept: &[FactorId]) -> Filter {
    let mut renumbered = Filter::new();
    for (factor, values) in filter {
        if let Ok(position) = kept.binary_search(factor) {
            renumbered.push((FactorId(position), values.clone()));
        }
    }
    renumbered
}

/// The record of the cell that stands for `group`, with values for the `kept` factors.
fn merged_spec(study: &Study, group: &[CellId], kept: &[FactorId]) -> CellSpec {
    let members: Vec<&CellSpec> = group.iter().map(|&cell| &study.cells[cell]).collect();
    let mut spec = members[0].clone();
    // A value that follows from the replicate differs among the members, and is left empty.
    for member in &members {
        for &factor in kept {
            if member.values[factor] != spec.values[factor] {
                spec.values.set(factor, None);
            }
        }
    }
    spec.values = kept
        .iter()
        .map(|&factor| spec.values[factor].clone())
        .collect();
    spec.implied = renumber(&spec.implied, kept);
    if study.replicate_value(group[0]).is_none() {
        return spec;
    }
    spec.lacks
        .retain(|metric| members.iter().all(|member| member.lacks.contains(metric)));
    CellSpec {
        // The journal has nothing under this id.
        id: String::new(),
        trials: members.iter().map(|member| member.trials).sum(),
        is_batch: false,
        cycle: None,
        is_unrepeatable: members.iter().any(|member| member.is_unrepeatable),
        theory: common_theory(&members),
        ..spec
    }
}

/// The exact answers that hold for every one of `members`. A distribution of single trials says
/// nothing of their means, and is left out.
fn common_theory(members: &[&CellSpec]) -> Theory {
    let mut common = members[0].theory.clone();
    common.shares.clear();
    for CellSpec { theory, .. } in members {
        common
            .facts
            .retain(|name, value| theory.facts.get(name) == Some(value));
        common
            .means
            .retain(|name, mean| theory.means.get(name) == Some(mean));
        common.notes.retain(|note| theory.notes.contains(note));
    }
    common
}
