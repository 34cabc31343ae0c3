//! Checking each point of a sweep, and adding it to a study as a cell.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use super::cells::CellMaker;
use super::duplicates::{self, Duplicates};
use super::grid::SweepPoint;
use super::identity;
use super::prepare_budget::PrepareBudget;
use crate::model::experiment::{Cell, Experiment, Outline};
use crate::model::spec::{ByCell, CellId, CellSpec, CellValues, FactorId, Study, Theory};
use crate::pipeline::nodes::{Checked, Fault, Place};
use crate::pipeline::registry::RegisteredKind;
use crate::support::error::{Cause, Error, Result};

/// Adds the cells of one design to its study, one point at a time.
pub struct ResolvedCells<'a> {
    registered: &'a RegisteredKind,
    maker: &'a CellMaker,
    seed: u64,
    /// The study's factors, by name.
    factors: HashMap<String, FactorId>,
    budget: PrepareBudget,
    duplicates: Duplicates,
    pub tables: CellTables,
}

/// What a plan needs to know about its cells, beyond what the study stores.
#[derive(Default)]
pub struct CellTables {
    /// Each cell's key for its random streams.
    pub world_keys: ByCell<u64>,
    /// For each hashed file or folder that a user's program reads, the cells that depend on it.
    pub readers: BTreeMap<PathBuf, Vec<CellId>>,
    /// The experiments of the first cells, kept from their checks as far as the budget allowed.
    pub prepared: ByCell<Arc<dyn Experiment>>,
    /// The warnings that the cells raised.
    pub warnings: BTreeSet<String>,
}

impl<'a> ResolvedCells<'a> {
    pub fn new(registered: &'a RegisteredKind, maker: &'a CellMaker, study: &Study) -> Self {
        let factors = study.factors.iter_enumerated();
        Self {
            registered,
            maker,
            seed: study.seed,
            factors: factors
                .map(|(id, factor)| (factor.name.clone(), id))
                .collect(),
            budget: PrepareBudget::start(),
            duplicates: Duplicates::default(),
            tables: CellTables::default(),
        }
    }

    /// Checks the cell at `point` and adds it to `study`, unless it duplicates an earlier cell.
    pub fn add(&mut self, point: &SweepPoint, trials: u64, study: &mut Study) -> Checked<()> {
        let cell = self.maker.cell(|column| point.value(column));
        // Prepared cells are looked up by position, so none is kept after one has been dropped.
        let prepared = self.tables.prepared.len();
        let may_keep = prepared == study.cells.len() && self.budget.has_room(prepared);
        let (outline, experiment) =
            check(self.registered, &cell).map_err(|error| self.locate(error, point))?;
        let identity = identity::of(&cell, &self.registered.kind, self.seed, self.maker)?;
        let spec = self.spec(identity.id, trials, &cell, point, outline);
        self.tables.warnings.extend(cell.take_warnings());

        if let Some(earlier) = self.duplicates.find(&spec, &study.cells) {
            if duplicates::is_preferred(&spec, &study.cells[earlier]) {
                self.tables.world_keys[earlier] = identity.world_key;
                study.cells[earlier] = spec;
            }
            return Ok(());
        }
        let id = study.cells.push_and_get_key(spec);
        self.tables.world_keys.push(identity.world_key);
        for path in identity.paths {
            self.tables.readers.entry(path).or_default().push(id);
        }
        if may_keep {
            self.tables.prepared.extend(experiment);
        }
        Ok(())
    }

    /// The study's record of a cell that has passed its checks.
    fn spec(
        &self,
        id: String,
        trials: u64,
        cell: &Cell,
        point: &SweepPoint,
        outline: Outline,
    ) -> CellSpec {
        let mut values = CellValues::empty(self.factors.len());
        // Where both have a value, the cell's is set last and stays.
        for (name, value) in point.values().chain(cell.values.iter()) {
            if let Some(&factor) = self.factors.get(name) {
                values.set(factor, Some(value.clone()));
            }
        }
        let mut spec = CellSpec {
            id,
            trials,
            values,
            implied: Vec::new(),
            lacks: outline.lacks,
            is_batch: outline.properties.is_batch,
            cycle: outline.properties.cycle,
            is_unrepeatable: outline.properties.is_unrepeatable,
            theory: Theory::default(),
        };
        for param in &self.maker.params {
            if param.has_derived_default() && point.level(&param.name).is_none() {
                spec.implied.extend(self.factors.get(&param.name));
            }
        }
        for (param, value) in &cell.remarks.borrow().settled {
            let factor = *self
                .factors
                .get(*param)
                .expect("a parameter that is settled has a column");
            // A value that the experiment chose follows from the cell's other values.
            if !cell.is_given(param) || spec.values[factor] != *value {
                spec.implied.push(factor);
            }
            spec.values.set(factor, value.clone());
        }
        spec.implied.dedup();
        spec
    }

    /// Points a cell's error at the value in the config that it is about.
    fn locate(&self, error: Error, point: &SweepPoint) -> Fault {
        if let Cause::Param(param) = &error.cause
            && let Some(level) = point.level(param)
        {
            return level.place.fault(error);
        }
        match &self.maker.program {
            Some(commands) => commands.program.place.fault(error),
            None => Place::START.fault(error),
        }
    }
}

/// Checks a cell as cheaply as its kind can. If that meant preparing it, the experiment is returned too.
fn check(
    registered: &RegisteredKind,
    cell: &Cell,
) -> Result<(Outline, Option<Arc<dyn Experiment>>)> {
    if let Some(outline) = (registered.outline)(cell)? {
        return Ok((outline, None));
    }
    let experiment = (registered.prepare)(cell)?;
    let names = registered.kind.metrics.iter().map(|metric| &metric.name);
    let lacks = names
        .filter(|name| !experiment.has_metric(name))
        .cloned()
        .collect();
    Ok((
        Outline {
            lacks,
            properties: experiment.properties(),
        },
        Some(experiment),
    ))
}
