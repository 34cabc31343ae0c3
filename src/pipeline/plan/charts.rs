//! Reading a `[[charts]]` table. The options of `plot` are put in the shape of one and read here
//! too.

use super::filter;
use super::requests::{factor, metric_name};
use crate::model::spec::{Chart, ChartStyle, Form, Study};
use crate::pipeline::nodes::{Checked, Node, pick};

const FORMS: [(&str, Form); 3] = [
    ("mean", Form::Means),
    ("boxes", Form::Boxes),
    ("histogram", Form::Histogram),
];
/// The units of length, each with its size in millimetres.
const UNITS: [(&str, f64); 4] = [("mm", 1.0), ("cm", 10.0), ("in", 25.4), ("pt", 25.4 / 72.0)];
/// The limits on a chart's size in millimetres. A smaller chart has no room for its labels.
const MIN_WIDTH: f64 = 40.0;
const MIN_HEIGHT: f64 = 25.0;
const MAX_SIDE: f64 = 1_000.0;

/// Reads one chart, and refuses keys that contradict each other.
pub fn read(table: &Node, study: &Study, is_program: bool, is_overridden: bool) -> Checked<Chart> {
    #[rustfmt::skip]
    let [metric, form, x, series, only, log_x, log_y, title, x_label, y_label, width, height, grey, bare] =
        table.fields("key of a chart", [
            "metric", "form", "x", "series", "where", "log_x", "log_y",
            "title", "x_label", "y_label", "width", "height", "grey", "bare",
        ])?;
    let metric = table.needs("metric", metric)?;
    let metrics = metric
        .one_or_many()
        .iter()
        .map(|node| metric_name(node, study, is_program));
    let name = |node: Option<&Node>| {
        node.map(|node| Ok(study.factors[factor(node, study)?].name.clone()))
            .transpose()
    };
    let text = |node: Option<&Node>| Ok(node.map(Node::text).transpose()?.map(str::to_owned));
    let flag = |node: Option<&Node>| node.map_or(Ok(false), Node::flag);
    let only = filter::read(only, study, is_overridden)?;
    let chart = Chart {
        metrics: metrics.collect::<Checked<_>>()?,
        form: form.map_or(Ok(Form::Means), read_form)?,
        x: name(x)?,
        series: name(series)?,
        only: study.named(only),
        log_x: flag(log_x)?,
        log_y: flag(log_y)?,
        title: text(title)?,
        x_label: text(x_label)?,
        y_label: text(y_label)?,
        look: ChartStyle {
            width: width.map(|node| length(node, MIN_WIDTH)).transpose()?,
            height: height.map(|node| length(node, MIN_HEIGHT)).transpose()?,
            is_grey: flag(grey)?,
            is_bare: flag(bare)?,
        },
        ..Chart::default()
    };
    let declared: Vec<_> = study
        .metrics
        .iter()
        .filter(|metric| chart.metrics.contains(&metric.name))
        .collect();
    let shows_means = chart.form == Form::Means;
    let has_several_metrics = chart.metrics.len() > 1;
    if chart.metrics.is_empty() {
        refuse(Some(metric), "this list is empty; name a metric")?;
    }
    if chart.x == chart.series {
        refuse(series, "`series` must differ from `x`")?;
    }
    if has_several_metrics {
        refuse(
            series,
            "a chart of several metrics draws one series per metric; remove `series`, \
            or name one metric",
        )?;
    }
    if has_several_metrics && !shows_means {
        refuse(form, "box plots and histograms can show only one metric")?;
    }
    if declared.windows(2).any(|pair| pair[0].unit != pair[1].unit) {
        refuse(
            Some(metric),
            "metrics in different units cannot share an axis",
        )?;
    }
    if !shows_means && declared.iter().any(|metric| metric.is_rating()) {
        refuse(form, "a rating has no distribution; chart `score`")?;
    }
    if chart.form == Form::Histogram {
        refuse(
            x,
            "a histogram has the metric along its x axis; use `series` or `where`",
        )?;
    }
    if chart.log_x && !shows_means {
        refuse(
            log_x,
            "`log_x` applies only to charts of means; use `log_y` for a log scale of the metric",
        )?;
    }
    Ok(chart)
}

/// Fails with `reason` at a key's value, if the table gives that key.
fn refuse(value: Option<&Node>, reason: &str) -> Checked<()> {
    match value {
        Some(node) => Err(node.place.fault(reason)),
        None => Ok(()),
    }
}

fn read_form(node: &Node) -> Checked<Form> {
    let index = pick(node, "form", &FORMS.map(|(name, _)| name))?;
    let (_, form) = FORMS[index];
    Ok(form)
}

/// Reads a length of at least `min` millimetres, and returns it in millimetres.
fn length(node: &Node, min: f64) -> Checked<f64> {
    match parse_millimetres(node.text().unwrap_or_default()) {
        Some(length) if (min..=MAX_SIDE).contains(&length) => Ok(length),
        Some(_) => Err(node.expected(format!("a length from {min} mm to {MAX_SIDE} mm"))),
        None => Err(node.expected(r#"a length in mm, cm, in or pt, such as "85mm""#)),
    }
}

/// Parses a number with a unit, such as "85mm" or "8,5 cm".
fn parse_millimetres(text: &str) -> Option<f64> {
    let text = text.trim().to_lowercase();
    for (unit, millimetres) in UNITS {
        if let Some(number) = text.strip_suffix(unit) {
            let number: f64 = number.trim().replace(',', ".").parse().ok()?;
            return Some(millimetres * number);
        }
    }
    None
}
