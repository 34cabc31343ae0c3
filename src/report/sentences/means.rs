//! Sentences on means: their values, trends, rankings and growth rates.

use super::narrator::Narrator;
use crate::model::spec::{CellId, Metric, Scale};
use crate::model::wording::{self, MAX_NAMED, listed, mid_sentence};
use crate::pipeline::results::Summary;
use crate::report::findings::{GrowthRates, RivalRanking, SweepStep, Trend};

/// The significant digits of a growth rate.
const RATE_DIGITS: i32 = 3;

/// Whether a number is followed by its unit. Only the first number of a sentence is.
#[derive(Clone, Copy)]
enum UnitWord {
    Stated,
    Implied,
}

fn unit(metric: &Metric) -> String {
    if metric.scale == Scale::YesNo {
        " of the time".to_owned()
    } else {
        wording::unit_word(metric)
    }
}

/// The words that follow a metric's label for its highest mean, and those for its lowest.
fn superlatives(metric: &Metric) -> [&'static str; 2] {
    match metric.scale {
        Scale::YesNo => ["most often", "least often"],
        _ => ["is highest", "lowest"],
    }
}

pub fn constant(metric: &Metric, value: f64) -> String {
    let label = &metric.label;
    if metric.scale == Scale::YesNo {
        let how_many = if value == 1.0 { "every" } else { "no" };
        return format!("{label} in {how_many} trial.");
    }
    let amount = wording::amount(metric, value);
    format!("{label} is {amount}{} in every trial.", unit(metric))
}

