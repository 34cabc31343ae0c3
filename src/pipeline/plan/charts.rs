//! A `[[charts]]` table, or the flags of `plot` in the shape of one.

use super::filter;
use super::requests::{factor, metric_name};
use crate::model::spec::{Chart, Form, Look, Study};
use crate::pipeline::nodes::{Checked, Node, pick};

const FORMS: [(&str, Form); 3] = [
    ("mean", Form::Means),
    ("boxes", Form::Boxes),
    ("histogram", Form::Histogram),
];
/// Each in millimetres.
const UNITS: [(&str, f64); 4] = [("mm", 1.0), ("cm", 10.0), ("in", 25.4), ("pt", 25.4 / 72.0)];
const MIN_WIDTH: f64 = 40.0;
const MIN_HEIGHT: f64 = 25.0;
const LONGEST_SIDE: f64 = 1_000.0;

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
        form: FORMS[form.map_or(Ok(0), |node| pick(node, "form", &FORMS.map(|form| form.0)))?].1,
        x: name(x)?,
        series: name(series)?,
        only: study.named(only),
        log_x: flag(log_x)?,
        log_y: flag(log_y)?,
        title: text(title)?,
        x_label: text(x_label)?,
        y_label: text(y_label)?,
        look: Look {
            width: width.map(|node| length(node, MIN_WIDTH)).transpose()?,
            height: height.map(|node| length(node, MIN_HEIGHT)).transpose()?,
            is_grey: flag(grey)?,
            is_bare: flag(bare)?,
        },
        ..Chart::default()
    };
    let declared = Vec::from_iter(
        study
            .metrics
            .iter()
            .filter(|it| chart.metrics.contains(&it.name)),
    );
    let (is_of_means, has_several) = (chart.form == Form::Means, chart.metrics.len() > 1);
    let is_histogram = chart.form == Form::Histogram;
    let clashes = [
        (
            Some(metric),
            chart.metrics.is_empty(),
            "this list is empty; name a metric",
        ),
        (
            series,
            chart.x == chart.series,
            "`series` must differ from `x`",
        ),
        (
            series,
            has_several,
            "several metrics are the series already",
        ),
        (
            form,
            has_several && !is_of_means,
            "this form shows one metric",
        ),
        (
            Some(metric),
            declared.windows(2).any(|two| two[0].unit != two[1].unit),
            "metrics in different units cannot share an axis",
        ),
        (
            form,
            !is_of_means && declared.iter().any(|metric| metric.is_derived()),
            "a rating has no distribution; chart `score`",
        ),
        (
            x,
            is_histogram,
            "a histogram has the metric along its x axis; use `series` or `where`",
        ),
        (
            log_x,
            chart.log_x && !is_of_means,
            "only means have a log x axis; `log_y` is that of the values",
        ),
    ];
    match clashes
        .into_iter()
        .find_map(|(node, clashes, why)| Some((node.filter(|_| clashes)?, why)))
    {
        Some((node, why)) => Err(node.place.fault(why)),
        None => Ok(chart),
    }
}

/// In millimetres.
fn length(node: &Node, least: f64) -> Checked<f64> {
    let text = node.text().unwrap_or_default().trim().to_lowercase();
    let in_unit = |(unit, size): (&str, f64)| {
        Some(
            size * text
                .strip_suffix(unit)?
                .trim()
                .replace(',', ".")
                .parse::<f64>()
                .ok()?,
        )
    };
    match UNITS.into_iter().find_map(in_unit) {
        Some(length) if (least..=LONGEST_SIDE).contains(&length) => Ok(length),
        Some(_) => Err(node.expected(format!("a length from {least} mm to {LONGEST_SIDE} mm"))),
        None => Err(node.expected(r#"a length in mm, cm, in or pt, such as "85mm""#)),
    }
}
