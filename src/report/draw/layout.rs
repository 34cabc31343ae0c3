//! Laying a figure out: title, legend, a grid of panels with their axes, and the caption.

use plotters::style::text_anchor::HPos;

use super::axis::Ruler;
use super::canvas::{self, Canvas, FAINT, GRID, INK, Point, Type};
use super::figure::{Figure, Mark, Panel, Ramp};
use super::marks::{Plot, heat};

const TITLE: Type = Type { size: 15.0, colour: INK, is_bold: true };
const HEADING: Type = Type { size: 12.0, colour: INK, is_bold: true };
const LABEL: Type = Type { size: 12.0, colour: INK, is_bold: false };
const SMALL: Type = Type { size: 11.0, colour: FAINT, is_bold: false };
const MARGIN: f64 = 14.0;
const LINE: f64 = 19.0;
const CAPTION_LINE: f64 = 15.0;
/// Below a plot: tick labels and the axis's title.
const FOOT: f64 = 48.0;
/// Beside a plot, for the half of a tick label that hangs over.
const OVERHANG: f64 = 14.0;
/// A figure narrower than this stacks its panels.
const TWO_COLUMNS: f64 = 600.0;

/// The figure as SVG, `width` pixels wide and as high as it needs.
pub fn svg(figure: &Figure, width: f64) -> String {
    let room = width - 2.0 * MARGIN;
    let title = TITLE.wrap(&figure.title, room, 3);
    let caption = SMALL.wrap(&figure.caption, room, 8);
    let keys = place_keys(figure, room);
    let legend_top = MARGIN + title.len() as f64 * LINE + 4.0;
    let legend_lines =
        keys.last().map_or(0.0, |key| key.0.1 + 1.0) + f64::from(u8::from(figure.ramp.is_some()));
    let panels_top = legend_top + legend_lines * LINE + 6.0;

    let columns = if figure.panels.len() > 1 && width >= TWO_COLUMNS { 2 } else { 1 };
    let cell_width = room / f64::from(columns);
    let frames = frames(figure, cell_width);
    let rows: Vec<&[Frame]> = frames.chunks(columns as usize).collect();
    let row_height = |row: &[Frame]| row.iter().map(Frame::height).fold(0.0, f64::max);
    let caption_top = panels_top + rows.iter().map(|row| row_height(row)).sum::<f64>();
    let height = caption_top + caption.len() as f64 * CAPTION_LINE + MARGIN;

    canvas::document(width, height, |canvas| {
        for (index, line) in title.iter().enumerate() {
            canvas.text(line, (MARGIN, MARGIN + (index as f64 + 0.5) * LINE), HPos::Left, TITLE);
        }
        for (key, ((x, line), label)) in figure.legend.iter().zip(&keys) {
            let y = legend_top + (line + 0.5) * LINE;
            key.sample.draw(canvas, (MARGIN + x + 8.0, y));
            canvas.text(label, (MARGIN + x + 20.0, y), HPos::Left, LABEL);
        }
        if let Some(ramp) = &figure.ramp {
            draw_ramp(canvas, ramp, legend_top + (legend_lines - 0.5) * LINE);
        }
        let mut top = panels_top;
        for row in &rows {
            for (column, frame) in row.iter().enumerate() {
                frame.draw(
                    canvas,
                    (MARGIN + column as f64 * cell_width, top),
                    figure.ramp.as_ref(),
                );
            }
            top += row_height(row);
        }
        for (index, line) in caption.iter().enumerate() {
            canvas.text(
                line,
                (MARGIN, caption_top + (index as f64 + 0.5) * CAPTION_LINE),
                HPos::Left,
                SMALL,
            );
        }
    })
}

/// Each key's offset and line, and its label. The legend stands above the plots, covering nothing.
fn place_keys(figure: &Figure, room: f64) -> Vec<(Point, String)> {
    let (mut x, mut line) = (0.0, 0.0);
    let place = |key: &super::Key| {
        let label = LABEL.clip(&key.label, room - 20.0);
        let width = 20.0 + LABEL.width(&label);
        if x > 0.0 && x + width > room {
            (x, line) = (0.0, line + 1.0);
        }
        let start = x;
        x += width + 16.0;
        ((start, line), label)
    };
    figure.legend.iter().map(place).collect()
}

fn draw_ramp(canvas: &Canvas, ramp: &Ramp, y: f64) {
    const STEPS: u8 = 40;
    let [low, high] = [ramp.low, ramp.high].map(|end| ramp.label(end));
    let left = MARGIN + LABEL.width(&low) + 6.0;
    canvas.text(&low, (left - 6.0, y), HPos::Right, LABEL);
    let right = left + 3.0 * f64::from(STEPS);
    for step in (0..STEPS).map(f64::from) {
        canvas.rect(
            (left + 3.0 * step, y - 5.0),
            (right, y + 5.0),
            heat(step / f64::from(STEPS - 1)).into(),
        );
    }
    let scale = if ramp.axis.is_log { " (log scale)" } else { "" };
    canvas.text(&format!("{high}{scale}"), (right + 6.0, y), HPos::Left, LABEL);
}

/// A panel with its axes fitted and its size settled.
struct Frame<'a> {
    panel: &'a Panel,
    heading: Vec<String>,
    position: Ruler,
    value: Ruler,
    is_sideways: bool,
    /// Left of the plot: tick labels and the axis's title.
    gutter: f64,
    size: Point,
}

