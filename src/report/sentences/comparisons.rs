//! Sentences on rankings, differences and ratios.

use super::means::UnitWord;
use super::narrator::{Narrator, is_event};
use crate::model::spec::{CellId, FactorId, Metric, MetricDirection, MetricRole, Role, Scale};
use crate::model::wording::{self, MAX_NAMED, listed, mid_sentence};
use crate::report::findings::{CostRatios, Gap, ParameterEffect, RivalRanking, Sweep};
use crate::stats::interval::Estimate;
use crate::support::console::grouped;

/// A larger p-value is not worth printing. Corrections for many comparisons often give just 1.
const MAX_PRINTED_P_VALUE: f64 = 0.99;
/// A difference in cost is also given as a factor from this size on.
const MIN_MENTIONED_FACTOR: f64 = 2.0;
/// A smaller ratio has too many zeros to read, and is written as a fraction.
const MIN_DECIMAL_RATIO: f64 = 0.01;

/// The words for one end of a metric's range.
struct EndWords {
    /// Such as "is highest", which follows the metric's label.
    superlative: &'static str,
    /// Such as "higher", which follows a difference.
    comparative: &'static str,
}

impl EndWords {
    fn new(metric: &Metric, is_high: bool) -> Self {
        let (superlative, comparative) = match (is_event(metric), is_high) {
            (true, true) => ("most often", "more often"),
            (true, false) => ("least often", "less often"),
            (false, true) => ("is highest", "higher"),
            (false, false) => ("is lowest", "lower"),
        };
        Self {
            superlative,
            comparative,
        }
    }

    fn of_best(metric: &Metric) -> Self {
        Self::new(metric, metric.direction != MetricDirection::LowerIsBetter)
    }

    fn of_worst(metric: &Metric) -> Self {
        Self::new(metric, metric.direction == MetricDirection::LowerIsBetter)
    }
}

/// The size of a gap in the direction that is better.
fn lead(gap: &Gap) -> Estimate {
    if gap.metric.direction == MetricDirection::LowerIsBetter {
        gap.contrast.estimate.negated()
    } else {
        gap.contrast.estimate
    }
}

/// Whether the two cells had the same value in every trial.
fn is_a_tie(gap: &Gap) -> bool {
    gap.contrast.p_value.is_none() && gap.contrast.estimate.value == Some(0.0)
}

