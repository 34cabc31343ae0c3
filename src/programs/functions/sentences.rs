//! Puts what was found about functions into words and tables, for the terminal and the report.

use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::{Captures, Regex};

use super::arguments::{PLAIN_CASE, PRIME_CASE, SETUP_CASE};
use super::findings::{FunctionFindings, ResourceFindings};
use super::inputs::sizes_text;
use super::metrics;
use crate::model::spec::Metric;
use crate::model::table::{Field, Tabular};
use crate::model::wording::{listed, rough_duration};
use crate::pipeline::extension::{
    Contribution, GrowthComparison, JudgedSeries, Listing, VerdictColumn,
};
use crate::programs::profile::Hotspot;
use crate::stats::growth::{Finding, typeset};
use crate::support::console::{counted, grouped};
use crate::support::group_by::group_by;
use crate::support::pattern::pattern;

/// A prediction is for a size that is at least this many times the largest that was measured.
const MIN_PREDICTED_FACTOR: f64 = 20.0;
/// A recursion is mentioned from this depth on.
const MIN_MENTIONED_DEPTH: f64 = 8.0;
/// With more functions than this, the report's findings are left to its table.
const MAX_DESCRIBED_FUNCTIONS: usize = 4;
/// A chart with more series than this has a colour for each class, and not for each function.
const MAX_NAMED_SERIES: usize = 9;

/// The parts of the report that describe `functions`, and the `failed` ones that could not be measured.
pub fn contribution(functions: &[FunctionFindings], failed: &[String]) -> Contribution {
    let mut contribution = Contribution {
        trial_definition: Some("one call of the function, on newly generated input".to_owned()),
        growth_charts: growth_charts(functions),
        listings: functions.iter().filter_map(listing).collect(),
        ..Contribution::default()
    };
    if functions
        .iter()
        .any(|function| function.time.metric == metrics::steps())
    {
        let definition = "A *step* is one statement, one loop iteration, or one item that a built-in operation processes.";
        contribution.definitions.push(definition.to_owned());
    }
    match functions {
        [] => return contribution,
        [only] if failed.is_empty() => {
            contribution.answer = Some(format!(
                "{} {}",
                only.time_sentence(),
                only.space_sentence()
            ));
            contribution.overview = Some(only.table_of_cases());
        }
        several => contribution.answer = Some(comparison(several, failed)),
    }
    contribution.subjects = Some(table_of_functions(functions, failed));
    contribution.verdict_columns = vec![
        verdict_column("time", functions, |function| &function.time),
        verdict_column("space", functions, |function| &function.space),
    ];
    if functions.len() <= MAX_DESCRIBED_FUNCTIONS {
        for function in functions {
            let subject = format!(
                "`{}` was called with `{}`.",
                function.target, function.arguments
            );
            let mut sentences = vec![subject, function.time_sentence()];
            sentences.extend(function.time_remarks());
            sentences.push(function.space_sentence());
            sentences.extend(function.space_remarks());
            contribution.findings.push(sentences.join(" "));
        }
    }
    contribution
}

impl FunctionFindings {
    /// The class of a finding on time, which is only a floor if the steps leave work out.
    pub fn time_class(&self, finding: &Finding) -> String {
        let class = class_text(finding, &self.sizes);
        if self.hidden_work.is_some() {
            format!("at least {class}")
        } else {
            class
        }
    }

    /// The class of a finding on space, which is only a ceiling if all that is allocated counts.
    pub fn space_class(&self, finding: &Finding) -> String {
        let class = class_text(finding, &self.sizes);
        let is_ceiling = self.space.metric == metrics::allocated()
            && !["1", "unknown"].contains(&class.as_str());
        if is_ceiling {
            format!("at most {class}")
        } else {
            class
        }
    }

