//! The answer of a plain sweep: how its leading metric differs from cell to cell.

use crate::model::spec::{CellId, Chart, FactorId, Metric, Scale};
use crate::model::wording::{self, MAX_NAMED, listed};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::results::Results;
use crate::report::findings::quote;
use crate::report::focus::{Focus, is_rival};
use crate::report::ratios;
use crate::stats::interval::Estimate;
use crate::support::group_by::group_by;

/// The cells that have a value of one metric, with their estimates.
struct Means<'a> {
    analysis: &'a Analysis<'a>,
    results: &'a Results,
    metric: &'a Metric,
    cells: Vec<(CellId, Estimate)>,
}

pub fn sentences(analysis: &Analysis) -> Vec<String> {
    let (results, study) = (analysis.results, &analysis.results.study);
    let metric = |name: &String| results.metric(name);
    let of_chart = |chart: &Chart| match &chart.metrics[..] {
        [only] => metric(only)
            .map(|metric| about(analysis, metric))
            .unwrap_or_default(),
        family => Vec::from_iter(ends_of_a_family(results, family)),
    };
    if !study.own_charts.is_empty() {
        return group_by(&study.own_charts, |chart| &chart.metrics)
            .iter()
            .flat_map(|it| of_chart(it[0]))
            .collect();
    }
    let leader = results
        .metrics
        .iter()
        .find(|it| it.is_derived())
        .or(results.headlines().first().copied());
    let is_a_main_family = |chart: &&Chart| {
        chart
            .metrics
            .iter()
            .filter_map(metric)
            .filter(|it| it.is_headline)
            .count()
            > 1
    };
    let families = study
        .charts
        .iter()
        .filter(is_a_main_family)
        .flat_map(of_chart);
    leader
        .into_iter()
        .flat_map(|metric| about(analysis, metric))
        .chain(families)
        .collect()
}

fn about(analysis: &Analysis, metric: &Metric) -> Vec<String> {
    let results = analysis.results;
    let means = Means::new(analysis, metric, &results.study.all_cells());
    let (rivals, settings): (Vec<FactorId>, Vec<FactorId>) = results
        .varying
        .iter()
        .partition(|&&factor| is_rival(&results.study, factor));
    let ratio = analysis
        .ratios
        .first()
        .filter(|ratio| ratio.metric == metric && !rivals.is_empty());
    if let Some(lead) = analysis
        .contribution
        .rating_statement
        .clone()
        .filter(|_| metric.is_derived())
    {
        vec![lead]
    } else if means.cells.len() < 2 || results.constant(metric).is_some() {
        Vec::from_iter(Focus::new(results).headline(results, metric))
    } else if let Some(trend) = means.trend() {
        vec![trend]
    } else if let Some(ratio) = ratio.and_then(|_| ratios::sentences(analysis).into_iter().next()) {
        vec![ratio]
    } else {
        let mut groups = results
            .study
            .group(&results.whole().having(&[metric]).cells, &settings);
        groups.retain(|cells| cells.len() > 1);
        if groups.len() > 2 {
            groups = Vec::from_iter(groups.into_iter().max_by_key(Vec::len));
        }
        match groups.is_empty() {
            true => vec![means.extremes()],
            false => groups
                .iter()
                .map(|cells| Means::new(analysis, metric, cells).ranking(&settings))
                .collect(),
        }
    }
}

/// Such as the first seat's chance and the last's, in the cell that has the most of them.
fn ends_of_a_family(results: &Results, names: &[String]) -> Option<String> {
    let had = |cell: CellId| {
        let metrics = names.iter().filter_map(|name| results.metric(name));
        Vec::from_iter(metrics.filter(|metric| results.mean(cell, &metric.name).is_some()))
    };
    let cell = results
        .cells
        .keys()
        .rev()
        .max_by_key(|&cell| had(cell).len())?;
    let (metrics, place) = (had(cell), results.place(cell));
    let part = |metric: &Metric| {
        let verb = if metric.scale == Scale::YesNo {
            ""
        } else {
            " averages"
        };
        format!(
            "{}{verb} {}",
            metric.label,
            quote(results, cell, metric, true)
        )
    };
    let place = if place.is_empty() {
        place
    } else {
        format!(",{place}")
    };
    Some(match metrics[..] {
        [first, .., last] => {
            format!(
                "{}, and {}{place}.",
                part(first),
                wording::mid_sentence(&part(last))
            )
        }
        _ => format!("{}{place}.", part(metrics.first()?)),
    })
}

impl<'a> Means<'a> {
    fn new(analysis: &'a Analysis, metric: &'a Metric, cells: &[CellId]) -> Self {
        let results = analysis.results;
        let estimate = |&cell: &CellId| {
            Some((
                cell,
                results
                    .summary(cell, &metric.name)
                    .filter(|it| it.count > 0)?
                    .estimate(),
            ))
        };
        let mut cells: Vec<_> = cells.iter().filter_map(estimate).collect();
        cells.sort_by(|a, b| b.1.rank().total_cmp(&a.1.rank()));
        Self {
            analysis,
            results,
            metric,
            cells,
        }
    }

    fn quote(&self, cell: CellId, has_unit: bool) -> String {
        quote(self.results, cell, self.metric, has_unit)
    }

    /// To follow the metric's label: for the top, and for the bottom.
    fn superlatives(&self) -> [&'static str; 2] {
        match self.metric.scale {
            Scale::YesNo => ["most often", "least often"],
            _ => ["is highest", "lowest"],
        }
    }

