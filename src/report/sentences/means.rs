//! Sentences on means: their values, trends and growth rates.

use super::narrator::{Narrator, is_event};
use crate::model::spec::{CellId, Metric, Scale};
use crate::model::wording::{self, listed, mid_sentence};
use crate::pipeline::results::Summary;
use crate::report::findings::{GrowthRates, SweepStep, Trend};

/// The significant digits of a growth rate.
const RATE_DIGITS: i32 = 3;

/// Whether a number is followed by its unit. Only the first number of a sentence is.
#[derive(Clone, Copy)]
pub enum UnitWord {
    Stated,
    Implied,
}

fn unit(metric: &Metric) -> String {
    if is_event(metric) {
        " of the time".to_owned()
    } else {
        wording::unit_word(metric)
    }
}

/// The words that follow a metric's label for its highest mean, and those for its lowest.
fn superlatives(metric: &Metric) -> [&'static str; 2] {
    if is_event(metric) {
        ["most often", "least often"]
    } else {
        ["is highest", "lowest"]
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
    pub(super) fn mean(&self, cell: CellId, metric: &Metric, unit_word: UnitWord) -> String {
        let summary = self.results.summary(cell, &metric.name);
        let mut text =
            wording::estimate(metric, summary.map(Summary::estimate).unwrap_or_default());
        if let UnitWord::Stated = unit_word {
            text += &unit(metric);
        }
        text + &self.missing_data(&[cell], metric)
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
            _ if is_event(metric) => "",
            Scale::YesNo | Scale::Rating(_) => " is",
            _ => " averages",
        };
        let mut means = vec![self.named_mean(cells[0], metric, UnitWord::Stated)];
        for &cell in &cells[1..] {
            means.push(self.named_mean(cell, metric, UnitWord::Implied));
        }
        // A name of several parameters has commas of its own.
        let means = if self.focus.compared.len() > 1 {
            means.join("; ")
        } else {
            listed(&means)
        };
        format!("{}{verb} {means}{}.", metric.label, self.at_focus())
    }

    pub(super) fn mean_range(&self, metric: &Metric, lowest: CellId, highest: CellId) -> String {
        let verb = if is_event(metric) { "" } else { " ranges" };
        let from = self.named_mean(lowest, metric, UnitWord::Stated);
        let to = self.named_mean(highest, metric, UnitWord::Implied);
        format!(
            "{}{verb} from {from} to {to}{}.",
            metric.label,
            self.at_focus()
        )
    }

    pub(super) fn extremes(&self, metric: &Metric, highest: CellId, lowest: CellId) -> String {
        let name = |cell| self.nickname(cell, &self.results.varying);
        let mean = |cell, unit_word| {
            let mean = self.mean(cell, metric, unit_word);
            match self.exact(cell, metric) {
                Some(exact) => format!("{mean} (theory gives {exact})"),
                None => mean,
            }
        };
        let [is_highest, is_lowest] = superlatives(metric);
        format!(
            "{} {is_highest} for {}, at {}, and {is_lowest} for {}, at {}.",
            metric.label,
            name(highest),
            mean(highest, UnitWord::Stated),
            name(lowest),
            mean(lowest, UnitWord::Implied),
        )
    }

    /// States the first and the last metric of a family.
    pub(super) fn family(&self, cell: CellId, metrics: &[&Metric]) -> String {
        let clause = |metric: &Metric, unit_word| {
            let verb = if is_event(metric) { "" } else { " averages" };
            let mean = self.mean(cell, metric, unit_word);
            format!("{}{verb} {mean}", metric.label)
        };
        let mut sentence = clause(metrics[0], UnitWord::Stated);
        if let [_, .., last] = metrics {
            sentence += &format!(", and {}", mid_sentence(&clause(last, UnitWord::Implied)));
        }
        self.under(cell, &self.results.varying, &(sentence + "."))
    }

    pub(super) fn trend(&self, trend: &Trend) -> String {
        let metric = trend.metric;
        if let Some(sentence) = self.trend_in_strength(trend) {
            return sentence;
        }
        let verb = match (is_event(metric), trend.is_rising) {
            (true, true) => "increasingly often,",
            (true, false) => "less and less often,",
            (false, true) => "rises",
            (false, false) => "falls",
        };
        format!("{} {verb} {}.", metric.label, self.ends(trend))
    }

    /// Such as "from 3 ± 1 Elo at depth = 1 to 9 ± 1 at depth = 7".
    fn ends(&self, trend: &Trend) -> String {
        let place = |cell: CellId| self.describe(cell, &self.results.varying);
        format!(
            "from {} at {} to {} at {}",
            self.mean(trend.first, trend.metric, UnitWord::Stated),
            place(trend.first),
            self.mean(trend.last, trend.metric, UnitWord::Implied),
            place(trend.last),
        )
    }

    /// The trend of an agent's rating against one opponent, along one of its own settings.
    fn trend_in_strength(&self, trend: &Trend) -> Option<String> {
        let study = &self.results.study;
        let metric = trend.metric;
        let opponent = self.common_opponent(metric, &[trend.first, trend.last])?;
        let agent = study.cells[trend.first].values[study.seats()[0]].as_ref()?;
        let (verb, worth) = if trend.is_rising {
            ("rises", "gains")
        } else {
            ("falls", "loses")
        };
        let ends = self.ends(trend);
        let Some((step, change)) = trend.change_per_step else {
            return Some(format!(
                "The lead of {agent} over {opponent} {verb} {ends}."
            ));
        };
        let swept = self.results.varying[0];
        let step = match (step, study.factors[swept].unit.as_str()) {
            (SweepStep::Double, _) => format!("doubling of {}", self.factor_name(swept)),
            (SweepStep::AddOne, "") => format!("step of 1 in {}", self.factor_name(swept)),
            (SweepStep::AddOne, unit) => format!("further {unit}"),
        };
        Some(format!(
            "On average, {agent} {worth} {} for each {step}. Its lead over {opponent} {verb} {ends}.",
            wording::gap(metric, change)
        ))
    }

    pub(super) fn growth_rates(&self, found: &GrowthRates) -> String {
        let mut rates = Vec::new();
        for &(cell, rate) in &found.rates {
            let mut text = wording::rounded(rate, RATE_DIGITS);
            if !found.series_factors.is_empty() {
                text += " for ";
                text += &self.nickname(cell, &found.series_factors);
            }
            rates.push(text);
        }
        format!("The {} is {}.", found.name.to_lowercase(), listed(&rates))
    }
}