    /// The class of one line, in the names of the sizes.
    pub fn class_of(&self, hotspot: &Hotspot) -> String {
        let worst = self.time.worst();
        match &self.sizes[..] {
            [only] => typeset(&in_terms_of(&hotspot.class, only)),
            _ if worst.steepest().1.best.as_ref() == Some(&hotspot.class) => {
                class_text(worst, &self.sizes)
            }
            _ if hotspot.class == "1" => hotspot.class.clone(),
            _ => "less".to_owned(),
        }
    }

    pub fn table_of_cases(&self) -> Tabular {
        let mut table = Tabular {
            headings: ["input", "time", "space"].map(str::to_owned).to_vec(),
            ..Tabular::default()
        };
        for (index, case) in self.cases.iter().enumerate() {
            let texts = [
                case.clone(),
                self.time_class(&self.time.cases[index]),
                self.space_class(&self.space.cases[index]),
            ];
            table.rows.push(texts.map(Field::text).to_vec());
        }
        table
    }

    /// The cases that share the worst class of `resource`, unless all do.
    pub fn worst_inputs(&self, resource: &ResourceFindings) -> Option<Vec<String>> {
        let class = |finding| class_text(finding, &self.sizes);
        let cases = self.cases.iter().zip(&resource.cases);
        let worst = cases.filter(|(_, finding)| class(finding) == class(resource.worst()));
        let names: Vec<String> = worst.map(|(name, _)| name.clone()).collect();
        (names.len() < self.cases.len() || names.len() == 1).then_some(names)
    }

    /// A sentence such as "Time: n² on sorted input, about 0.5·n² steps."
    pub fn time_sentence(&self) -> String {
        let class = self.time_class(self.time.worst());
        format!("Time: {class}{}.", self.input_and_formula(&self.time))
    }

    pub fn space_sentence(&self) -> String {
        let class = self.space_class(self.space.worst());
        format!("Space: {class}{}.", self.input_and_formula(&self.space))
    }

    fn input_and_formula(&self, resource: &ResourceFindings) -> String {
        let case = self.cases[resource.worst].as_str();
        let mut text = match case {
            SETUP_CASE | PLAIN_CASE => String::new(),
            _ if self.cases.len() > 1 && self.worst_inputs(resource).is_none() => {
                " on every input tried".to_owned()
            }
            PRIME_CASE => " on primes".to_owned(),
            _ => format!(" on {case} input"),
        };
        let is_floor = self.hidden_work.is_some() && resource.metric == self.time.metric;
        if !is_floor && let Some(formula) = formula(resource.worst(), &self.sizes) {
            text += &format!(
                ", about {} {}",
                typeset(&formula),
                unit_noun(&resource.metric)
            );
        }
        text
    }

    /// The prediction for a larger size, and whatever the measure of time leaves out.
    pub fn time_remarks(&self) -> Vec<String> {
        if let Some(hidden) = &self.hidden_work {
            return vec![format!("But {hidden}")];
        }
        let mut remarks: Vec<String> = self.prediction().into_iter().collect();
        if self.has_big_integers {
            remarks.push("The function's integers grow larger than a machine word. Arithmetic on them counts as one step, as in a textbook, so the real time grows faster.".to_owned());
        }
        remarks
    }