impl Narrator<'_> {
    /// Such as "Score is 10.1 ± 1.4 apples higher for astar than for greedy (paired, p < 0.001)."
    pub(super) fn gap(&self, gap: &Gap) -> String {
        let metric = gap.metric;
        let cells = [gap.better, gap.worse];
        let [better, worse] = cells.map(|cell| self.nickname(cell, &gap.compared));
        let missing_data = self.missing_data(&cells, metric);
        let size = wording::gap(metric, lead(gap)) + &missing_data;
        let is_about_strength = self.common_opponent(metric, &cells).is_some();
        let subject = if is_event(metric) {
            metric.label.clone()
        } else {
            format!("{} is", metric.label)
        };
        let is_clear = gap.contrast.is_clear() || gap.contrast.count == 1;
        let clause = if is_a_tie(gap) {
            let same = if is_event(metric) {
                "equally often"
            } else {
                "the same"
            };
            format!("{subject} {same} for {better} and {worse}{missing_data}")
        } else if !is_clear {
            let noun = match metric.scale {
                Scale::Rating(_) if is_about_strength => "strength".to_owned(),
                Scale::YesNo => format!("`{}`", metric.name),
                _ => mid_sentence(&metric.label),
            };
            format!("There is no clear difference in {noun} between {better} and {worse}: {size}")
        } else if is_about_strength && gap.worse > gap.better {
            // The control is listed first, and the sentence is about the other.
            format!("{worse} is {size} weaker than {better}")
        } else if is_about_strength {
            format!("{better} is {size} stronger than {worse}")
        } else {
            let comparative = EndWords::of_best(metric).comparative;
            format!("{subject} {size} {comparative} for {better} than for {worse}")
                + &self.saving(gap)
        };
        let sentence = format!("{clause}{}.", self.evidence(gap));
        match self.describe(gap.better, &gap.conditions) {
            // An agent's name keeps any capital.
            conditions if is_about_strength && is_clear && !conditions.is_empty() => {
                format!("With {conditions}, {sentence}")
            }
            _ => self.under(gap.better, &gap.conditions, &sentence),
        }
    }

    /// Such as ", a factor of about 16", for a cost that is several times lower. Otherwise nothing.
    fn saving(&self, gap: &Gap) -> String {
        let mean = |cell| {
            self.results
                .mean(cell, &gap.metric.name)
                .unwrap_or_default()
        };
        let factor = mean(gap.worse) / mean(gap.better);
        if gap.metric.direction == MetricDirection::LowerIsBetter
            && mean(gap.better) > 0.0
            && factor >= MIN_MENTIONED_FACTOR
        {
            return format!(", a factor of about {}", wording::roughly(factor));
        }
        String::new()
    }

    /// How a gap was tested, in brackets: " (paired, p < 0.001)".
    fn evidence(&self, gap: &Gap) -> String {
        let contrast = gap.contrast;
        let mut parts = Vec::new();
        if self.results.has_replicates(&[gap.better, gap.worse]) {
            parts.push("over the replicates".to_owned());
        } else if contrast.count == 1 {
            parts.push("in one trial of each".to_owned());
        } else if contrast.p_value.is_none() && contrast.estimate.low == contrast.estimate.high {
            parts.push("in every trial".to_owned());
        } else if contrast.is_paired {
            parts.push("paired".to_owned());
        }
        if let Some(p_value) = contrast.p_value {
            let why = why_test_and_interval_differ(gap);
            if p_value <= MAX_PRINTED_P_VALUE {
                parts.push(wording::p_value(p_value) + &why);
            } else if !why.is_empty() {
                parts.push(format!("not significant{why}"));
            }
        }
        if parts.is_empty() {
            return String::new();
        }
        format!(" ({})", parts.join(", "))
    }

    /// Names the best cell, and says how far it is ahead of the next and of the control.
    pub(super) fn ranking(&self, ranking: &RivalRanking) -> String {
        let metric = ranking.metric;
        let best = ranking.cells[0];
        let opponent = self.common_opponent(metric, &ranking.cells);
        if let (Some(_), [_, _], [gap]) = (&opponent, &ranking.cells[..], &ranking.gaps[..]) {
            return self.gap(gap);
        }
        let name = self.nickname(best, &ranking.compared);
        let mean = self.mean(best, metric, UnitWord::Stated);
        let opening = match opponent {
            Some(opponent) => format!("Against {opponent}, {name} does best, at {mean}"),
            None => {
                let superlative = EndWords::of_best(metric).superlative;
                format!("{} {superlative} for {name}, at {mean}", metric.label)
            }
        };
        let mut sentence = opening + &self.margins(ranking) + ".";
        if ranking.cells.len() > MAX_NAMED && ranking.compared.len() > 1 {
            sentence += &self.other_end(ranking);
        }
        let is_clear = ranking.gap_to(1).is_some_and(|gap| gap.contrast.is_clear());
        if let Some(exact_best) = ranking.exact_best
            && (exact_best != best || !is_clear)
        {
            let name = self.nickname(exact_best, &ranking.compared);
            sentence += &format!(" The exact means put {name} first.");
        }
        self.under(best, &ranking.conditions, &sentence)
    }

    /// The end of a sentence on the best cell, such as ": 4 ± 1 higher than for greedy".
    fn margins(&self, ranking: &RivalRanking) -> String {
        let metric = ranking.metric;
        let Some(to_next) = ranking.gap_to(1).filter(|_| !metric.is_measured()) else {
            let next = ranking.cells[1];
            let mean = self.mean(next, metric, UnitWord::Implied);
            return format!(", against {mean} for {}", self.rival_name(ranking, next));
        };
        let size = |gap: &Gap| match metric.scale {
            Scale::YesNo => wording::gap(metric, lead(gap)),
            _ => wording::estimate(metric, lead(gap)),
        };
        let margin = |gap: &Gap| {
            format!(
                "{} {} than for {}{}",
                size(gap),
                EndWords::of_best(metric).comparative,
                self.rival_name(ranking, gap.worse),
                self.missing_data(&[gap.worse], metric)
            )
        };
        // A sweep's names are long, and its worst cell gets a sentence of its own.
        let to_control = ranking.gaps.get(1).filter(|gap| {
            ranking.compared.len() == 1 && gap.better == ranking.cells[0] && gap.contrast.is_clear()
        });
        if to_next.contrast.is_clear() {
            let margins: Vec<String> = [to_next]
                .into_iter()
                .chain(to_control)
                .map(margin)
                .collect();
            return format!(": {}", margins.join(", and "));
        }
        let next = self.rival_name(ranking, to_next.worse);
        if is_a_tie(to_next) {
            return format!(", tied with {next}");
        }
        format!(
            ", but its lead over {next} may be chance ({})",
            size(to_next)
        )
    }

    /// The name of a cell beside the best one. In a sweep, that is only what differs between them.
    fn rival_name(&self, ranking: &RivalRanking, cell: CellId) -> String {
        let study = &self.results.study;
        let differing = study.varying(&[ranking.cells[0], cell]);
        let is_agent = |&factor: &FactorId| study.factors[factor].role == Role::Agent;
        if ranking.compared.len() == 1 || differing.iter().any(is_agent) {
            return self.nickname(cell, &ranking.compared);
        }
        self.describe(cell, &differing)
    }

    /// A sentence on the last cell of a ranking, with a space before it.
    fn other_end(&self, ranking: &RivalRanking) -> String {
        let metric = ranking.metric;
        let worst = ranking.cells[ranking.cells.len() - 1];
        let subject = if is_event(metric) {
            "That happens"
        } else {
            "It"
        };
        format!(
            " {subject} {} for {}, at {}.",
            EndWords::of_worst(metric).superlative,
            self.nickname(worst, &ranking.compared),
            self.mean(worst, metric, UnitWord::Implied)
        )
    }

    /// Such as "On average, the choice of `depth` is worth 5 ± 1 turns; `rules` makes no clear difference."
    pub(super) fn effects(&self, sweep: &Sweep) -> Option<String> {
        let metric = sweep.metric;
        let name = |effect: &ParameterEffect| format!("`{}`", self.factor_name(effect.factor));
        let mut clear = Vec::new();
        let mut unclear = Vec::new();
        for effect in &sweep.effects {
            let estimate = effect.contrast.estimate;
            if !effect.contrast.is_clear() {
                unclear.push(name(effect));
                continue;
            }
            let verb = if clear.is_empty() { " is worth" } else { "" };
            let size = if metric.is_measured() {
                format!("a factor of {}", wording::ratio(estimate))
            } else {
                wording::gap(metric, estimate)
            };
            clear.push(format!("{}{verb} {size}", name(effect)));
        }
        let verb = if unclear.len() == 1 { "makes" } else { "make" };
        let no_difference = format!("{} {verb} no clear difference", listed(&unclear));
        if clear.is_empty() {
            return (!unclear.is_empty()).then(|| format!("On average, {no_difference}."));
        }
        let mut sentence = format!("On average, the choice of {}", listed(&clear));
        if !unclear.is_empty() {
            sentence += &format!("; {no_difference}");
        }
        Some(sentence + ".")
    }

    pub(super) fn selection_bias(&self, ranking: &RivalRanking) -> String {
        let best = ranking.cells[0];
        let remedy = if self.results.has_replicates(&[best]) {
            "new replicates"
        } else {
            "another --seed"
        };
        let end = if ranking.has_direction() {
            "best"
        } else {
            "highest"
        };
        format!(
            "The {end} of {} was chosen from these same results, so part of its lead may be luck; confirm it with {remedy}.",
            grouped(ranking.cells.len() as u64)
        )
    }

    /// Such as "`tuned` is 3.2 (3.0 to 3.4) times as fast as `plain`, and takes 1.13 times its heap."
    pub(super) fn ratios(&self, found: &CostRatios) -> String {
        let gap = &found.gap;
        let cells = [gap.better, gap.worse];
        let [cheaper, costlier] = cells.map(|cell| self.nickname(cell, &gap.compared));
        let ratio = gap.contrast.estimate;
        let is_time = gap.metric.role == MetricRole::WallTime;
        let mut sentence = match ratio.inverse() {
            Some(speed) if is_time => {
                format!(
                    "`{cheaper}` is {} times as fast as `{costlier}`",
                    wording::ratio(speed)
                )
            }
            _ => {
                let noun = cost_noun(gap.metric);
                format!(
                    "`{cheaper}` takes {} the {noun} of `{costlier}`",
                    multiple(ratio)
                )
            }
        };
        let mut others = Vec::new();
        for &(metric, ratio) in &found.others {
            others.push(format!("{} its {}", multiple(ratio), cost_noun(metric)));
        }
        if !others.is_empty() {
            sentence += &format!(", and takes {}", listed(&others));
        }
        sentence += &self.missing_data(&cells, gap.metric);
        if gap.contrast.count == 1 {
            sentence += ", in one trial of each";
        } else if !gap.contrast.is_clear() {
            let noun = cost_noun(gap.metric);
            sentence += &format!("; the difference in {noun} may be chance");
            // The interval is for one comparison, and the test is corrected for all of them.
            if gap.contrast.interval_excludes_equality && gap.contrast.comparisons > 1 {
                let comparisons = grouped(gap.contrast.comparisons as u64);
                sentence += &format!(", given that {comparisons} comparisons were made");
            }
        }
        sentence += ".";
        if let Some(caveat) = &found.objection {
            sentence += &format!(" {}", caveat.as_objection());
        }
        self.under(gap.better, &gap.conditions, &sentence)
    }
}

/// A ratio before a noun, such as "1.4 (1.3 to 1.5) times" or, for a tiny one, "1/500 (480 to 520) of".
fn multiple(ratio: Estimate) -> String {
    match ratio.inverse() {
        Some(inverse) if ratio.value < Some(MIN_DECIMAL_RATIO) => {
            format!("1/{} of", wording::ratio(inverse))
        }
        _ => format!("{} times", wording::ratio(ratio)),
    }
}

/// Explains a gap that is not significant although its interval excludes zero. Otherwise empty.
fn why_test_and_interval_differ(gap: &Gap) -> String {
    let contrast = gap.contrast;
    if contrast.is_clear() || !contrast.interval_excludes_equality {
        String::new()
    } else if contrast.comparisons > 1 {
        let count = contrast.comparisons;
        format!(" once corrected for {count} comparisons; the interval is of this one alone")
    } else {
        "; the test is stricter than the interval".to_owned()
    }
}

/// The noun for a metric in a phrase such as "twice the CPU time of".
fn cost_noun(metric: &Metric) -> &str {
    match metric.role {
        MetricRole::CpuTime => "CPU time",
        MetricRole::PeakResidentMemory => "resident memory",
        _ => &metric.name,
    }
}
