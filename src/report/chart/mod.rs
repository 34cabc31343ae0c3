//! Chooses a run's charts and builds a figure for each. The `draw` module turns figures into SVG.

mod arrangement;
mod boxes;
mod charted;
mod choice;
mod claim;
mod effects;
mod growth;
mod heat_map;
mod histogram;
mod labels;
mod lead;
mod leaderboard;
mod means;
mod pens;

pub use charted::{Charted, Data, NamedChart, content};
pub use choice::omission;
pub use claim::figure as of_claim;
pub use growth::GrowthChart;
pub use lead::lead;
pub use leaderboard::figure as of_leaderboard;

use self::arrangement::{Arrangement, varying_factor};
use super::files::file_stem;
use super::findings::Findings;
use crate::model::spec::{Chart, ChartStyle, FactorId, Form};
use crate::pipeline::results::Selection;
use crate::support::error::Result;

/// A chart's file name lists at most this many of its metrics.
const MAX_METRICS_IN_NAME: usize = 3;

/// Builds all of a run's charts: the extension's, the config's, the kind's, a sweep's, then the claims'.
pub fn all<'a>(findings: &Findings<'a>) -> Result<Vec<NamedChart<'a>>> {
    let analysis = findings.analysis;
    let results = analysis.results;
    let whole = results.whole();
    let mut charts = Vec::new();
    for leaderboard in &analysis.contribution.leaderboards {
        let Some(figure) = leaderboard::figure(&results.study, leaderboard, &Chart::default())
        else {
            continue;
        };
        let data = Data::Table(leaderboard.data.clone());
        let charted = Charted { figure, data };
        add(
            &mut charts,
            leaderboard.name,
            charted,
            ChartStyle::default(),
            None,
        );
    }
    for comparison in &analysis.contribution.growth_charts {
        if let Some(charted) = growth::comparison_chart(&whole, comparison) {
            let name = format!("growth-{}", comparison.metric.name);
            add(&mut charts, &name, charted, ChartStyle::default(), None);
        }
    }
    let defaults = choice::default_charts(results);
    for (specs, is_user_chart) in [(&results.study.own_charts, true), (&defaults, false)] {
        for chart in specs {
            if let Some(charted) = one(&whole, chart, is_user_chart)? {
                add(
                    &mut charts,
                    &chart_name(&whole, chart),
                    charted,
                    chart.look,
                    None,
                );
            }
        }
    }
    if let Some(sweep) = &findings.sweep
        && let Some(charted) = effects::chart(results, sweep)
    {
        add(
            &mut charts,
            effects::NAME,
            charted,
            ChartStyle::default(),
            None,
        );
    }
    for (index, spec) in results.study.claims.iter().enumerate() {
        for charted in growth::claim_charts(&whole, &analysis.verdicts_on(spec)) {
            let name = format!("claim-{}", spec.metric);
            add(
                &mut charts,
                &name,
                charted,
                ChartStyle::default(),
                Some(index),
            );
        }
    }
    Ok(charts)
}

/// Builds one chart, or returns `None` if it would be empty. A user's chart has only the log axes
/// that it asks for. Other charts also get log axes where those suit the data.
pub fn one<'a>(
    whole: &Selection<'a>,
    chart: &Chart,
    is_user_chart: bool,
) -> Result<Option<Charted<'a>>> {
    let (shown, mut metrics) = content(whole, chart);
    if shown.cells.is_empty() {
        return Ok(None);
    }
    let mut figure = match chart.form {
        Form::Means => means::figure(&shown, chart, &metrics, is_user_chart),
        Form::Boxes => boxes::figure(&shown, chart, metrics[0])?,
        Form::Histogram => histogram::figure(&shown, chart, metrics[0])?,
    };
    if !figure.shares_value_axis && figure.panels.len() > 1 {
        figure.footnote += " Each panel has its own scale.";
    }
    if let Some(failed) = charted::filtered_cells(whole, chart).all_failed() {
        figure.footnote += &format!(" {failed}");
    }
    figure.title += &labels::fixed_agents_suffix(&shown);
    labels::apply_user_labels(chart, &mut figure);
    metrics.extend(chart.per.as_ref().and_then(|per| whole.metric(per)));
    let data = match chart.form {
        Form::Histogram => Data::Bins(shown, metrics[0]),
        Form::Means | Form::Boxes => Data::Summaries(shown, metrics),
    };
    Ok(Some(Charted { figure, data }))
}

/// Returns the parameter on the chart's x axis, if there is one.
pub fn axis(shown: &Selection, chart: &Chart) -> Option<FactorId> {
    let requested = varying_factor(shown, &chart.x);
    if requested.is_none() && chart.form == Form::Means {
        return Arrangement::for_means(shown, chart, false).x;
    }
    requested
}

/// Names a chart after its metrics and its form, as in `turns-boxes`.
fn chart_name(whole: &Selection, chart: &Chart) -> String {
    let suffix = match chart.form {
        Form::Means => chart.per.as_ref().map(|per| format!("per-{per}")),
        Form::Boxes => Some("boxes".to_owned()),
        Form::Histogram => Some("histogram".to_owned()),
    };
    let parts: Vec<String> = chart
        .metrics
        .iter()
        .filter(|name| whole.metric(name).is_some())
        .take(MAX_METRICS_IN_NAME)
        .cloned()
        .chain(suffix)
        .collect();
    parts.join("-")
}

/// Appends a chart to `charts`. If `name` is taken, the chart gets `name-2`, `name-3` and so on.
fn add<'a>(
    charts: &mut Vec<NamedChart<'a>>,
    name: &str,
    charted: Charted<'a>,
    look: ChartStyle,
    claim: Option<usize>,
) {
    let stem = file_stem(name);
    let mut name = stem.clone();
    let mut copy = 1;
    while charts.iter().any(|chart| chart.name == name) {
        copy += 1;
        name = format!("{stem}-{copy}");
    }
    charts.push(NamedChart {
        name,
        charted,
        look,
        claim,
    });
}
