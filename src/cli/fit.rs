//! `fit`: how the measurements in any file grow.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::fit_output::{self, GroupFit};
use crate::import::table::unit::Measure;
use crate::import::{self, BenchmarkTool, Group, ImportSelection, ImportedData};
use crate::model::spec::{Metric, Scale};
use crate::report::output_file::OutputFile;
use crate::report::{GrowthChart, save_growth_chart};
use crate::stats::growth::{Claim, Finding, Noise, Size, Stat, Verdict};
use crate::support::error::{Error, Exit, Result};
use crate::support::input::{read_bytes, read_stream};
use crate::support::threads;
use crate::support::warnings::warning;

/// A log-log slope below this is a clear fall, and not noise around a constant.
const MAX_FALLING_SLOPE: f64 = -0.3;

#[derive(clap::Args)]
pub struct FitArgs {
    /// A CSV file, a spreadsheet (.xlsx, .ods) or a benchmarking tool's output; - reads standard
    /// input
    file: PathBuf,
    /// The column of input sizes, by name or by number (from 1); repeat the flag for several size
    /// variables
    #[arg(long, value_name = "COL")]
    x: Vec<String>,
    /// The column of measurements; repeat the flag to analyse several columns
    #[arg(long, value_name = "COL")]
    y: Vec<String>,
    /// Group the rows by this column, and analyse each group separately; can be repeated
    #[arg(long, value_name = "COL")]
    by: Vec<String>,
    /// Keep only the rows with this value; can be repeated
    #[arg(long = "where", value_name = "COL=VALUE", value_parser = parse_condition)]
    conditions: Vec<(String, String)>,
    /// The benchmarking tool that wrote the file; --x and --y are then optional
    #[arg(long, value_name = "TOOL", ignore_case = true)]
    from: Option<BenchmarkTool>,
    /// How to combine repeated measurements of one size
    #[arg(long, default_value = "mean", ignore_case = true)]
    stat: Stat,
    /// A complexity claim to judge, such as "O(n^2)", "Theta(n log n)", "O(V + E)" or "exponential"
    #[arg(long)]
    claim: Option<String>,
    /// Predict the value at this size, such as 1000000 or 1e6, and give a likely range
    #[arg(long, value_name = "N", value_parser = parse_size)]
    at: Option<f64>,
    /// Treat the measurements as times. Caches distort timings, so refuting a claim needs more
    /// evidence
    #[arg(long)]
    timing: bool,
    /// Draw the data, the fitted curve and the claim in this file (.svg, .png or .pdf)
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Replace the chart's file even if ludometer did not write it, or it has been edited
    #[arg(long)]
    force: bool,
    /// Exit with status 3 unless the claim is supported for every group
    #[arg(long, requires = "claim")]
    check: bool,
    /// Print a JSON list with an object for each group
    #[arg(long)]
    json: bool,
}

fn parse_condition(text: &str) -> Result<(String, String), &'static str> {
    let (column, value) = text
        .split_once('=')
        .ok_or("write it as COL=VALUE, such as sort=merge")?;
    Ok((column.trim().to_owned(), value.to_owned()))
}

fn parse_size(text: &str) -> Result<f64, &'static str> {
    import::table::parse_size(text).ok_or("write a number above 0, such as 50000, 1e6 or 2^20")
}

pub fn run(args: FitArgs) -> Result<Exit> {
    let chart_file = match &args.chart {
        Some(path) => Some(OutputFile::new(path, args.force)?),
        None => None,
    };
    let data = read_measurements(&args)?;
    if args.at.is_some() && data.sizes.len() > 1 {
        let reason = "a prediction needs one column of sizes; give one --x, and choose a value \
            for each other size with --where";
        return Err(Error::new(reason).at("--at"));
    }
    let claim = match &args.claim {
        Some(text) => Some(Claim::parse(text, &data.sizes).map_err(Error::new)?),
        None => None,
    };
    let claim = claim.as_ref();
    let has_several_metrics = !data.groups.iter().map(|group| &group.metric).all_equal();
    let fit_one = |group| fit_group(group, &data.sizes, has_several_metrics, claim, &args);
    let fits: Vec<GroupFit> =
        threads::install(None, || Ok(data.groups.par_iter().map(fit_one).collect()))?;

    if !args.timing {
        warn_of_times_judged_as_counts(&fits);
    }
    warn_of_rates(&fits);
    if let Some(file) = &chart_file {
        save_chart(&fits, &data.sizes, args.stat, claim, file)?;
    }
    if args.json {
        fit_output::print_json(&fits, &data.sizes, args.at)?;
    } else {
        fit_output::print_text(&fits, &data.sizes, args.stat, claim, args.at);
    }
    let are_all_supported = fits
        .iter()
        .all(|fit| fit.finding.verdict == Some(Verdict::Supported));
    if args.check && !are_all_supported {
        return Ok(Exit::ClaimNotSupported);
    }
    Ok(Exit::Done)
}

