//! What goes on each chart, and the charts of a run.

mod arrangement;
mod boxes;
mod charted;
mod choice;
mod heat_map;
mod histogram;
mod labels;
mod leaderboard;
mod means;
mod pens;
mod verdicts;

pub use charted::{Charted, Data, content};
pub use choice::omission;
pub use leaderboard::figure as of_leaderboard;
pub use verdicts::GrowthChart;

use super::files::file_stem;
use crate::model::spec::{Chart, ChartStyle, FactorId, Form};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Selection;
use crate::support::error::Result;

/// One of a run's charts.
pub struct NamedChart<'a> {
    /// The stem of its files.
    pub name: String,
    pub charted: Charted<'a>,
    pub look: ChartStyle,
    /// Which of the study's claims it illustrates, if any.
    pub claim: Option<usize>,
}

pub fn all<'a>(analysis: &Analysis<'a>) -> Result<Vec<NamedChart<'a>>> {
    let (results, whole) = (analysis.results, analysis.results.whole());
    let mut charts = Vec::new();
    if let Some(leaderboard) = &analysis.contribution.leaderboard
        && let Some(figure) = leaderboard::figure(&results.study, leaderboard, &Chart::default())
    {
        add(
            &mut charts,
            leaderboard.name,
            Charted {
                figure,
                data: Data::Table(leaderboard.data.clone()),
            },
            ChartStyle::default(),
            None,
        );
    }
    let own = results
        .study
        .own_charts
        .iter()
        .map(|chart| (chart.clone(), true));
    let of_kind = choice::of_the_kind(results)
        .into_iter()
        .map(|chart| (chart, false));
    for (chart, is_own) in own.chain(of_kind) {
        if let Some(charted) = one(&whole, &chart, is_own)? {
            add(
                &mut charts,
                &stem(&whole, &chart),
                charted,
                chart.look,
                None,
            );
        }
    }
    for (index, spec) in results.study.claims.iter().enumerate() {
        for charted in verdicts::figures(&whole, &analysis.verdicts_on(spec)) {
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

/// `None` if it would be empty. A user's own chart has just the log axes that it asks for, and any
/// other gets those that suit.
pub fn one<'a>(whole: &Selection<'a>, chart: &Chart, is_own: bool) -> Result<Option<Charted<'a>>> {
    let (shown, mut metrics) = content(whole, chart);
    if shown.cells.is_empty() {
        return Ok(None);
    }
    let mut figure = match chart.form {
        Form::Means => means::figure(&shown, chart, &metrics, is_own),
        Form::Boxes => boxes::figure(&shown, chart, metrics[0])?,
        Form::Histogram => histogram::figure(&shown, chart, metrics[0])?,
    };
    if !figure.shares_values && figure.panels.len() > 1 {
        figure.footnote += " Each panel has its own scale.";
    }
    if let Some(failed) = charted::asked_for(whole, chart).all_failed() {
        figure.footnote += &format!(" {failed}");
    }
    figure.title += &labels::fixed_seats(&shown);
    labels::apply(chart, &mut figure);
    metrics.extend(chart.per.as_ref().and_then(|per| whole.metric(per)));
    let data = match chart.form {
        Form::Histogram => Data::Bins(shown, metrics[0]),
        Form::Means | Form::Boxes => Data::Summaries(shown, metrics),
    };
    Ok(Some(Charted { figure, data }))
}

/// The parameter along the x axis, if there is one.
pub fn axis(shown: &Selection, chart: &Chart) -> Option<FactorId> {
    let chosen = || arrangement::Arrangement::of_means(shown, chart, false).x;
    arrangement::swept(shown, &chart.x).or_else(|| chosen().filter(|_| chart.form == Form::Means))
}

fn stem(whole: &Selection, chart: &Chart) -> String {
    let suffix = match chart.form {
        Form::Means => chart.per.as_ref().map(|per| format!("per-{per}")),
        Form::Boxes => Some("boxes".to_owned()),
        Form::Histogram => Some("histogram".to_owned()),
    };
    let names = chart
        .metrics
        .iter()
        .filter(|name| whole.metric(name).is_some());
    Vec::from_iter(names.take(3).cloned().chain(suffix)).join("-")
}

fn add<'a>(
    charts: &mut Vec<NamedChart<'a>>,
    name: &str,
    charted: Charted<'a>,
    look: ChartStyle,
    claim: Option<usize>,
) {
    let stem = file_stem(name);
    let mut names = std::iter::once(stem.clone()).chain((2..).map(|copy| format!("{stem}-{copy}")));
    let name = names
        .find(|name| charts.iter().all(|each| each.name != *name))
        .expect("numbers never run out");
    charts.push(NamedChart {
        name,
        charted,
        look,
        claim,
    });
}