fn frames(figure: &Figure, width: f64) -> Vec<Frame<'_>> {
    let extent = |panels: &[Panel]| {
        let (positions, values): (Vec<_>, Vec<_>) =
            panels.iter().flat_map(|panel| &panel.marks).map(Mark::extent).unzip();
        (positions.concat(), values.concat())
    };
    let (positions, values) = extent(&figure.panels);
    let headings =
        figure.panels.iter().map(|panel| HEADING.wrap(&panel.title, width - 2.0 * OVERHANG, 2));
    let heading_lines = headings.clone().map(|lines| lines.len()).max().unwrap_or(0);
    let frame = |(panel, mut heading): (_, Vec<String>)| {
        heading.resize(heading_lines, String::new());
        let own = (!figure.shares_values).then(|| extent(std::slice::from_ref(panel)).1);
        Frame::new(panel, heading, &positions, own.as_ref().unwrap_or(&values), width)
    };
    figure.panels.iter().zip(headings).map(frame).collect()
}

impl<'a> Frame<'a> {
    fn new(
        panel: &'a Panel,
        heading: Vec<String>,
        positions: &[f64],
        values: &[f64],
        width: f64,
    ) -> Self {
        let rows = panel.position.names.len();
        let is_sideways = rows > 0 && panel.value.names.is_empty();
        let height = match is_sideways {
            true => {
                rows as f64
                    * (if rows > 8 { 14.0 } else { 28.0 }
                        + 10.0 * marks_in_a_row(panel, rows).max(1.0))
            }
            false => (0.55 * width).clamp(200.0, 330.0),
        };
        let widest =
            |ruler: &Ruler| ruler.ticks.iter().map(|tick| LABEL.width(&tick.1)).fold(0.0, f64::max);
        let ((side, side_data), (foot, foot_data)) = match is_sideways {
            true => ((&panel.position, positions), (&panel.value, values)),
            false => ((&panel.value, values), (&panel.position, positions)),
        };
        let side_room = if side.names.is_empty() { height / 28.0 } else { height / 16.0 };
        let mut side = Ruler::new(side, side_data, side_room as usize);
        if panel.marks.iter().any(|mark| matches!(mark, Mark::Bars(..))) {
            side.start_at_zero();
        }
        side.ticks.iter_mut().for_each(|tick| tick.1 = LABEL.clip(&tick.1, 0.42 * width));
        let gutter = widest(&side) + 10.0 + if side.title.is_empty() { 0.0 } else { LINE };
        let across = width - gutter - OVERHANG;
        // Fewer and fewer labels, until no two touch.
        let fitted = (2..=(across / 34.0) as usize)
            .rev()
            .map(|most| Ruler::new(foot, foot_data, most))
            .find(|ruler| {
                let labelled: Vec<_> =
                    ruler.ticks.iter().filter(|tick| !tick.1.is_empty()).collect();
                labelled.windows(2).all(|pair| {
                    let gap = (ruler.share(pair[1].0) - ruler.share(pair[0].0)) * across;
                    gap > (LABEL.width(&pair[0].1) + LABEL.width(&pair[1].1)) / 2.0 + 10.0
                })
            });
        let foot = fitted.unwrap_or_else(|| Ruler::new(foot, foot_data, 2));
        let (position, value) = if is_sideways { (side, foot) } else { (foot, side) };
        Self { panel, heading, position, value, is_sideways, gutter, size: (across, height) }
    }

    fn top(&self) -> f64 {
        self.heading.len() as f64 * CAPTION_LINE + 8.0
    }

    fn height(&self) -> f64 {
        self.top() + self.size.1 + FOOT + 4.0
    }

    fn draw(&self, canvas: &Canvas, (x, y): Point, ramp: Option<&Ramp>) {
        let Self { position, value, is_sideways, size, .. } = self;
        let (left, top) = (x + self.gutter, y + self.top());
        let (right, bottom) = (left + size.0, top + size.1);
        // Centred on the plot, unless that would push it out of the panel.
        let centred = |width: f64| left.midpoint(right).min(right + OVERHANG - width / 2.0);
        for (index, line) in self.heading.iter().enumerate() {
            let at = (centred(HEADING.width(line)), y + (index as f64 + 0.5) * CAPTION_LINE);
            canvas.text(line, at, HPos::Center, HEADING);
        }
        let (side, foot) = if *is_sideways { (position, value) } else { (value, position) };
        for (tick, label) in &side.ticks {
            let down = if *is_sideways { side.share(*tick) } else { 1.0 - side.share(*tick) };
            let y = top + down * size.1;
            canvas.line(&[(left, y), (right, y)], GRID, if *is_sideways { 0.5 } else { 1.0 });
            canvas.text(label, (left - 7.0, y), HPos::Right, LABEL);
        }
        for (tick, label) in &foot.ticks {
            let x = left + foot.share(*tick) * size.0;
            canvas.line(&[(x, top), (x, bottom)], GRID, 1.0);
            canvas.line(&[(x, bottom), (x, bottom + 4.0)], FAINT, 1.0);
            canvas.text(label, (x, bottom + 14.0), HPos::Center, LABEL);
        }
        canvas.line(&[(left, top), (left, bottom), (right, bottom)], FAINT, 1.0);
        canvas.upright_text(
            &LABEL.clip(&side.title, size.1 + FOOT),
            (x + 7.0, top.midpoint(bottom)),
            LABEL,
        );
        let title = LABEL.clip(&foot.title, self.gutter + size.0);
        canvas.text(&title, (centred(LABEL.width(&title)), bottom + 33.0), HPos::Center, LABEL);
        let plot = Plot {
            canvas,
            corner: (left, top),
            size: *size,
            position,
            value,
            is_sideways: *is_sideways,
            ramp,
        };
        self.panel.marks.iter().for_each(|mark| plot.draw(mark));
    }
}

fn marks_in_a_row(panel: &Panel, rows: usize) -> f64 {
    panel.marks.iter().filter(|mark| matches!(mark, Mark::Dot(..))).count().div_ceil(rows) as f64
}