impl Narrator<'_> {
    /// A cell's mean with its interval, and with an aside on any missing data.
    fn mean(&self, cell: CellId, metric: &Metric, unit_word: UnitWord) -> String {
        let summary = self.results.summary(cell, &metric.name);
        let mut text =
            wording::estimate(metric, summary.map(Summary::estimate).unwrap_or_default());
        if let UnitWord::Stated = unit_word {
            text += &unit(metric);
        }
        text + &self.results.missing_data(cell, metric).aside()
    }

    /// A cell's mean, followed by the cell's name and by any exact value.
    fn named_mean(&self, cell: CellId, metric: &Metric, unit_word: UnitWord) -> String {
        let mean = self.mean(cell, metric, unit_word);
        match (self.name(cell).as_str(), self.exact(cell, metric)) {
            ("", Some(exact)) => format!("{mean}; theory gives {exact}"),
            ("", None) => mean,
            (name, Some(exact)) => format!("{mean} for {name} (theory gives {exact})"),
            (name, None) => format!("{mean} for {name}"),
        }
    }

    /// A cell's exact mean, unless every trial gave just that value.
    fn exact(&self, cell: CellId, metric: &Metric) -> Option<String> {
        let summary = self.results.summary(cell, &metric.name)?;
        let exact = summary.exact()?;
        if Some(exact) != summary.mean() || summary.sd() > Some(0.0) {
            return Some(wording::exact(metric, exact, summary.estimate()));
        }
        None
    }

    pub(super) fn means(&self, metric: &Metric, cells: &[CellId]) -> String {
        let verb = match metric.scale {
            Scale::YesNo => "",
            Scale::Rating(_) => " is",
            _ => " averages",
        };
        let mut means = vec![self.named_mean(cells[0], metric, UnitWord::Stated)];
        for &cell in &cells[1..] {
            means.push(self.named_mean(cell, metric, UnitWord::Implied));
        }
        format!(
            "{}{verb} {}{}.",
            metric.label,
            listed(&means),
            self.at_focus()
        )
    }

    pub(super) fn mean_range(&self, metric: &Metric, lowest: CellId, highest: CellId) -> String {
        let verb = if metric.scale == Scale::YesNo {
            ""
        } else {
            " ranges"
        };
        let from = self.named_mean(lowest, metric, UnitWord::Stated);
        let to = self.named_mean(highest, metric, UnitWord::Implied);
        format!(
            "{}{verb} from {from} to {to}{}.",
            metric.label,
            self.at_focus()
        )
    }

    pub(super) fn extremes(&self, metric: &Metric, highest: CellId, lowest: CellId) -> String {
        let name = |cell| self.results.study.nickname(cell, &self.results.varying);
        let [is_highest, is_lowest] = superlatives(metric);
        format!(
            "{} {is_highest} for {}, at {}, and {is_lowest} for {}, at {}.",
            metric.label,
            name(highest),
            self.mean(highest, metric, UnitWord::Stated),
            name(lowest),
            self.mean(lowest, metric, UnitWord::Implied),
        )
    }

    /// States the first and the last metric of a family.
    pub(super) fn family(&self, cell: CellId, metrics: &[&Metric]) -> String {
        let clause = |metric: &Metric| {
            let verb = if metric.scale == Scale::YesNo {
                ""
            } else {
                " averages"
            };
            let mean = self.mean(cell, metric, UnitWord::Stated);
            format!("{}{verb} {mean}", metric.label)
        };
        let mut sentence = clause(metrics[0]);
        if let [_, .., last] = metrics {
            sentence += &format!(", and {}", mid_sentence(&clause(last)));
        }
        let place = self.results.place(cell);
        if !place.is_empty() {
            sentence += &format!(",{place}");
        }
        sentence + "."
    }

    pub(super) fn trend(&self, trend: &Trend) -> String {
        let metric = trend.metric;
        let verb = match (&metric.scale, trend.is_rising) {
            (Scale::YesNo, true) => "ever more often,",
            (Scale::YesNo, false) => "ever less often,",
            (_, true) => "rises",
            (_, false) => "falls",
        };
        let mut sentence = format!(
            "{} {verb} from {} at {} to {} at {}",
            metric.label,
            self.mean(trend.first, metric, UnitWord::Stated),
            self.results.label(trend.first),
            self.mean(trend.last, metric, UnitWord::Implied),
            self.results.label(trend.last),
        );
        if let Some((step, change)) = trend.change_per_step {
            let step = match step {
                SweepStep::AddOne => "step",
                SweepStep::Double => "doubling",
            };
            let change = wording::fixed(change, 0);
            sentence += &format!(": on average, {change} {} for each {step}", metric.unit);
        }
        sentence + "."
    }

    pub(super) fn ranking(&self, ranking: &RivalRanking) -> String {
        let study = &self.results.study;
        let metric = ranking.metric;
        let cells = &ranking.cells;
        let differing = study.varying(cells);
        let name = |rank: usize| study.nickname(cells[rank], &differing);
        let entry = |rank: usize| {
            let mean = self.mean(cells[rank], metric, UnitWord::Implied);
            format!("{mean} for {}", name(rank))
        };
        let others = if cells.len() <= MAX_NAMED {
            listed(&(1..cells.len()).map(entry).collect::<Vec<_>>())
        } else {
            format!(
                "{}, the next, and {}, the lowest",
                entry(1),
                entry(cells.len() - 1)
            )
        };
        let gaps = &ranking.gaps_are_real;
        let chance = match gaps.iter().position(|&is_real| is_real == Some(false)) {
            Some(_) if cells.len() == 2 => "; the gap may be chance".to_owned(),
            Some(rank) => format!(
                "; the gap between {} and {} may be chance",
                name(rank),
                name(rank + 1)
            ),
            None if gaps.contains(&None) => String::new(),
            None if gaps.len() > 1 => "; each gap is more than chance would explain".to_owned(),
            None => "; that lead is more than chance would explain".to_owned(),
        };
        let conditions = study.describe(cells[0], &ranking.conditions);
        let subject = if conditions.is_empty() {
            metric.label.clone()
        } else {
            format!("With {conditions}, {}", mid_sentence(&metric.label))
        };
        let [is_highest, _] = superlatives(metric);
        let top = self.mean(cells[0], metric, UnitWord::Stated);
        format!(
            "{subject} {is_highest} for {}, at {top}, against {others}{chance}.",
            name(0)
        )
    }

    pub(super) fn growth_rates(&self, found: &GrowthRates) -> String {
        let mut rates = Vec::new();
        for &(cell, rate) in &found.rates {
            let mut text = wording::rounded(rate, RATE_DIGITS);
            if !found.series_factors.is_empty() {
                text += " for ";
                text += &self.results.study.nickname(cell, &found.series_factors);
            }
            rates.push(text);
        }
        format!("The {} is {}.", found.name.to_lowercase(), listed(&rates))
    }
}
