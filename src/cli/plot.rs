//! `plot`: one figure from stored runs.

use std::path::PathBuf;

use super::selection::{chosen_claim, select};
use crate::model::spec::{Chart, Study};
use crate::pipeline::analysis::Analysis;
use crate::pipeline::nodes::{Fault, Node, NodeContent, Place};
use crate::pipeline::plan::charts;
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Joined;
use crate::report;
use crate::report::output_file::OutputFile;
use crate::support::console::outln;
use crate::support::error::{Error, Exit, Result};

#[derive(clap::Args)]
pub struct PlotArgs {
    /// Run folders. Several runs are drawn in one figure, with `run` as an extra parameter
    #[arg(required = true, value_name = "RUN_DIR")]
    folders: Vec<PathBuf>,
    /// The metric to show. Repeat the flag to draw several metrics with the same unit, one series
    /// each
    #[arg(long, required_unless_present = "claim", value_name = "NAME")]
    metric: Vec<String>,
    /// Draw the chart of the run's claim. If the run has several claims, choose one by number or
    /// with --metric
    #[arg(long, value_name = "NUMBER", conflicts_with_all = ["form", "x", "series", "log_x", "log_y"])]
    claim: Option<Option<usize>>,
    /// The file to write: .pdf, .svg or .png
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// Replace the file even if ludometer did not write it, or it has been edited
    #[arg(long)]
    force: bool,
    /// The type of chart: mean (the default), boxes or histogram
    #[arg(long)]
    form: Option<String>,
    /// The parameter along the x axis
    #[arg(long, value_name = "PARAM")]
    x: Option<String>,
    /// Draw a separate line or colour for each value of this parameter
    #[arg(long, value_name = "PARAM")]
    series: Option<String>,
    /// Keep only the cells with these values, such as agent=astar or size=8,12; can be repeated
    #[arg(long = "where", value_name = "KEY=VALUE")]
    conditions: Vec<String>,
    /// Use a log scale for the parameter's axis
    #[arg(long)]
    log_x: bool,
    /// Use a log scale for the metric's axis
    #[arg(long)]
    log_y: bool,
    /// The title of the figure [default: an automatic title]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// The title of the x axis
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    x_label: Option<String>,
    /// The title of the y axis
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    y_label: Option<String>,
    /// The width, such as 85mm or 3.3in [default: 170mm]
    #[arg(long, value_name = "LENGTH")]
    width: Option<String>,
    /// The height, such as 60mm or 2.4in [default: chosen to fit the chart]
    #[arg(long, value_name = "LENGTH")]
    height: Option<String>,
    /// Draw without colour; series differ by marker and dash pattern
    #[arg(long, alias = "gray")]
    grey: bool,
    /// Omit the title and footnote, for a figure that will have its own caption
    #[arg(long)]
    bare: bool,
}

pub fn run(args: PlotArgs, registry: &Registry) -> Result<Exit> {
    let file = OutputFile::new(&args.to, args.force)?;
    let mut joined = Joined::read(&args.folders, |kind| registry.params_of(kind))?;
    match args.claim {
        Some(number) => plot_claim(&args, number, &joined, &file, registry)?,
        None => plot_metric(&args, &mut joined, &file, registry)?,
    }
    outln!("wrote {}", args.to.display());
    Ok(Exit::Done)
}

fn plot_metric(
    args: &PlotArgs,
    joined: &mut Joined,
    file: &OutputFile,
    registry: &Registry,
) -> Result<()> {
    let chart = args.chart(&args.metric, &joined.study)?;
    let run = joined
        .run_factor()
        .map(|run| joined.study.factors[run].name.clone());
    if chart.x != run && chart.series != run {
        joined.imply_run();
    }
    let selected = select(joined, &args.conditions)?;
    report::plot(joined, &selected, &chart, file, registry)
}

/// Draws the claim that has this `number`, or else the only one that the other flags allow.
fn plot_claim(
    args: &PlotArgs,
    number: Option<usize>,
    joined: &Joined,
    file: &OutputFile,
    registry: &Registry,
) -> Result<()> {
    let [run] = &joined.runs[..] else {
        return Err(Error::new(
            "--claim draws the claim of a single run; give only one run folder",
        )
        .at("--claim"));
    };
    let selected = select(joined, &args.conditions)?;
    let analysis = Analysis::new(run, registry.extension_of(&run.study))?;
    let verdicts = chosen_claim(&analysis, &selected, &args.metric, number)?;
    let chart = args.chart(&[verdicts[0].spec.metric.clone()], &joined.study)?;
    report::plot_claim(&run.whole(), &verdicts, &chart, file)
}

impl PlotArgs {
    /// The chart of these `metrics` that the flags describe.
    fn chart(&self, metrics: &[String], study: &Study) -> Result<Chart> {
        charts::read(&self.as_table(metrics), study, false, false).map_err(Fault::into_error)
    }

    /// The flags as a `[[charts]]` table of a config, so that one reader checks both.
    fn as_table(&self, metrics: &[String]) -> Node {
        let place = |key: &str| Place::Flag(format!("--{}", key.replace('_', "-")));
        let mut table = Node::empty_table(&Place::Code);
        let metrics = metrics
            .iter()
            .map(|name| Node::value(name.as_str(), &place("metric")));
        table.put(
            "metric",
            Node {
                place: place("metric"),
                item: NodeContent::List(metrics.collect()),
            },
        );
        let texts = [
            ("form", &self.form),
            ("x", &self.x),
            ("series", &self.series),
            ("title", &self.title),
            ("x_label", &self.x_label),
            ("y_label", &self.y_label),
            ("width", &self.width),
            ("height", &self.height),
        ];
        for (key, text) in texts {
            if let Some(text) = text {
                table.put(key, Node::value(text.as_str(), &place(key)));
            }
        }
        let flags = [
            ("log_x", self.log_x),
            ("log_y", self.log_y),
            ("grey", self.grey),
            ("bare", self.bare),
        ];
        for (key, flag) in flags {
            table.put(key, Node::value(flag, &place(key)));
        }
        table
    }
}
