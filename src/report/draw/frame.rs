//! One panel: fitting its axes into the room that it has, and having plotters draw them.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::canvas::{Area, Drawn, FAINT, GRID, Point, fine, fine_point, stroke};
use super::figure::{Axis, Mark, Panel, Ramp};
use super::marks::Plot;
use super::pens::Inks;
use super::ruler::Ruler;
use super::text::{HEADING, LABEL, Paragraph};

const TICK: f64 = 3.0;
/// plotters keeps a label two ticks from its axis.
const TO_A_LABEL: f64 = 2.0 * TICK;
/// Around a plot, for the half of a label or a marker that hangs over.
const OVERHANG: f64 = 7.0;
const MIN_PLOT: Point = (45.0, 50.0);
/// The most of a panel's width that names down its side may take.
const SHARE_FOR_NAMES: f64 = 0.48;
/// From one label to the next, where there is a choice: across, and down.
const TICK_SPACING: Point = (36.0, 22.0);

/// What a panel is fitted to.
#[derive(Clone, Copy)]
pub struct Room<'a> {
    pub width: f64,
    /// `None` for as high as suits it.
    pub height: Option<f64>,
    /// That of the longest heading in the figure, so that all plots line up.
    pub heading_height: f64,
    /// The numbers that must be in view.
    pub positions: &'a [f64],
    pub values: &'a [f64],
}

/// A panel with its axes fitted and its size settled.
pub struct Frame<'a> {
    panel: &'a Panel,
    is_sideways: bool,
    side: Ruler,
    side_title: Paragraph,
    /// The labels of a list down the side, which may take several lines each.
    names: Vec<Paragraph>,
    foot: Ruler,
    foot_title: Paragraph,
    /// The plot's top left corner in the panel, and its size.
    corner: Point,
    pub plot: Point,
    pub size: Point,
    /// Every label has its room.
    pub is_legible: bool,
}

pub fn heading(panel: &Panel, width: f64) -> Paragraph {
    HEADING.paragraph(&panel.title, width - OVERHANG)
}

impl<'a> Frame<'a> {
    /// A list of names runs down the side, unless it should stand along the foot and fits there.
    pub fn new(panel: &'a Panel, room: Room) -> Self {
        let is_a_list = !panel.position.names.is_empty() && panel.value.names.is_empty();
        let has_every_name =
            |frame: &Self| frame.foot.labels().count() == panel.position.names.len();
        let upright = (!is_a_list || panel.prefers_upright).then(|| Self::fit(panel, room, false));
        upright
            .filter(|frame| !is_a_list || has_every_name(frame))
            .unwrap_or_else(|| Self::fit(panel, room, true))
    }

    fn fit(panel: &'a Panel, room: Room, is_sideways: bool) -> Self {
        let mut axes = [
            (&panel.value, room.values),
            (&panel.position, room.positions),
        ];
        axes.rotate_left(usize::from(is_sideways));
        let [(side, side_data), (foot, foot_data)] = axes;
        let names = side.names.iter().filter(|_| is_sideways);
        let names =
            Vec::from_iter(names.map(|it| LABEL.paragraph(it, SHARE_FOR_NAMES * room.width)));
        let row = names
            .iter()
            .map(Paragraph::height)
            .fold(LABEL.line_height(), f64::max);
        let dots = panel
            .marks
            .iter()
            .filter(|mark| matches!(mark, Mark::Dot(..)))
            .count();
        let dots_in_a_row = dots.div_ceil(names.len().max(1)) as f64;

        // The unit in a title depends on the ticks, so room is kept for the longest.
        let longest_title = Ruler::new(foot, foot_data, 2).title;
        let title_height = LABEL
            .paragraph(&longest_title, room.width - OVERHANG)
            .height();
        let top = room.heading_height + OVERHANG;
        let below = TO_A_LABEL + LABEL.line_height() + title_height + 4.0;
        let down = match room.height {
            Some(height) => height - top - below,
            None if is_sideways => {
                (names.len() as f64 * (row + 10.0).max(10.0 * dots_in_a_row + 12.0)).max(70.0)
            }
            None => (0.52 * room.width).clamp(130.0, 300.0),
        };
        let is_legible = down
            >= MIN_PLOT
                .1
                .max(names.len() as f64 * row.max(5.0 * dots_in_a_row));
        let down = down.max(1.0);

        let side = side_ruler(panel, side, side_data, down, is_sideways);
        let side_title = LABEL.paragraph(&side.title, OVERHANG + down + below - title_height);
        let widths = side.labels().map(|(_, label)| LABEL.width(label));
        let widest = widths
            .chain(names.iter().map(Paragraph::width))
            .fold(0.0, f64::max);
        let left = side_title.height() + 3.0 + widest + TO_A_LABEL;
        let (foot, across) = foot_ruler(foot, foot_data, left, room.width);
        Self {
            panel,
            is_sideways,
            side,
            side_title,
            names,
            foot_title: LABEL.paragraph(&foot.title, room.width - OVERHANG),
            foot,
            corner: (left, top),
            plot: (across.max(1.0), down),
            size: (room.width, top + down + below),
            is_legible: is_legible && across >= MIN_PLOT.0,
        }
    }