fn read_measurements(args: &FitArgs) -> Result<ImportedData> {
    let mut name = args.file.display().to_string();
    let bytes = if args.file == Path::new("-") {
        name = "standard input".to_owned();
        read_stream(io::stdin(), &name)?
    } else {
        read_bytes(&args.file)?
    };
    import::read(&bytes, &args.selection()).map_err(|error| error.at(name))
}

impl FitArgs {
    /// The columns and rows that the flags select.
    fn selection(&self) -> ImportSelection {
        ImportSelection {
            x: self.x.clone(),
            y: self.y.clone(),
            by: self.by.clone(),
            conditions: self.conditions.clone(),
            tool: self.from,
            stat: self.stat,
        }
    }
}

fn fit_group<'a>(
    group: &'a Group,
    size_names: &[String],
    has_several_metrics: bool,
    claim: Option<&Claim>,
    args: &FitArgs,
) -> GroupFit<'a> {
    let sizes: Vec<Size> = size_names.iter().map(|name| Size::named(name)).collect();
    let noise = if args.timing {
        Noise::Timing
    } else {
        group.noise
    };
    let name = match (&group.name, has_several_metrics) {
        (Some(name), true) => Some(format!("{name}, {}", group.metric)),
        (None, true) => Some(group.metric.clone()),
        (name, false) => name.clone(),
    };
    GroupFit {
        group,
        name,
        metric: metric_of(group),
        finding: Finding::of(&group.measurements, noise, &sizes, claim),
    }
}

fn metric_of(group: &Group) -> Metric {
    let (unit, scale) = match group.measure {
        Measure::Number => ("", Scale::Number),
        Measure::Seconds => ("s", Scale::Time),
        Measure::Bytes => ("bytes", Scale::Memory),
    };
    Metric::new(&group.metric, &group.metric, unit, scale)
}

fn save_chart(
    fits: &[GroupFit],
    sizes: &[String],
    stat: Stat,
    claim: Option<&Claim>,
    file: &OutputFile,
) -> Result<()> {
    let metric = if fits.iter().all(|fit| fit.metric == fits[0].metric) {
        fits[0].metric.clone()
    } else {
        Metric::number("cost", "Cost", "")
    };
    let chart = GrowthChart {
        metric: &metric,
        sizes,
        stat,
        claim,
    };
    let groups = fits
        .iter()
        .map(|fit| (fit.name.clone().unwrap_or_default(), &fit.finding));
    save_growth_chart(&chart, groups.collect(), file)
}

/// Warns of a column that may hold times. Counts are judged more strictly, which can refute a true claim.
fn warn_of_times_judged_as_counts(fits: &[GroupFit]) {
    for GroupFit { group, finding, .. } in fits {
        let is_refuted = finding.verdict == Some(Verdict::Refuted);
        let may_be_time = sounds_like_time(&group.metric) || (group.has_fractions && is_refuted);
        if group.noise == Noise::Count && may_be_time {
            warning!(
                "{:?} was judged as a count; if it holds times, add --timing",
                group.metric
            );
            return;
        }
    }
}

/// Warns of a column that may hold rates. A rate that is taken for a cost can support a false claim.
fn warn_of_rates(fits: &[GroupFit]) {
    for GroupFit { group, finding, .. } in fits {
        if finding
            .growth()
            .exponent
            .is_some_and(|slope| slope < MAX_FALLING_SLOPE)
        {
            warning!(
                "{:?} falls as the size grows; if it is a rate, give the time of one operation instead",
                group.metric
            );
            return;
        }
    }
}

fn sounds_like_time(column: &str) -> bool {
    const PARTS: [&str; 7] = [
        "time", "seconds", "cpu", "elapsed", "duration", "(s)", "[s]",
    ];
    const WORDS: [&str; 5] = ["ns", "us", "µs", "ms", "sec"];
    let column = column.to_lowercase();
    let mut words = column.split(|letter: char| !letter.is_alphabetic());
    PARTS.iter().any(|part| column.contains(part)) || words.any(|word| WORDS.contains(&word))
}
