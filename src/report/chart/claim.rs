//! Builds the one figure of a claim that `plot --claim` saves.

use super::growth::claim_charts;
use super::labels::apply_user_labels;
use crate::model::spec::Chart;
use crate::pipeline::analysis::ClaimVerdict;
use crate::pipeline::results::Selection;
use crate::report::draw::Figure;
use crate::support::error::{Error, Result};

/// The figure of the `verdicts` on one claim, with any title and labels that `chart` gives.
pub fn figure(whole: &Selection, verdicts: &[&ClaimVerdict], chart: &Chart) -> Result<Figure> {
    let mut charts = claim_charts(whole, verdicts);
    if charts.len() > 1 {
        return Err(Error::new(format!(
            "this claim has {} groups of cells, which is too many for one figure; choose some with --where",
            verdicts.len()
        )));
    }
    let Some(charted) = charts.pop() else {
        return Err(Error::new("this claim has no measurements to draw"));
    };
    let mut figure = charted.figure;
    // The second panel shows ratios, which the user's name for the values does not describe.
    let ratio_axis = figure.panels.get(1).map(|panel| panel.value.clone());
    apply_user_labels(chart, &mut figure);
    if let Some(axis) = ratio_axis {
        figure.panels[1].value = axis;
    }
    Ok(figure)
}
