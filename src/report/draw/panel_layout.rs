//! Fits one panel's axes and labels into the space available, and draws the panel.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis_scale::AxisScale;
use super::canvas::{Area, ExpectDrawn, FAINT, GRID, Xy, backend_length, backend_point, stroke};
use super::figure::{Axis, ColourScale, Mark, Panel};
use super::marks::Plot;
use super::pens::ColourScheme;
use super::text::{HEADING, LABEL, Paragraph};

const TICK_LENGTH: f64 = 3.0;
/// plotters puts a label two tick lengths from its axis.
const LABEL_OFFSET: f64 = 2.0 * TICK_LENGTH;
/// The margin around a plot, for labels and markers that hang over its edge.
const OVERHANG: f64 = 7.0;
/// The space under the title of the x axis.
const BOTTOM_MARGIN: f64 = 4.0;
/// The space between the title of the y axis and its labels.
const Y_TITLE_GAP: f64 = 3.0;
/// The space between a centred title and the panel's right edge.
const RIGHT_MARGIN: f64 = 2.0;
const AXIS_LINE_WIDTH: f64 = 0.8;
/// A plot that is smaller than this in either direction is illegible.
const MIN_PLOT_WIDTH: f64 = 45.0;
const MIN_PLOT_HEIGHT: f64 = 50.0;
/// A row is illegible if its dots are closer together than this.
const MIN_DOT_SPACING: f64 = 5.0;
/// The largest fraction of a panel's width that the names of its rows may take.
const MAX_NAME_FRACTION: f64 = 0.48;
/// The preferred distances between the labels of a numeric axis.
const X_TICK_SPACING: f64 = 36.0;
const Y_TICK_SPACING: f64 = 22.0;
/// Swept values and names may be closer together on the x axis, so that more are labelled.
const LEVEL_TICK_SPACING: f64 = 20.0;
/// The smallest space between two labels on the x axis.
const MIN_X_LABEL_GAP: f64 = 7.0;

/// The space that a panel must fit, and the data that its axes must cover.
#[derive(Clone, Copy)]
pub struct PanelSpace<'a> {
    pub width: f64,
    /// The panel's height, or `None` to let its content decide.
    pub height: Option<f64>,
    /// The height of the tallest heading in the figure, so that all plots line up.
    pub heading_height: f64,
    pub positions: &'a [f64],
    pub values: &'a [f64],
}

/// A panel with its axes fitted and its size settled.
pub struct PanelLayout<'a> {
    panel: &'a Panel,
    /// Whether values run along the x axis, and named positions down the y axis.
    is_horizontal: bool,
    y_scale: AxisScale,
    y_title: Paragraph,
    /// The y labels of a horizontal panel, which may take several lines each.
    row_names: Vec<Paragraph>,
    x_scale: AxisScale,
    x_title: Paragraph,
    /// The top left corner of the plotting area, relative to the panel.
    plot_top_left: Xy,
    pub plot_size: Xy,
    pub size: Xy,
    /// Whether the plot is large enough to read, with room for every row.
    pub is_legible: bool,
}

/// An axis with the numbers that it must cover.
#[derive(Clone, Copy)]
struct AxisData<'a> {
    axis: &'a Axis,
    numbers: &'a [f64],
}

/// An x axis fitted to a panel's width.
struct FittedXAxis {
    scale: AxisScale,
    length: f64,
    /// Whether every label is inside the panel, and none was dropped for overlapping another.
    labels_fit: bool,
}

/// Wraps the panel's title for a panel of the given width.
pub fn heading(panel: &Panel, width: f64) -> Paragraph {
    HEADING.paragraph(&panel.title, width - OVERHANG)
}

impl<'a> PanelLayout<'a> {
    /// Lays a panel out. Named positions run down the y axis, unless the panel prefers them on the
    /// x axis and they all fit there.
    pub fn new(panel: &'a Panel, space: PanelSpace) -> Self {
        let has_rows = !panel.position.names.is_empty() && panel.value.names.is_empty();
        if !has_rows {
            return Self::fit(panel, space, false);
        }
        if panel.prefers_vertical {
            let vertical = Self::fit(panel, space, false);
            if vertical.x_scale.labels().count() == panel.position.names.len() {
                return vertical;
            }
        }
        Self::fit(panel, space, true)
    }

