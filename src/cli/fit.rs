//! `fit`: how the measurements in any file grow.

use std::path::PathBuf;

use rayon::prelude::*;
use serde::Serialize;

use crate::import::table::unit::Measure;
use crate::import::{self, BenchmarkTool, Group, ImportSelection};
use crate::model::spec::{Metric, Scale};
use crate::model::wording::{amount, fixed, listed, rounded};
use crate::report::output_file::OutputFile;
use crate::report::{GrowthChart, save_growth_chart};
use crate::stats::growth::{Claim, Finding, Growth, Line, Noise, Size, Stat, Verdict};
use crate::support::console::{note, outln, print_columns};
use crate::support::error::{Error, Exit, Result};
use crate::support::input::read_text;
use crate::support::threads;
use crate::support::warnings::warning;

/// A series with more sizes than this is summed up without its table.
const MAX_ROWS_SHOWN: usize = 24;

#[derive(clap::Args)]
pub struct Args {
    /// A table with a row for each measurement, or the export of a benchmarking tool
    file: PathBuf,
    /// The column of sizes, by its name or its number from 1; repeat it for several sizes
    #[arg(long, value_name = "COL")]
    x: Vec<String>,
    /// The column of measurements; repeat it to analyse several
    #[arg(long, value_name = "COL")]
    y: Vec<String>,
    /// Analyse the rows for each value of this column apart; it may be repeated
    #[arg(long, value_name = "COL")]
    by: Vec<String>,
    /// Keep only the rows with this value; it may be repeated
    #[arg(long = "where", value_name = "COL=VALUE", value_parser = condition)]
    conditions: Vec<(String, String)>,
    /// The tool that wrote the file, which then needs no --x or --y
    #[arg(long, value_name = "TOOL", ignore_case = true)]
    from: Option<BenchmarkTool>,
    /// What stands for the rows of one size
    #[arg(long, default_value = "mean", ignore_case = true)]
    stat: Stat,
    /// A claim to judge, such as "O(n^2)", "Theta(n log n)", "O(V + E)" or "exponential"
    #[arg(long)]
    claim: Option<String>,
    /// The measurements are times, which caches bend, so refuting a claim takes more evidence
    #[arg(long)]
    timing: bool,
    /// Draw the data, its fit and the claim, as .svg, .png or .pdf
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Replace the chart's file even if ludometer did not write it, or it has been edited
    #[arg(long)]
    force: bool,
    /// Exit with 3 unless the claim is supported for every group
    #[arg(long, requires = "claim")]
    check: bool,
    /// Print a JSON list with an object for each group
    #[arg(long)]
    json: bool,
}

fn condition(text: &str) -> Result<(String, String), &'static str> {
    let (column, value) = text
        .split_once('=')
        .ok_or("write it as COL=VALUE, such as sort=merge")?;
    Ok((column.trim().to_owned(), value.to_owned()))
}

/// One group with what was found of it.
struct Outcome {
    /// It has the column's name too, where there are several.
    name: Option<String>,
    metric: Metric,
    finding: Finding,
}

pub fn run(args: Args) -> Result<Exit> {
    let chart_file = args
        .chart
        .as_ref()
        .map(|it| OutputFile::new(it, args.force))
        .transpose()?;
    let Args {
        x,
        y,
        by,
        conditions,
        from,
        stat,
        ..
    } = args;
    let has_several = y.len() > 1;
    let selection = ImportSelection {
        x,
        y,
        by,
        conditions,
        tool: from,
        stat,
    };
    let data = import::read(&read_text(&args.file)?, &selection)
        .map_err(|error| error.at(args.file.display()))?;
    let claim = args
        .claim
        .map(|text| Claim::parse(&text, &data.sizes))
        .transpose()
        .map_err(Error::new)?;
    let sizes: Vec<Size> = data
        .sizes
        .iter()
        .map(|name| Size {
            name: name.clone(),
            limit: None,
        })
        .collect();
    let examine = |group: &Group| {
        let noise = if args.timing {
            Noise::Timing
        } else {
            group.noise
        };
        let parts: Vec<&str> = group
            .name
            .iter()
            .chain(has_several.then_some(&group.metric))
            .map(String::as_str)
            .collect();
        Outcome {
            name: (!parts.is_empty()).then(|| parts.join(", ")),
            metric: metric(group),
            finding: Finding::of(&group.measurements, noise, &sizes, claim.as_ref()),
        }
    };
    let outcomes: Vec<Outcome> =
        threads::install(None, || Ok(data.groups.par_iter().map(examine).collect()))?;
    warn_of_misreading(&data.groups, &outcomes, args.timing);
    if let Some(file) = &chart_file {
        let is_one_metric = outcomes
            .iter()
            .all(|outcome| outcome.metric == outcomes[0].metric);
        let metric = if is_one_metric {
            outcomes[0].metric.clone()
        } else {
            Metric::number("cost", "Cost", "")
        };
        let chart = GrowthChart {
            metric: &metric,
            sizes: &data.sizes,
            stat,
            claim: claim.as_ref(),
        };
        let groups = outcomes
            .iter()
            .map(|outcome| (outcome.name.clone().unwrap_or_default(), &outcome.finding));
        save_growth_chart(&chart, groups.collect(), file)?;
    }
    if args.json {
        print_json(&outcomes)?;
    } else {
        for (index, (outcome, group)) in outcomes.iter().zip(&data.groups).enumerate() {
            let name = group
                .name
                .as_ref()
                .map_or(String::new(), |name| format!(", for {name:?}"));
            let worst = stat.qualifier();
            outln!(
                "{}{worst}{} against {}{name}",
                if index > 0 { "\n" } else { "" },
                group.metric,
                listed(&data.sizes)
            );
            outcome.print(&data.sizes[0], claim.as_ref());
        }
    }
    let are_supported = outcomes
        .iter()
        .all(|outcome| outcome.finding.verdict == Some(Verdict::Supported));
    Ok(if args.check && !are_supported {
        Exit::ClaimNotSupported
    } else {
        Exit::Done
    })
}

