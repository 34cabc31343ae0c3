//! `plot`: one figure from stored runs.

use std::path::PathBuf;

use crate::pipeline::nodes::{Fault, Node, NodeContent, Place};
use crate::pipeline::plan::{charts, filter};
use crate::pipeline::registry::Registry;
use crate::pipeline::results::Joined;
use crate::report;
use crate::report::output_file::OutputFile;
use crate::support::console::outln;
use crate::support::error::{Exit, Result};

#[derive(clap::Args)]
pub struct PlotArgs {
    /// Run folders. Several share one figure, with `run` as one more parameter
    #[arg(required = true, value_name = "RUN_DIR")]
    folders: Vec<PathBuf>,
    /// The metric to show. Several with the same unit become the series
    #[arg(long, required = true, value_name = "NAME")]
    metric: Vec<String>,
    /// The file to write: .pdf, .svg or .png
    #[arg(long, value_name = "FILE")]
    to: PathBuf,
    /// Replace the file even if ludometer did not write it, or it has been edited
    #[arg(long)]
    force: bool,
    /// mean (the default), boxes or histogram
    #[arg(long)]
    form: Option<String>,
    /// The parameter along the x axis
    #[arg(long, value_name = "PARAM")]
    x: Option<String>,
    /// The parameter that gets a line or a colour for each value
    #[arg(long, value_name = "PARAM")]
    series: Option<String>,
    /// Keeps only some cells: agent=astar, or size=8,12
    #[arg(long = "where", value_name = "KEY=VALUE")]
    conditions: Vec<String>,
    /// A logarithmic axis of the parameter
    #[arg(long)]
    log_x: bool,
    /// A logarithmic axis of the values
    #[arg(long)]
    log_y: bool,
    /// The title, in place of the automatic one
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
    /// The height, in the same units [default: to suit the chart]
    #[arg(long, value_name = "LENGTH")]
    height: Option<String>,
    /// No colour: series differ by marker and dash
    #[arg(long, alias = "gray")]
    grey: bool,
    /// No title or footnote, for a figure that gets a caption
    #[arg(long)]
    bare: bool,
}

pub fn run(args: PlotArgs, registry: &Registry) -> Result<Exit> {
    let file = OutputFile::new(&args.to, args.force)?;
    let mut joined = Joined::read(&args.folders, |kind| registry.params_of(kind))?;
    let mut chart =
        charts::read(&args.as_table(), &joined.study, false, false).map_err(Fault::into_error)?;
    let only = filter::of_flags(&args.conditions, &joined.study)?;
    chart.only = joined.study.named(only);
    let run = joined
        .run_factor()
        .map(|run| joined.study.factors[run].name.clone());
    if chart.x != run && chart.series != run {
        joined.imply_run();
    }
    report::plot(&joined, &chart, &file, registry)?;
    outln!("wrote {}", args.to.display());
    Ok(Exit::Done)
}

impl PlotArgs {
    /// The flags as a `[[charts]]` table of a config, so that one reader checks both.
    fn as_table(&self) -> Node {
        let place = |key: &str| Place::Flag(format!("--{}", key.replace('_', "-")));
        let mut table = Node::empty_table(&Place::Code);
        let metrics = self
            .metric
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
