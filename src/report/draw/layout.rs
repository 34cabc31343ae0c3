//! Laying a figure out at a physical size: title, legend, a grid of panels, and footnote.

use std::fmt::{self, Display};

use plotters::style::text_anchor::HPos;

use super::canvas::{self, PIXELS_TO_A_MILLIMETRE, Point};
use super::figure::{Figure, Mark, Panel};
use super::frame::{Frame, Room, heading};
use super::legend::Legend;
use super::pens::Inks;
use super::text::{FOOTNOTE, Paragraph, TITLE};
use crate::model::spec::ChartStyle;

const MARGIN: f64 = 4.0;
const GAP: f64 = 5.0;
/// What a panel gets, where the figure may be as high as it likes.
const ROOMY_PANEL: f64 = 280.0;
const MAX_COLUMNS: usize = 4;
/// The most of the width that a legend beside the plots may take.
const SHARE_FOR_A_LEGEND: f64 = 0.45;
/// By which a figure grows until it fits, in millimetres.
const GROWTH: f64 = 5.0;
const MAX_GROWTHS: u8 = 60;

pub struct Drawing {
    pub svg: String,
    pub concession: Option<Concession>,
}

/// What was given up where a figure would not fit with its text at full size.
#[derive(Debug, PartialEq)]
pub enum Concession {
    Footnote,
    TitleAndFootnote,
    /// It is this high, in millimetres.
    Height(f64),
    Width,
}

/// A figure with a place for every part.
struct Sheet<'a> {
    title: Paragraph,
    legend: Legend,
    legend_corner: Point,
    frames: Vec<(Point, Frame<'a>)>,
    footnote: Paragraph,
    size: Point,
}

/// One way to try.
#[derive(Clone, Copy)]
struct Attempt {
    width: f64,
    height: Option<f64>,
    has_title: bool,
    has_footnote: bool,
    is_legend_beside: bool,
    columns: usize,
}

pub fn drawing(figure: &Figure, look: ChartStyle) -> Drawing {
    let (sheet, concession) = fitted(figure, look);
    let inks = Inks {
        is_grey: look.is_grey,
    };
    let svg = canvas::document(sheet.size, |area| {
        sheet.title.draw(area, (MARGIN, MARGIN), HPos::Left);
        sheet.legend.draw(area, sheet.legend_corner, inks);
        for (corner, frame) in &sheet.frames {
            frame.draw(area, *corner, figure.ramp.as_ref(), inks);
        }
        let top = sheet.size.1 - MARGIN - sheet.footnote.height();
        sheet.footnote.draw(area, (MARGIN, top), HPos::Left);
    });
    Drawing { svg, concession }
}

fn fitted(figure: &Figure, look: ChartStyle) -> (Sheet<'_>, Option<Concession>) {
    let width = look.width() * PIXELS_TO_A_MILLIMETRE;
    let whole = Attempt {
        width,
        height: None,
        has_title: !look.is_bare,
        has_footnote: !look.is_bare,
        is_legend_beside: false,
        columns: ((width / ROOMY_PANEL) as usize)
            .min(figure.panels.len())
            .clamp(1, MAX_COLUMNS),
    };
    let natural = Sheet::new(figure, whole);
    let Some(height) = look.height.filter(|_| natural.is_legible()) else {
        let concession = (!natural.is_legible()).then_some(Concession::Width);
        return (natural, concession);
    };
    let shorter = [
        (
            Attempt {
                has_footnote: false,
                ..whole
            },
            Concession::Footnote,
        ),
        (
            Attempt {
                has_footnote: false,
                has_title: false,
                ..whole
            },
            Concession::TitleAndFootnote,
        ),
    ];
    let shorter = shorter
        .into_iter()
        .map(|(attempt, lack)| (attempt, height, Some(lack)));
    let taller = (1..=MAX_GROWTHS).map(|steps| height + GROWTH * f64::from(steps));
    let taller = taller.map(|height| (whole, height, Some(Concession::Height(height))));
    let mut attempts = [(whole, height, None)]
        .into_iter()
        .chain(shorter)
        .chain(taller);
    let found = attempts.find_map(|(attempt, height, concession)| {
        let height = Some(height * PIXELS_TO_A_MILLIMETRE);
        Some((roomiest(figure, Attempt { height, ..attempt })?, concession))
    });
    let height = (natural.size.1 / PIXELS_TO_A_MILLIMETRE).ceil();
    found.unwrap_or((natural, Some(Concession::Height(height))))
}