fn metric(group: &Group) -> Metric {
    let (unit, scale) = match group.measure {
        Measure::Number => ("", Scale::Number),
        Measure::Seconds => ("s", Scale::Time),
        Measure::Bytes => ("bytes", Scale::Memory),
    };
    Metric::new(&group.metric, &group.metric, unit, scale)
}

/// Times taken for counts refute true claims, and rates taken for costs support false ones.
fn warn_of_misreading(groups: &[Group], outcomes: &[Outcome], is_timing: bool) {
    let both = || {
        groups
            .iter()
            .zip(outcomes.iter().map(|outcome| &outcome.finding))
    };
    let may_be_time = |(group, finding): &(&Group, &Finding)| {
        let is_refuted = finding.verdict == Some(Verdict::Refuted);
        group.noise == Noise::Count
            && (sounds_like_time(&group.metric) || (group.has_fractions && is_refuted))
    };
    if let Some((group, _)) = both().find(may_be_time).filter(|_| !is_timing) {
        warning!(
            "{:?} was judged as a count; if it holds times, add --timing",
            group.metric
        );
    }
    if let Some((group, _)) =
        both().find(|(_, finding)| finding.growth().exponent.is_some_and(|slope| slope < -0.3))
    {
        warning!(
            "{:?} falls as the size grows; if it is a rate, give the time of one operation instead",
            group.metric
        );
    }
}

fn sounds_like_time(column: &str) -> bool {
    let column = column.to_lowercase();
    let mut words = column.split(|c: char| !c.is_alphabetic());
    [
        "time", "seconds", "cpu", "elapsed", "duration", "(s)", "[s]",
    ]
    .iter()
    .any(|part| column.contains(part))
        || words.any(|word| ["ns", "us", "µs", "ms", "sec"].contains(&word))
}

impl Outcome {
    fn print(&self, size: &str, claim: Option<&Claim>) {
        let Finding {
            lines,
            verdict,
            note,
        } = &self.finding;
        for (line, growth) in lines {
            if !line.label.is_empty() {
                outln!("With {}:", line.label);
            }
            if line.series.points().len() <= MAX_ROWS_SHOWN {
                print_columns(&self.table(
                    line,
                    growth,
                    if line.label.is_empty() { size } else { "n" },
                    claim,
                ));
            }
            if let Some(best) = &growth.best {
                let slope = growth
                    .exponent
                    .map(|exponent| format!(" (log-log slope {})", fixed(exponent, 2)));
                outln!("Best class: {best}{}", slope.unwrap_or_default());
            }
        }
        match claim.zip(*verdict) {
            Some((claim, verdict)) => outln!("{claim} is {verdict}. {note}"),
            None => outln!("{note}"),
        }
    }

    /// The value at each size and, where a curve is claimed, the cost of each of its operations.
    fn table(
        &self,
        line: &Line,
        growth: &Growth,
        size: &str,
        claim: Option<&Claim>,
    ) -> Vec<Vec<String>> {
        let claim = claim.filter(|_| line.ln_claimed(1.0).is_some());
        let bend = line.bend(growth).filter(|_| claim.is_some());
        let mut header = vec![size.to_owned(), self.metric.name.clone()];
        header.extend(claim.map(|claim| format!("divided by {}", claim.curve())));
        let rows = line.series.points().iter().map(|point| {
            let mut row = vec![rounded(point.n, 6), amount(&self.metric, point.value)];
            let each = line
                .ln_claimed(point.n)
                .map(|ln| point.value / libm::exp(ln));
            row.extend(each.map(|each| {
                if each.is_finite() {
                    amount(&self.metric, each)
                } else {
                    String::new()
                }
            }));
            row.extend((bend == Some(point.n)).then(|| "<- rises from here".to_owned()));
            row
        });
        std::iter::once(header).chain(rows).collect()
    }
}

fn print_json(outcomes: &[Outcome]) -> Result<()> {
    #[derive(Serialize)]
    struct Object<'a> {
        group: Option<&'a str>,
        best: Option<&'a str>,
        plausible: &'a [String],
        exponent: Option<f64>,
        base: Option<f64>,
        verdict: Option<String>,
    }
    let mut objects = Vec::new();
    for Outcome { name, finding, .. } in outcomes {
        let growth = finding.growth();
        // The objects have no place for the reason, and an open question needs one.
        if finding.verdict.map_or(growth.best.is_none(), |verdict| {
            verdict == Verdict::Inconclusive
        }) {
            note!(
                "{}{}",
                name.as_ref()
                    .map_or(String::new(), |name| format!("{name:?}: ")),
                finding.note
            );
        }
        objects.push(Object {
            group: name.as_deref(),
            best: growth.best.as_deref(),
            plausible: &growth.plausible,
            exponent: growth.exponent,
            base: growth.base,
            verdict: finding.verdict.as_ref().map(Verdict::to_string),
        });
    }
    outln!("{}", serde_json::to_string_pretty(&objects)?);
    Ok(())
}