    fn fit(panel: &'a Panel, space: PanelSpace, is_horizontal: bool) -> Self {
        let position = AxisData {
            axis: &panel.position,
            numbers: space.positions,
        };
        let value = AxisData {
            axis: &panel.value,
            numbers: space.values,
        };
        let (x, y) = if is_horizontal {
            (value, position)
        } else {
            (position, value)
        };

        let mut row_names = Vec::new();
        if is_horizontal {
            for name in &y.axis.names {
                row_names.push(LABEL.paragraph(name, MAX_NAME_FRACTION * space.width));
            }
        }
        let rows = row_names.len() as f64;
        let name_height = row_names
            .iter()
            .map(Paragraph::height)
            .fold(LABEL.line_height(), f64::max);
        let dots = panel
            .marks
            .iter()
            .filter(|mark| matches!(mark, Mark::Dot(..)))
            .count();
        let dots_per_row = dots.div_ceil(row_names.len().max(1)) as f64;

        // The unit in a title depends on the ticks, so room is kept for the longest title.
        let longest_title = AxisScale::new(x.axis, x.numbers, 2).title;
        let x_title_height = LABEL
            .paragraph(&longest_title, space.width - OVERHANG)
            .height();
        let above = space.heading_height + OVERHANG;
        let below = LABEL_OFFSET + LABEL.line_height() + x_title_height + BOTTOM_MARGIN;
        let plot_height = match space.height {
            Some(height) => height - above - below,
            None if is_horizontal => preferred_height_of_rows(rows, name_height, dots_per_row),
            None => preferred_plot_height(space.width),
        };
        let min_row_height = name_height.max(MIN_DOT_SPACING * dots_per_row);
        let is_tall_enough = plot_height >= MIN_PLOT_HEIGHT.max(rows * min_row_height);
        let plot_height = plot_height.max(1.0);

        let y_scale = if is_horizontal {
            AxisScale::for_rows(y.axis)
        } else {
            fit_y_axis(panel, y, plot_height)
        };
        let y_title = LABEL.paragraph(
            &y_scale.title,
            OVERHANG + plot_height + below - x_title_height,
        );
        let y_label_width = y_scale
            .labels()
            .map(|(_, label)| LABEL.width(label))
            .chain(row_names.iter().map(Paragraph::width))
            .fold(0.0, f64::max);
        let left = y_title.height() + Y_TITLE_GAP + y_label_width + LABEL_OFFSET;
        let x_axis = FittedXAxis::densest(x, left, space.width);
        Self {
            panel,
            is_horizontal,
            y_scale,
            y_title,
            row_names,
            x_title: LABEL.paragraph(&x_axis.scale.title, space.width - OVERHANG),
            x_scale: x_axis.scale,
            plot_top_left: (left, above),
            plot_size: (x_axis.length.max(1.0), plot_height),
            size: (space.width, above + plot_height + below),
            is_legible: is_tall_enough && x_axis.length >= MIN_PLOT_WIDTH,
        }
    }

    /// Draws the panel with its top left corner at `top_left` in the figure.
    pub fn draw(
        &self,
        figure_area: &Area,
        top_left: Xy,
        colour_scale: Option<&ColourScale>,
        colours: ColourScheme,
    ) {
        let (left, top) = self.plot_top_left;
        let (plot_width, plot_height) = self.plot_size;
        let area = figure_area
            .clone()
            .shrink(backend_point(top_left), backend_point(self.size));
        let mut chart = ChartBuilder::on(&area)
            .margin_top(backend_length(top))
            .margin_right(backend_length(self.size.0 - left - plot_width))
            .y_label_area_size(backend_length(left))
            .x_label_area_size(backend_length(self.size.1 - top - plot_height))
            .build_cartesian_2d(self.x_scale.clone(), self.y_scale.clone())
            .expect_drawn();
        chart
            .configure_mesh()
            .bold_line_style(stroke(GRID, AXIS_LINE_WIDTH))
            .axis_style(stroke(FAINT, AXIS_LINE_WIDTH))
            .set_all_tick_mark_size(backend_length(TICK_LENGTH))
            .label_style(LABEL.style())
            .draw()
            .expect_drawn();
        self.draw_wrapped_text(&area);
        let (position, value) = if self.is_horizontal {
            (&self.y_scale, &self.x_scale)
        } else {
            (&self.x_scale, &self.y_scale)
        };
        let plot = Plot {
            area: chart.plotting_area(),
            position,
            value,
            is_horizontal: self.is_horizontal,
            colour_scale,
            colours,
        };
        for mark in &self.panel.marks {
            plot.draw(mark);
        }
    }