    /// Along the one swept number, if the metric never clearly turns back.
    fn trend(&self) -> Option<String> {
        let (study, &[x]) = (&self.results.study, &self.results.varying[..]) else {
            return None;
        };
        let placed = self
            .cells
            .iter()
            .map(|&(cell, mean)| Some((study.cells[cell].number(x)?, cell, mean)));
        let mut placed: Vec<_> = placed.collect::<Option<_>>()?;
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        let [first, _, .., last] = placed[..] else {
            return None;
        };
        let rises = is_above(last.2, first.2);
        let turns = |two: &[(f64, CellId, Estimate)]| match rises {
            true => is_above(two[0].2, two[1].2),
            false => is_above(two[1].2, two[0].2),
        };
        if !rises && !is_above(first.2, last.2) || placed.windows(2).any(turns) {
            return None;
        }
        let verb = match (&self.metric.scale, rises) {
            (Scale::YesNo, true) => "ever more often,",
            (Scale::YesNo, false) => "ever less often,",
            (_, true) => "rises",
            (_, false) => "falls",
        };
        let [from, to] = [(first.1, true), (last.1, false)].map(|(cell, has_unit)| {
            format!(
                "{} at {}",
                self.quote(cell, has_unit),
                self.results.label(cell)
            )
        });
        let levels = Vec::from_iter(placed.iter().map(|point| point.0));
        let gain = last
            .2
            .value
            .zip(first.2.value)
            .filter(|_| self.metric.is_derived());
        let rate = gain
            .map(|(last, first)| rate(&levels, (last - first).abs(), &self.metric.unit))
            .unwrap_or_default();
        Some(format!(
            "{} {verb} from {from} to {to}{rate}.",
            self.metric.label
        ))
    }

    fn extremes(&self) -> String {
        let (study, [most, least]) = (&self.results.study, self.superlatives());
        let [top, bottom] = [(0, true), (self.cells.len() - 1, false)].map(|(rank, has_unit)| {
            let cell = self.cells[rank].0;
            format!(
                "{}, at {}",
                study.nickname(cell, &self.results.varying),
                self.quote(cell, has_unit)
            )
        });
        format!(
            "{} {most} for {top}, and {least} for {bottom}.",
            self.metric.label
        )
    }

    /// Of rivals that agree on `settings`.
    fn ranking(&self, settings: &[FactorId]) -> String {
        let (study, cells) = (&self.results.study, &self.cells);
        let apart = study.varying(&Vec::from_iter(cells.iter().map(|it| it.0)));
        let name = |rank: usize| study.nickname(cells[rank].0, &apart);
        let part = |rank: usize| format!("{} for {}", self.quote(cells[rank].0, false), name(rank));
        let (others, gaps) = match cells.len() {
            ..=MAX_NAMED => (
                listed(&Vec::from_iter((1..cells.len()).map(part))),
                cells.len() - 1,
            ),
            many => (
                format!("{}, the next, and {}, the lowest", part(1), part(many - 1)),
                1,
            ),
        };
        let are_real = Vec::from_iter((0..gaps).map(|rank| self.is_gap_real(rank)));
        let chance = match are_real.iter().position(|is_real| *is_real == Some(false)) {
            Some(_) if cells.len() == 2 => "; the gap may be chance".to_owned(),
            Some(rank) => {
                format!(
                    "; the gap between {} and {} may be chance",
                    name(rank),
                    name(rank + 1)
                )
            }
            None if are_real.contains(&None) => String::new(),
            None => format!(
                "; {} is more than chance would explain",
                if gaps > 1 { "each gap" } else { "that lead" }
            ),
        };
        let label = match study.describe(cells[0].0, settings) {
            none if none.is_empty() => self.metric.label.clone(),
            place => format!(
                "With {place}, {}",
                wording::mid_sentence(&self.metric.label)
            ),
        };
        let (most, top) = (self.superlatives()[0], self.quote(cells[0].0, true));
        format!(
            "{label} {most} for {}, at {top}, against {others}{chance}.",
            name(0)
        )
    }

    /// Between a rank and the next. Without a paired test, only an overlap says anything.
    fn is_gap_real(&self, rank: usize) -> Option<bool> {
        let [(a, above), (b, below)] = [self.cells[rank], self.cells[rank + 1]];
        let tested = self.metric.recorded_name();
        let paired = self
            .analysis
            .comparison(tested, [a, b])
            .and_then(|it| it.p_value());
        paired
            .map(|p_value| p_value < 0.05)
            .or((!is_above(above, below)).then_some(false))
    }
}

/// Whether their intervals do not meet.
fn is_above(a: Estimate, b: Estimate) -> bool {
    a.low
        .or(a.value)
        .zip(b.high.or(b.value))
        .is_some_and(|(low, high)| low > high)
}

/// What one step of an even sweep is worth, where all of them together are worth `gain`.
fn rate(levels: &[f64], gain: f64, unit: &str) -> String {
    let each = |is_so: fn(f64, f64) -> bool| levels.windows(2).all(|two| is_so(two[0], two[1]));
    let step = match (each(|a, b| b == a + 1.0), each(|a, b| b == 2.0 * a)) {
        (true, _) => "step",
        (_, true) => "doubling",
        _ => return String::new(),
    };
    format!(
        ": on average, {} {unit} for each {step}",
        wording::fixed(gain / (levels.len() - 1) as f64, 0)
    )
}
