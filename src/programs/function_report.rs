//! What the report of a program adds when its instructions are counted inside one function.

use super::counter::Counter;
use super::profile::{Hotspot, Hotspots};
use crate::model::spec::{CellId, FactorId};
use crate::pipeline::analysis::find_growth;
use crate::pipeline::extension::{Contribution, Listing, NoExtension};
use crate::pipeline::results::Results;
use crate::stats::growth::{MIN_SIZES, Size, Stat};
use crate::support::console::grouped;
use crate::support::error::Result;

/// The stored setting that names the function inside which instructions are counted, if any.
pub const FUNCTION_SETTING: &str = "function";
/// A listing has at most this many functions.
const MAX_LISTED_FUNCTIONS: usize = 20;

/// Lists where the growth is, for each series of sizes in the run.
pub fn contribute(results: &Results) -> Result<Contribution> {
    let study = &results.study;
    let mut contribution = Contribution::default();
    let extension = study.extension.as_ref();
    let Some(function) = extension.and_then(|data| data.settings[FUNCTION_SETTING].as_str()) else {
        return Ok(contribution);
    };
    contribution.definitions.push(format!(
        "Instructions are counted only inside {function} and what it calls. \
         Every other metric is of the whole program."
    ));
    let Some(size) = size_factor(results) else {
        return Ok(contribution);
    };
    let others = results.varying_but(&[size]);
    for cells in study.group(&study.all_cells(), &others) {
        let hotspots = function_hotspots(results, &cells, size)?;
        if hotspots.in_order.is_empty() {
            continue;
        }
        let mut place = format!(
            "{} = {}",
            study.names(&[size])[0],
            grouped(hotspots.largest_size as u64)
        );
        if !others.is_empty() {
            place += &format!(", {}", study.describe(cells[0], &others));
        }
        let ranked = hotspots.ranked().into_iter().take(MAX_LISTED_FUNCTIONS);
        contribution.listings.push(Listing {
            caption: format!(
                "The instructions inside `{function}`, with each function's share at {place}."
            ),
            rows: ranked.map(Hotspot::listing_row).collect(),
        });
    }
    Ok(contribution)
}

/// The hotspots of `cells`, which differ only in `size`. There are none with too few sizes to show growth.
pub fn function_hotspots(results: &Results, cells: &[CellId], size: FactorId) -> Result<Hotspots> {
    let name = Counter::Instructions.name();
    let measure = |&cell: &CellId| results.measurement(cell, &[size], name, Stat::Mean);
    let measurements: Vec<_> = cells.iter().filter_map(measure).collect();
    let metric = match results.metric(name) {
        Some(metric) if measurements.len() >= MIN_SIZES => metric,
        _ => return Ok(Hotspots::default()),
    };
    let sizes = [Size::named("n")];
    let whole = find_growth(measurements, metric, &NoExtension, &sizes, None);
    Hotspots::read(results, cells, size, metric, whole.growth())
}

/// The parameter that is the size: that of the first claim, or else the first number that is swept.
pub fn size_factor(results: &Results) -> Option<FactorId> {
    let study = &results.study;
    let claimed = study.claims.iter().flat_map(|claim| &claim.over);
    let mut factors = claimed.chain(&results.varying).copied();
    factors.find(|&factor| study.cells.iter().all(|cell| cell.number(factor).is_some()))
}
