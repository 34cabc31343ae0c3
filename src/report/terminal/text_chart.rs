//! Draws a curve or a distribution as a few lines of text.

use crossterm::style::Color;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

use crate::model::wording::{amount, rounded, shortened, to_figures};
use crate::report::chart::NamedChart;
use crate::report::draw::{Axis, Bar, Figure, Mark, Panel, Pen, Swatch};
use crate::support::console::{columns, paint};

/// The size of the plot of a curve, in characters.
const WIDTH: usize = 44;
const HEIGHT: usize = 8;
/// The significant figures of the labels at the ends of a wide range.
const END_FIGURES: usize = 3;
/// A range is wide if it is at least this share of its larger end.
const MIN_WIDE_RANGE: f64 = 0.1;
/// Fewer points than this are no curve.
const MIN_POINTS: usize = 4;
/// The most distributions that are drawn one above the other.
const MAX_DISTRIBUTIONS: usize = 6;
const MAX_LABEL_WIDTH: usize = 32;
/// The heights of a histogram's bars, from the lowest that is not empty.
const BLOCKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// The marker of each series, with its colour.
const MARKERS: [(char, Color); HEIGHT] = [
    ('●', Color::Blue),
    ('■', Color::Red),
    ('▲', Color::Green),
    ('◆', Color::Magenta),
    ('▼', Color::Yellow),
    ('○', Color::Cyan),
    ('□', Color::DarkYellow),
    ('△', Color::DarkGreen),
];
const JOINING_DOT: char = '·';

/// The lines of a text chart, if the `lead` chart shows a curve or a distribution. Another of the
/// `charts` of the same metric may be easier to draw as text.
pub fn lines(lead: &NamedChart, charts: &[&NamedChart]) -> Vec<String> {
    let metrics = lead.charted.metrics();
    let mut of_same_metric = charts.to_vec();
    of_same_metric.retain(|chart| chart.charted.metrics() == metrics);
    let mut figures = of_same_metric.iter().map(|chart| &chart.charted.figure);
    let mut marks = lead
        .charted
        .figure
        .panels
        .iter()
        .flat_map(|panel| &panel.marks);
    let drawn = if marks.any(|mark| matches!(mark, Mark::Box(..) | Mark::Bars(..))) {
        figures.find_map(distributions)
    } else {
        figures.find_map(curves)
    };
    let printable = |line: String| line.replace(char::is_control, " ");
    drawn.into_iter().flatten().map(printable).collect()
}

/// A line of a chart, with each series' marker in its colour.
pub fn painted(line: &str) -> String {
    let painted_letter = |letter: char| match MARKERS.iter().find(|(marker, _)| *marker == letter) {
        Some(&(marker, colour)) => paint(marker, colour),
        None => letter.to_string(),
    };
    line.chars().map(painted_letter).collect()
}

/// A row of blocks for each histogram of `figure`, over one shared axis.
fn distributions(figure: &Figure) -> Option<Vec<String>> {
    let first = figure.panels.first()?;
    let all_bars = bars(first)?;
    if figure.panels.len() > MAX_DISTRIBUTIONS || all_bars.len() < MIN_POINTS {
        return None;
    }
    let bars_per_block = all_bars.len().div_ceil(WIDTH);
    let mut rows = Vec::new();
    for panel in &figure.panels {
        let groups = bars(panel)?.chunks(bars_per_block);
        let heights: Vec<f64> = groups
            .map(|group| group.iter().map(|bar| bar.height).sum())
            .collect();
        rows.push(vec![
            shortened(&panel.title, MAX_LABEL_WIDTH),
            blocks(&heights),
        ]);
    }
    let (low, high) = (all_bars[0].from, all_bars[all_bars.len() - 1].to);
    let ends = if first.position.levels.is_empty() {
        rounded_ends([low, high])
    } else {
        // The edges of bars of whole numbers fall halfway between them.
        [low + 0.5, high - 0.5]
    };
    let ends = ends.map(|value| tick(&first.position, value));
    let width = all_bars.len().div_ceil(bars_per_block);
    rows.push(vec![
        String::new(),
        axis_line(ends, &first.position.title, width),
    ]);
    Some(columns(&rows))
}

fn bars(panel: &Panel) -> Option<&[Bar]> {
    panel.marks.iter().find_map(|mark| match mark {
        Mark::Bars(bars, _) => Some(&bars[..]),
        _ => None,
    })
}

/// A block for each height, scaled so that the tallest is full.
fn blocks(heights: &[f64]) -> String {
    let tallest = heights.iter().copied().fold(0.0, f64::max);
    let block = |&height: &f64| match (height / tallest * BLOCKS.len() as f64).ceil() as usize {
        0 => ' ',
        eighths => BLOCKS[eighths.min(BLOCKS.len()) - 1],
    };
    heights.iter().map(block).collect()
}

/// The labels of an axis's two `ends`, with its title between them if `width` has room, and otherwise after.
fn axis_line([low, high]: [String; 2], title: &str, width: usize) -> String {
    let room = width.saturating_sub(low.width() + high.width()).max(1);
    if title.width() + 2 <= room {
        format!("{low}{title:^room$}{high}")
    } else {
        format!("{low}{:room$}{high}  {title}", "")
    }
}

/// The ends of a range, without the figures that are too fine for a plot of a few characters.
fn rounded_ends([low, high]: [f64; 2]) -> [f64; 2] {
    if high - low < MIN_WIDE_RANGE * low.abs().max(high.abs()) {
        return [low, high];
    }
    [low, high].map(|end| to_figures(end, END_FIGURES))
}