    pub fn space_remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some((n, depth)) = self.deepest_call
            && depth >= MIN_MENTIONED_DEPTH
        {
            let place = self.size_text(self.space.worst(), n);
            remarks.push(format!(
                "That includes a recursion {} calls deep at {place}.",
                grouped(depth as u64)
            ));
        }
        remarks
    }

    /// The time of the largest call, and the time that the fitted curve gives for a much larger one.
    fn prediction(&self) -> Option<String> {
        let (largest, seconds) = self.largest_call?;
        let worst = self.time.worst();
        let (_, growth) = worst.steepest();
        let larger = match growth.best.as_deref()? {
            "1" => return None,
            "exponential" => 2.0 * largest,
            _ => 10f64.powf((MIN_PREDICTED_FACTOR * largest).log10().ceil()),
        };
        let predicted = seconds * growth.fitted(larger)? / growth.fitted(largest)?;
        let mode = if self.time.metric == metrics::steps() {
            "A"
        } else {
            "With the JIT compiler off, a"
        };
        let mut sentence = format!(
            "{mode} call takes {} at {}",
            rough_duration(seconds),
            self.size_text(worst, largest)
        );
        if predicted.is_finite() && growth.formula().is_some() && !self.has_big_integers {
            sentence += &format!(
                ", and would take about {} at {}",
                rough_duration(predicted),
                self.size_text(worst, larger)
            );
        }
        Some(sentence + ".")
    }

    /// A place on the steepest line of `finding`, such as "n = 1,024" or "v = 64, e = 1,024".
    fn size_text(&self, finding: &Finding, n: f64) -> String {
        let values = finding.steepest().0.sizes_at(n);
        let whole: Vec<u64> = values.iter().map(|value| value.round() as u64).collect();
        sizes_text(&self.sizes, &whole)
    }
}

/// The class of a finding in the names of its sizes, or the range of its plausible classes.
fn class_text(finding: &Finding, sizes: &[String]) -> String {
    if let Some(joint) = finding.joint_class(sizes) {
        return typeset(&joint.name);
    }
    let (line, growth) = finding.steepest();
    let class = match (&growth.plausible[..], growth.best_curve()) {
        // A curve such as n log² n may fit better than any class.
        ([] | [_], Some(curve)) if growth.has_one_curve() || growth.plausible.is_empty() => {
            curve.to_owned()
        }
        ([], _) => return "unknown".to_owned(),
        ([lowest, _, .., highest], _) => format!("{lowest} to {highest}"),
        (classes, _) => classes.join(" or "),
    };
    match sizes {
        [only] => typeset(&in_terms_of(&class, only)),
        _ => {
            // The label gives each size in terms of n, which is the size on the line's axis.
            let axis = &sizes[line.axis];
            let parts = line
                .label
                .split(", ")
                .filter_map(|part| part.split_once(" = "));
            let mut others = parts
                .filter(|(name, _)| name != axis)
                .map(|(name, value)| format!("{name} = {}", in_terms_of(value, axis)));
            typeset(&format!(
                "{} where {}",
                in_terms_of(&class, axis),
                others.join(", ")
            ))
        }
    }
}

/// The fitted formula in the names of the sizes, if one class fits.
fn formula(finding: &Finding, sizes: &[String]) -> Option<String> {
    let formula = finding.formula(sizes)?;
    match sizes {
        [only] => Some(in_terms_of(&formula, only)),
        _ => Some(formula),
    }
}

/// A class or a formula in n, with `size` in place of n.
fn in_terms_of(text: &str, size: &str) -> String {
    static LONE_N: LazyLock<Regex> = LazyLock::new(|| pattern(r"(^|[^a-z])n\b"));
    LONE_N
        .replace_all(text, |found: &Captures| format!("{}{size}", &found[1]))
        .into_owned()
}

fn unit_noun(metric: &Metric) -> &str {
    match metric.unit.as_str() {
        "s" => "seconds",
        "" => &metric.name,
        unit => unit,
    }
}

/// A table with the worst case of each function, followed by a row for each of the `failed` ones.
fn table_of_functions(functions: &[FunctionFindings], failed: &[String]) -> Tabular {
    let headings = ["function", "arguments", "time", "worst input", "space"];
    let mut table = Tabular {
        headings: headings.map(str::to_owned).to_vec(),
        ..Tabular::default()
    };
    for function in functions {
        let texts = [
            function.target.clone(),
            function.arguments.clone(),
            function.time_class(function.time.worst()),
            function
                .worst_inputs(&function.time)
                .map_or("any".to_owned(), |names| names.join(", ")),
            function.space_class(function.space.worst()),
        ];
        table.rows.push(texts.map(Field::text).to_vec());
    }
    for target in failed {
        let texts = [target, "", "failed", "", "failed"];
        table.rows.push(texts.map(Field::text).to_vec());
    }
    table
}