    /// Draws the heading, the axis titles and the row names, which plotters could not wrap.
    fn draw_wrapped_text(&self, area: &Area) {
        let (left, top) = self.plot_top_left;
        let plot_height = self.plot_size.1;
        let heading = heading(self.panel, self.size.0);
        self.draw_centred(area, &heading, top - OVERHANG - heading.height());
        let below_labels = top + plot_height + LABEL_OFFSET + LABEL.line_height();
        self.draw_centred(area, &self.x_title, below_labels);
        let middle = (top + plot_height / 2.0).max(top - OVERHANG + self.y_title.width() / 2.0);
        self.y_title.draw_rotated(area, (0.0, middle));
        for (row, name) in self.row_names.iter().enumerate() {
            let middle = top + (row as f64 + 0.5) * plot_height / self.row_names.len() as f64;
            let top_right = (left - LABEL_OFFSET, middle - name.height() / 2.0);
            name.draw(area, top_right, HPos::Right);
        }
    }

    /// Draws `text` centred on the plot, or further left if it would stick out of the panel.
    fn draw_centred(&self, area: &Area, text: &Paragraph, top: f64) {
        let plot_centre = self.plot_top_left.0 + self.plot_size.0 / 2.0;
        let centre = plot_centre.min(self.size.0 - text.width() / 2.0 - RIGHT_MARGIN);
        text.draw(area, (centre, top), HPos::Center);
    }
}

/// Returns a plot height of about half the panel's width, within limits that suit a page.
fn preferred_plot_height(panel_width: f64) -> f64 {
    (0.52 * panel_width).clamp(130.0, 300.0)
}

/// Returns a plot height that leaves some space around each row's name and dots.
fn preferred_height_of_rows(rows: f64, name_height: f64, dots_per_row: f64) -> f64 {
    const NAME_PADDING: f64 = 10.0;
    const DOT_SPACING: f64 = 10.0;
    const DOT_PADDING: f64 = 12.0;
    const MIN_HEIGHT: f64 = 70.0;
    let row_height = (name_height + NAME_PADDING).max(DOT_SPACING * dots_per_row + DOT_PADDING);
    (rows * row_height).max(MIN_HEIGHT)
}

/// Chooses the ticks of a vertical panel's y axis, which is `length` pixels long.
fn fit_y_axis(panel: &Panel, y: AxisData, length: f64) -> AxisScale {
    let spacing = if y.axis.names.is_empty() {
        Y_TICK_SPACING
    } else {
        LABEL.line_height() + 2.0
    };
    let max_labels = ((length / spacing) as usize).max(3);
    let mut scale = AxisScale::new(y.axis, y.numbers, max_labels);
    if panel
        .marks
        .iter()
        .any(|mark| matches!(mark, Mark::Bars(..)))
    {
        scale.start_at_zero();
    }
    scale.drop_overlapping_labels(length, |_| LABEL.line_height());
    scale
}

impl FittedXAxis {
    /// Returns the axis with the most labels that fit, for a plot that starts at `left`.
    fn densest(x: AxisData, left: f64, panel_width: f64) -> Self {
        let spacing = if x.axis.levels.is_empty() && x.axis.names.is_empty() {
            X_TICK_SPACING
        } else {
            LEVEL_TICK_SPACING
        };
        let max_labels = (((panel_width - left) / spacing) as usize).max(4);
        (3..=max_labels)
            .rev()
            .map(|labels| Self::new(x, left, panel_width, labels))
            .find(|axis| axis.labels_fit)
            .unwrap_or_else(|| Self::new(x, left, panel_width, 2))
    }

    fn new(x: AxisData, left: f64, panel_width: f64, max_labels: usize) -> Self {
        let mut scale = AxisScale::new(x.axis, x.numbers, max_labels);
        // The axis is shortened until no label passes the panel's right edge.
        let length = scale
            .labels()
            .map(|(fraction, label)| (panel_width - left - LABEL.width(label) / 2.0) / fraction)
            .fold(panel_width - left - OVERHANG, f64::min);
        let dropped =
            scale.drop_overlapping_labels(length, |label| LABEL.width(label) + MIN_X_LABEL_GAP);
        let clears_left_edge = scale
            .labels()
            .all(|(fraction, label)| left + fraction * length >= LABEL.width(label) / 2.0);
        Self {
            scale,
            length,
            labels_fit: dropped == 0 && clears_left_edge,
        }
    }
}