fn tick(axis: &Axis, value: f64) -> String {
    match &axis.metric {
        Some(metric) => amount(metric, value),
        None => rounded(value, 4),
    }
}

/// The points of one curve, as pairs of a position and a value.
struct Series {
    pen: Pen,
    points: Vec<(f64, f64)>,
}

/// Maps the values along an axis to the rows or the columns of the plot.
struct TextScale {
    low: f64,
    high: f64,
    is_log: bool,
    steps: usize,
}

impl TextScale {
    /// Returns `None` if the `values` are all equal.
    fn covering(values: impl Iterator<Item = f64>, axis: &Axis, steps: usize) -> Option<Self> {
        let (low, high) = values.minmax_by(f64::total_cmp).into_option()?;
        (low < high).then_some(Self {
            low,
            high,
            is_log: axis.is_log && low > 0.0,
            steps,
        })
    }

    /// The place of `value`, from 0 to one less than the number of steps.
    fn place(&self, value: f64) -> f64 {
        let fraction = if self.is_log {
            libm::log(value / self.low) / libm::log(self.high / self.low)
        } else {
            (value - self.low) / (self.high - self.low)
        };
        fraction * (self.steps - 1) as f64
    }

    fn title(&self, axis: &Axis) -> String {
        let scale = if self.is_log { " (log scale)" } else { "" };
        format!("{}{scale}", axis.title)
    }
}

/// A plot of the first panel of `figure`, if that has curves along a numeric axis.
fn curves(figure: &Figure) -> Option<Vec<String>> {
    let panel = figure.panels.first()?;
    let all_series = series(panel);
    let longest = all_series.iter().map(|one| one.points.len()).max()?;
    if !panel.position.names.is_empty() || longest < MIN_POINTS || all_series.len() > MARKERS.len()
    {
        return None;
    }
    let points = || all_series.iter().flat_map(|one| &one.points);
    let x = TextScale::covering(points().map(|point| point.0), &panel.position, WIDTH)?;
    let y = TextScale::covering(points().map(|point| point.1), &panel.value, HEIGHT)?;
    let [bottom, top] = rounded_ends([y.low, y.high]).map(|value| tick(&panel.value, value));
    let margin = top.width().max(bottom.width());

    let mut heading = y.title(&panel.value);
    if figure.panels.len() > 1 && figure.shares_value_axis {
        heading += &format!(", with {}", panel.title);
    }
    let mut lines = vec![format!("  {heading}")];
    let legend = legend(figure, &all_series);
    for (row, letters) in plot(&all_series, &x, &y).iter().rev().enumerate() {
        let label = match row {
            0 => format!("{top:>margin$} ┤"),
            _ if row == HEIGHT - 1 => format!("{bottom:>margin$} ┤"),
            _ => format!("{:margin$} │", ""),
        };
        let entry = legend.get(row).map_or("", String::as_str);
        let line = format!("  {label}{}  {entry}", String::from_iter(letters));
        lines.push(line.trim_end().to_owned());
    }
    let ends = [x.low, x.high].map(|value| tick(&panel.position, value));
    let axis = axis_line(ends, &x.title(&panel.position), WIDTH);
    lines.push(format!("  {:margin$}  {axis}", ""));
    Some(lines)
}

/// The dots of a panel, by their pen and from left to right.
fn series(panel: &Panel) -> Vec<Series> {
    let mut all: Vec<Series> = Vec::new();
    for mark in &panel.marks {
        if let Mark::Dot(dot, pen) = *mark
            && let Some(value) = dot.estimate.value.filter(|value| value.is_finite())
        {
            let point = (dot.position, value);
            match all.iter_mut().find(|series| series.pen == pen) {
                Some(series) => series.points.push(point),
                None => all.push(Series {
                    pen,
                    points: vec![point],
                }),
            }
        }
    }
    for series in &mut all {
        series.points.sort_by(|a, b| a.0.total_cmp(&b.0));
    }
    all
}

/// The rows of the plot, from the bottom up. Markers are drawn over the dots that join them.
fn plot(all_series: &[Series], x: &TextScale, y: &TextScale) -> [[char; WIDTH]; HEIGHT] {
    let mut grid = [[' '; WIDTH]; HEIGHT];
    let place =
        |&(position, value): &(f64, f64)| (x.place(position).round() as usize, y.place(value));
    for series in all_series {
        for ((left, from), (right, to)) in series.points.iter().map(place).tuple_windows() {
            for (step, column) in (left..right).enumerate() {
                let row = from + (to - from) * step as f64 / (right - left) as f64;
                grid[row.round() as usize][column] = JOINING_DOT;
            }
        }
    }
    for (series, (marker, _)) in all_series.iter().zip(MARKERS) {
        for (column, row) in series.points.iter().map(place) {
            grid[row.round() as usize][column] = marker;
        }
    }
    grid
}

/// Each series' marker with its name. A lone series needs none.
fn legend(figure: &Figure, all_series: &[Series]) -> Vec<String> {
    let mut entries = Vec::new();
    for (series, (marker, _)) in all_series.iter().zip(MARKERS) {
        let mut named = figure.legend.iter();
        let entry =
            named.find(|entry| matches!(entry.swatch, Swatch::Series(pen) if pen == series.pen));
        if let Some(entry) = entry.filter(|_| all_series.len() > 1) {
            entries.push(format!(
                "{marker} {}",
                shortened(&entry.label, MAX_LABEL_WIDTH)
            ));
        }
    }
    entries
}