    pub fn draw(&self, sheet: &Area, at: Point, ramp: Option<&Ramp>, inks: Inks) {
        let Self {
            side,
            foot,
            is_sideways,
            corner: (left, top),
            plot: (across, down),
            ..
        } = self;
        let area = sheet.clone().shrink(fine_point(at), fine_point(self.size));
        let mut chart = ChartBuilder::on(&area)
            .margin_top(fine(*top))
            .margin_right(fine(self.size.0 - left - across))
            .y_label_area_size(fine(*left))
            .x_label_area_size(fine(self.size.1 - top - down))
            .build_cartesian_2d(foot.clone(), side.clone())
            .drawn();
        chart
            .configure_mesh()
            .bold_line_style(stroke(GRID, 0.8))
            .axis_style(stroke(FAINT, 0.8))
            .set_all_tick_mark_size(fine(TICK))
            .label_style(LABEL.style())
            .draw()
            .drawn();
        self.draw_words(&area);
        let (position, value) = if *is_sideways {
            (side, foot)
        } else {
            (foot, side)
        };
        let area = chart.plotting_area();
        let plot = Plot {
            area,
            position,
            value,
            is_sideways: *is_sideways,
            ramp,
            inks,
        };
        self.panel.marks.iter().for_each(|mark| plot.draw(mark));
    }

    /// Those that may need several lines.
    fn draw_words(&self, area: &Area) {
        let Self {
            corner: (left, top),
            plot: (across, down),
            ..
        } = *self;
        // Centred on the plot, unless that would push it out of the panel.
        let centred =
            |words: &Paragraph| (left + across / 2.0).min(self.size.0 - words.width() / 2.0 - 2.0);
        let heading = heading(self.panel, self.size.0);
        heading.draw(
            area,
            (centred(&heading), top - OVERHANG - heading.height()),
            HPos::Center,
        );
        let below_labels = top + down + TO_A_LABEL + LABEL.line_height();
        self.foot_title.draw(
            area,
            (centred(&self.foot_title), below_labels),
            HPos::Center,
        );
        let middle = (top + down / 2.0).max(top - OVERHANG + self.side_title.width() / 2.0);
        self.side_title.draw_upright(area, (0.0, middle));
        for (row, name) in self.names.iter().enumerate() {
            let middle = top + (row as f64 + 0.5) * down / self.names.len() as f64;
            name.draw(
                area,
                (left - TO_A_LABEL, middle - name.height() / 2.0),
                HPos::Right,
            );
        }
    }
}

fn side_ruler(panel: &Panel, axis: &Axis, data: &[f64], length: f64, is_a_list: bool) -> Ruler {
    if is_a_list {
        return Ruler::of_rows(axis);
    }
    let spacing = if axis.names.is_empty() {
        TICK_SPACING.1
    } else {
        LABEL.line_height() + 2.0
    };
    let mut ruler = Ruler::new(axis, data, ((length / spacing) as usize).max(3));
    if panel
        .marks
        .iter()
        .any(|mark| matches!(mark, Mark::Bars(..)))
    {
        ruler.start_at_zero();
    }
    ruler.thin(length, |_| LABEL.line_height());
    ruler
}

/// With the most ticks whose labels neither touch nor leave the panel, and with its length.
fn foot_ruler(axis: &Axis, data: &[f64], left: f64, width: f64) -> (Ruler, f64) {
    let fitted = |most: usize| {
        let mut ruler = Ruler::new(axis, data, most);
        let reach = |(share, label): (f64, &str)| (width - left - LABEL.width(label) / 2.0) / share;
        let length = ruler
            .labels()
            .map(reach)
            .fold(width - left - OVERHANG, f64::min);
        let is_whole = ruler.thin(length, |label| LABEL.width(label) + 7.0);
        let is_inside =
            |(share, label): (f64, &str)| left + share * length >= LABEL.width(label) / 2.0;
        (is_whole && ruler.labels().all(is_inside), (ruler, length))
    };
    let spacing = if axis.levels.is_empty() && axis.names.is_empty() {
        TICK_SPACING.0
    } else {
        20.0
    };
    let most = (((width - left) / spacing) as usize).max(4);
    (3..=most)
        .rev()
        .map(fitted)
        .find(|fit| fit.0)
        .unwrap_or_else(|| fitted(2))
        .1
}