fn verdict_column(
    subject: &'static str,
    functions: &[FunctionFindings],
    resource: fn(&FunctionFindings) -> &ResourceFindings,
) -> VerdictColumn {
    let series = |function: &FunctionFindings| JudgedSeries {
        metric: resource(function).metric.name.clone(),
        cells: function.cells.clone(),
    };
    let rows = functions.iter().map(series).collect();
    VerdictColumn { subject, rows }
}

/// A sentence that says how many of the functions have each class of time.
fn comparison(functions: &[FunctionFindings], failed: &[String]) -> String {
    let class = |function: &FunctionFindings| function.time_class(function.time.worst());
    let mut parts = Vec::new();
    for same_class in group_by(functions, |function| class(function)) {
        let names = match same_class[..] {
            [only] => format!("`{}`", only.target),
            _ => counted(same_class.len() as u64, "function"),
        };
        parts.push(format!("{} for {names}", class(same_class[0])));
    }
    let mut text = format!("The worst-case time is {}.", listed(&parts));
    if !failed.is_empty() {
        let count = counted(failed.len() as u64, "function");
        text += &format!(" {count} could not be measured.");
    }
    text
}

/// Charts of time and of space: each case of a lone function, or the worst case of several.
fn growth_charts(functions: &[FunctionFindings]) -> Vec<GrowthComparison> {
    let resources: [fn(&FunctionFindings) -> &ResourceFindings; 2] =
        [|function| &function.time, |function| &function.space];
    let mut charts = Vec::new();
    for resource in resources {
        for group in group_by(functions, |function| {
            (&resource(function).metric.name, &function.sizes)
        }) {
            let mut series = Vec::new();
            for function in &group {
                let findings = resource(function);
                for (index, case) in function.cases.iter().enumerate() {
                    let mut finding = findings.cases[index].clone();
                    // A verdict must pass the caveats first, and the claim's own chart shows it.
                    finding.verdict = None;
                    if functions.len() == 1
                        && (function.sizes.len() == 1 || index == findings.worst)
                    {
                        series.push((case.clone(), finding));
                    } else if functions.len() > 1 && index == findings.worst {
                        series.push((function.target.clone(), finding));
                    }
                }
            }
            if series.len() > MAX_NAMED_SERIES {
                name_by_class(&mut series);
            }
            charts.push(GrowthComparison {
                metric: resource(group[0]).metric.clone(),
                sizes: group[0].sizes.clone(),
                series,
                cells: group
                    .iter()
                    .flat_map(|function| function.cells.clone())
                    .collect(),
            });
        }
    }
    charts
}

/// Renames each series after the number of functions that have its class, so that they share a colour.
fn name_by_class(series: &mut [(String, Finding)]) {
    let class = |finding: &Finding| finding.steepest().1.best.clone();
    let counts = series.iter().counts_by(|(_, finding)| class(finding));
    for (name, finding) in series {
        *name = counted(counts[&class(finding)] as u64, "function");
    }
}

fn listing(function: &FunctionFindings) -> Option<Listing> {
    let hotspots = &function.hotspots;
    if hotspots.in_order.is_empty() {
        return None;
    }
    let row = |hotspot: &Hotspot| {
        let mut row = hotspot.listing_row();
        if !row.class.is_empty() {
            row.class = function.class_of(hotspot);
        }
        row
    };
    Some(Listing {
        caption: format!(
            "The steps of `{}` in its worst case ({}), with each line's share at {}.",
            function.target,
            function.cases[function.time.worst],
            function.size_text(function.time.worst(), hotspots.largest_size)
        ),
        rows: hotspots.in_order.iter().map(row).collect(),
    })
}