/// Of the places for the legend and the grids of panels, those that leave a plot the most room.
fn roomiest(figure: &Figure, attempt: Attempt) -> Option<Sheet<'_>> {
    let is_narrow =
        |legend: Legend| (1.0..=SHARE_FOR_A_LEGEND * attempt.width).contains(&legend.size.0);
    let may_stand_beside = is_narrow(Legend::new(figure, attempt.width, true));
    let places = [false, true]
        .into_iter()
        .filter(|&is_beside| !is_beside || may_stand_beside);
    let attempts = places.flat_map(|is_legend_beside| {
        let grids = 1..=figure.panels.len().clamp(1, MAX_COLUMNS);
        grids.map(move |columns| Attempt {
            is_legend_beside,
            columns,
            ..attempt
        })
    });
    let sheets = attempts
        .map(|attempt| Sheet::new(figure, attempt))
        .filter(Sheet::is_legible);
    sheets.max_by(|a, b| a.roominess().total_cmp(&b.roominess()))
}

impl<'a> Sheet<'a> {
    fn new(figure: &'a Figure, attempt: Attempt) -> Self {
        let Attempt {
            width,
            height,
            is_legend_beside,
            ..
        } = attempt;
        let room = width - 2.0 * MARGIN;
        let title = TITLE.paragraph(if attempt.has_title { &figure.title } else { "" }, room);
        let footnote = FOOTNOTE.paragraph(
            if attempt.has_footnote {
                &figure.footnote
            } else {
                ""
            },
            room,
        );
        let spaced = |height: f64| if height > 0.0 { height + GAP } else { 0.0 };
        let (top, below) = (
            MARGIN + spaced(title.height()),
            MARGIN + spaced(footnote.height()),
        );
        let legend = Legend::new(figure, room, is_legend_beside);
        let (legend_corner, grid_top, grid_width) = match is_legend_beside {
            true => (
                (width - MARGIN - legend.size.0, top + GAP),
                top,
                room - spaced(legend.size.0),
            ),
            false => ((MARGIN, top), top + spaced(legend.size.1), room),
        };
        let grid_height = height.map(|height| height - grid_top - below);
        let frames = grid(
            figure,
            attempt.columns,
            (MARGIN, grid_top),
            grid_width,
            grid_height,
        );
        let bottom = frames
            .iter()
            .map(|(at, frame)| at.1 + frame.size.1)
            .fold(grid_top, f64::max);
        let size = (width, height.unwrap_or(bottom + below));
        Self {
            title,
            legend,
            legend_corner,
            frames,
            footnote,
            size,
        }
    }

    fn is_legible(&self) -> bool {
        let legend_bottom = self.legend_corner.1 + self.legend.size.1;
        legend_bottom <= self.size.1 - MARGIN - self.footnote.height()
            && self.frames.iter().all(|(_, frame)| frame.is_legible)
    }

    /// The area of the first plot, less what makes it a thin strip.
    fn roominess(&self) -> f64 {
        let (across, down) = self
            .frames
            .first()
            .map_or((0.0, 0.0), |(_, frame)| frame.plot);
        across.min(2.0 * down) * down.min(across)
    }
}

/// Each panel with its top left corner.
fn grid(
    figure: &Figure,
    columns: usize,
    (left, mut top): Point,
    width: f64,
    height: Option<f64>,
) -> Vec<(Point, Frame<'_>)> {
    let share = |length: f64, parts: usize| (length + GAP) / parts as f64 - GAP;
    let (panels, width) = (&figure.panels, share(width, columns));
    let (positions, values) = extent(panels);
    let room = Room {
        width,
        height: height.map(|height| share(height, panels.len().div_ceil(columns))),
        heading_height: panels
            .iter()
            .map(|it| heading(it, width).height())
            .fold(0.0, f64::max),
        positions: &positions,
        values: &values,
    };
    let mut frames: Vec<(Point, Frame)> = Vec::new();
    for row in panels.chunks(columns) {
        let mut row_height = 0.0;
        for (column, panel) in row.iter().enumerate() {
            let own = (!figure.shares_values).then(|| extent(std::slice::from_ref(panel)).1);
            let frame = Frame::new(
                panel,
                Room {
                    values: own.as_ref().unwrap_or(&values),
                    ..room
                },
            );
            row_height = frame.size.1.max(row_height);
            frames.push(((left + column as f64 * (width + GAP), top), frame));
        }
        top += row_height + GAP;
    }
    frames
}

/// The positions and the values that must be in view.
fn extent(panels: &[Panel]) -> (Vec<f64>, Vec<f64>) {
    let (positions, values): (Vec<_>, Vec<_>) = panels
        .iter()
        .flat_map(|panel| &panel.marks)
        .map(Mark::extent)
        .unzip();
    (positions.concat(), values.concat())
}

impl Display for Concession {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Footnote => write!(f, "has no room for its footnote at this size"),
            Self::TitleAndFootnote => {
                write!(f, "has no room for its title or footnote at this size")
            }
            Self::Height(height) => write!(f, "needs a height of {height:.0} mm for text of 8 pt"),
            Self::Width => write!(f, "needs more width for text of 8 pt"),
        }
    }
}
