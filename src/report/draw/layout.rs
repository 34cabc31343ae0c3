//! Lays a figure out at a physical size: title, legend, a grid of panels, and footnote.

use std::fmt::{self, Display};

use plotters::style::text_anchor::HPos;

use super::canvas::{self, PIXELS_PER_MM, Xy};
use super::figure::{DataExtent, Figure};
use super::legend::Legend;
use super::panel_layout::{PanelLayout, PanelSpace, heading};
use super::pens::ColourScheme;
use super::text::{FOOTNOTE, Paragraph, TITLE};
use crate::model::spec::ChartStyle;

/// The space around the figure.
const MARGIN: f64 = 4.0;
/// The space between the parts of the figure.
const GAP: f64 = 5.0;
/// The width that each column of panels needs when the figure's height is free.
const PREFERRED_PANEL_WIDTH: f64 = 280.0;
const MAX_COLUMNS: usize = 4;
/// The largest fraction of the width that a legend beside the panels may take.
const MAX_LEGEND_FRACTION: f64 = 0.45;
/// A figure that does not fit is made taller in steps of this size.
const HEIGHT_STEP_MM: f64 = 5.0;
/// The steps stop after 300 mm, which is more than a page.
const MAX_HEIGHT_STEPS: u8 = 60;
/// A figure of this height fits on the page of a default LaTeX `article`, with a caption.
const PAGE_HEIGHT_MM: f64 = 180.0;
/// A wide figure may be this many times as high as it is wide. At the default width, that fits
/// between one-inch margins on Letter or A4.
const PAGE_ASPECT: f64 = 1.3;

/// A figure as SVG.
pub struct Drawing {
    pub svg: String,
    pub concession: Option<Concession>,
}

/// What was given up because a figure did not fit the requested size. Text is never shrunk.
#[derive(Debug, PartialEq)]
pub enum Concession {
    /// The footnote was left out.
    Footnote,
    /// The title and the footnote were left out.
    TitleAndFootnote,
    /// The figure was made taller, to this many millimetres.
    Height(f64),
    /// The figure is too narrow to be legible.
    Width,
    /// No height was requested, and the figure needs this many millimetres, which is more than a page.
    TallerThanPage(f64),
}

/// A figure with every part placed.
struct FigureLayout<'a> {
    title: Paragraph,
    legend: Legend,
    legend_top_left: Xy,
    panels: Vec<PlacedPanel<'a>>,
    footnote: Paragraph,
    size: Xy,
}

struct PlacedPanel<'a> {
    top_left: Xy,
    layout: PanelLayout<'a>,
}

/// The choices that determine a [`FigureLayout`].
#[derive(Clone, Copy)]
struct LayoutOptions {
    width: f64,
    /// The figure's height, or `None` to let its content decide.
    height: Option<f64>,
    has_title: bool,
    has_footnote: bool,
    /// Whether the legend is to the right of the panels, instead of above them.
    is_legend_beside: bool,
    columns: usize,
}

/// Draws `figure` as close to the size that `look` asks for as is legible.
pub fn drawing(figure: &Figure, look: ChartStyle) -> Drawing {
    let (layout, concession) = fit(figure, look);
    if look.height.is_none() && concession.is_none() {
        let (layout, concession) = fit_on_page(figure, look, layout);
        return paint(figure, look, &layout, concession);
    }
    paint(figure, look, &layout, concession)
}

/// Draws `figure` for a screen, which scrolls, so that its height has no limit.
pub fn drawing_for_screen(figure: &Figure, width: Option<f64>) -> String {
    let look = ChartStyle {
        width,
        ..ChartStyle::default()
    };
    let (layout, concession) = fit(figure, look);
    paint(figure, look, &layout, concession).svg
}

fn paint(
    figure: &Figure,
    look: ChartStyle,
    layout: &FigureLayout,
    concession: Option<Concession>,
) -> Drawing {
    let colours = ColourScheme {
        is_grey: look.is_grey,
    };
    let svg = canvas::document(layout.size, |area| {
        layout.title.draw(area, (MARGIN, MARGIN), HPos::Left);
        layout.legend.draw(area, layout.legend_top_left, colours);
        for panel in &layout.panels {
            panel
                .layout
                .draw(area, panel.top_left, figure.colour_scale.as_ref(), colours);
        }
        layout
            .footnote
            .draw(area, (MARGIN, layout.footnote_top()), HPos::Left);
    });
    Drawing { svg, concession }
}

/// Finds a legible layout. If the requested height is too small, this tries leaving out the
/// footnote, then the title too, and then keeping both in a taller figure.
fn fit(figure: &Figure, look: ChartStyle) -> (FigureLayout<'_>, Option<Concession>) {
    let complete = LayoutOptions::natural(figure, look);
    let natural = FigureLayout::new(figure, complete);
    if !natural.is_legible() {
        return (natural, Some(Concession::Width));
    }
    let Some(height_mm) = look.height else {
        return (natural, None);
    };

    let no_footnote = LayoutOptions {
        has_footnote: false,
        ..complete
    };
    let no_text = LayoutOptions {
        has_title: false,
        ..no_footnote
    };
    for (options, concession) in [
        (complete, None),
        (no_footnote, Some(Concession::Footnote)),
        (no_text, Some(Concession::TitleAndFootnote)),
    ] {
        if let Some(layout) = best_at_height(figure, options, height_mm) {
            return (layout, concession);
        }
    }
    for steps in 1..=MAX_HEIGHT_STEPS {
        let taller_mm = height_mm + HEIGHT_STEP_MM * f64::from(steps);
        if let Some(layout) = best_at_height(figure, complete, taller_mm) {
            return (layout, Some(Concession::Height(taller_mm)));
        }
    }
    let natural_mm = (natural.size.1 / PIXELS_PER_MM).ceil();
    (natural, Some(Concession::Height(natural_mm)))
}

/// Squeezes a `natural` layout that is taller than a page, as far as it stays legible.
fn fit_on_page<'a>(
    figure: &'a Figure,
    look: ChartStyle,
    natural: FigureLayout<'a>,
) -> (FigureLayout<'a>, Option<Concession>) {
    let page_mm = PAGE_HEIGHT_MM.max(PAGE_ASPECT * look.width());
    let natural_mm = natural.size.1 / PIXELS_PER_MM;
    if natural_mm <= page_mm {
        return (natural, None);
    }
    let complete = LayoutOptions::natural(figure, look);
    let mut height_mm = page_mm;
    while height_mm < natural_mm {
        if let Some(layout) = best_at_height(figure, complete, height_mm) {
            let concession = (height_mm > page_mm).then_some(Concession::TallerThanPage(height_mm));
            return (layout, concession);
        }
        height_mm += HEIGHT_STEP_MM;
    }
    (natural, Some(Concession::TallerThanPage(natural_mm)))
}

impl LayoutOptions {
    /// Every part of the figure, at the height that its content asks for.
    fn natural(figure: &Figure, look: ChartStyle) -> Self {
        let width = look.width() * PIXELS_PER_MM;
        Self {
            width,
            height: None,
            has_title: !look.is_bare,
            has_footnote: !look.is_bare,
            is_legend_beside: false,
            columns: ((width / PREFERRED_PANEL_WIDTH) as usize)
                .min(figure.panels.len())
                .clamp(1, MAX_COLUMNS),
        }
    }
}

/// Tries each place for the legend and each number of columns, and returns the legible layout
/// with the largest plots.
fn best_at_height(
    figure: &Figure,
    mut options: LayoutOptions,
    height_mm: f64,
) -> Option<FigureLayout<'_>> {
    options.height = Some(height_mm * PIXELS_PER_MM);
    let stacked_legend_width = Legend::new(figure, options.width, true).size.0;
    let legend_fits_beside =
        (1.0..=MAX_LEGEND_FRACTION * options.width).contains(&stacked_legend_width);
    let mut layouts = Vec::new();
    for is_legend_beside in [false, true] {
        if is_legend_beside && !legend_fits_beside {
            continue;
        }
        for columns in 1..=figure.panels.len().clamp(1, MAX_COLUMNS) {
            layouts.push(FigureLayout::new(
                figure,
                LayoutOptions {
                    is_legend_beside,
                    columns,
                    ..options
                },
            ));
        }
    }
    layouts
        .into_iter()
        .filter(FigureLayout::is_legible)
        .max_by(|a, b| a.useful_plot_area().total_cmp(&b.useful_plot_area()))
}

impl<'a> FigureLayout<'a> {
    fn new(figure: &'a Figure, options: LayoutOptions) -> Self {
        let LayoutOptions { width, height, .. } = options;
        let inner_width = width - 2.0 * MARGIN;
        let title = if options.has_title { &figure.title } else { "" };
        let title = TITLE.paragraph(title, inner_width);
        let footnote = if options.has_footnote {
            &figure.footnote
        } else {
            ""
        };
        let footnote = FOOTNOTE.paragraph(footnote, inner_width);
        let above = MARGIN + with_gap(title.height());
        let below = MARGIN + with_gap(footnote.height());

        let legend = Legend::new(figure, inner_width, options.is_legend_beside);
        let mut grid_top = above;
        let mut grid_width = inner_width;
        let legend_top_left = if options.is_legend_beside {
            grid_width -= with_gap(legend.size.0);
            (width - MARGIN - legend.size.0, above + GAP)
        } else {
            grid_top += with_gap(legend.size.1);
            (MARGIN, above)
        };
        let grid_height = height.map(|height| height - grid_top - below);
        let panels = place_panels(
            figure,
            options.columns,
            (MARGIN, grid_top),
            grid_width,
            grid_height,
        );
        let grid_bottom = panels
            .iter()
            .map(|panel| panel.top_left.1 + panel.layout.size.1)
            .fold(grid_top, f64::max);
        Self {
            title,
            legend,
            legend_top_left,
            panels,
            footnote,
            size: (width, height.unwrap_or(grid_bottom + below)),
        }
    }

    fn footnote_top(&self) -> f64 {
        self.size.1 - MARGIN - self.footnote.height()
    }

    /// Whether the legend ends above the footnote, and every panel has room for its labels.
    fn is_legible(&self) -> bool {
        let legend_bottom = self.legend_top_left.1 + self.legend.size.1;
        legend_bottom <= self.footnote_top()
            && self.panels.iter().all(|panel| panel.layout.is_legible)
    }

    /// Returns the area of the first plot, counting only the part whose aspect ratio is between
    /// 1:1 and 2:1, so that a thin strip scores badly.
    fn useful_plot_area(&self) -> f64 {
        let (width, height) = self
            .panels
            .first()
            .map_or((0.0, 0.0), |panel| panel.layout.plot_size);
        width.min(2.0 * height) * height.min(width)
    }
}

/// Returns the space that a part of the figure takes with its gap. An empty part takes none.
fn with_gap(length: f64) -> f64 {
    if length > 0.0 { length + GAP } else { 0.0 }
}

/// Returns the length of each of `parts` equal parts of `length`, with a gap between neighbours.
fn part_length(length: f64, parts: usize) -> f64 {
    (length + GAP) / parts as f64 - GAP
}

/// Lays the panels out row by row, in a grid with the given top left corner and size.
fn place_panels(
    figure: &Figure,
    columns: usize,
    (left, mut top): Xy,
    width: f64,
    height: Option<f64>,
) -> Vec<PlacedPanel<'_>> {
    let panels = &figure.panels;
    let panel_width = part_length(width, columns);
    let extent = DataExtent::covering(panels);
    let space = PanelSpace {
        width: panel_width,
        height: height.map(|height| part_length(height, panels.len().div_ceil(columns))),
        heading_height: panels
            .iter()
            .map(|panel| heading(panel, panel_width).height())
            .fold(0.0, f64::max),
        positions: &extent.positions,
        values: &extent.values,
    };
    let mut placed = Vec::new();
    for row in panels.chunks(columns) {
        let mut row_height = 0.0;
        for (column, panel) in row.iter().enumerate() {
            let layout = if figure.shares_value_axis {
                PanelLayout::new(panel, space)
            } else {
                let values = &DataExtent::covering(std::slice::from_ref(panel)).values;
                PanelLayout::new(panel, PanelSpace { values, ..space })
            };
            row_height = layout.size.1.max(row_height);
            let top_left = (left + column as f64 * (panel_width + GAP), top);
            placed.push(PlacedPanel { top_left, layout });
        }
        top += row_height + GAP;
    }
    placed
}

/// A concession is shown as the end of a sentence whose subject is the figure.
impl Display for Concession {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Footnote => write!(f, "has no room for its footnote at this size"),
            Self::TitleAndFootnote => {
                write!(f, "has no room for its title or footnote at this size")
            }
            Self::Height(height) => write!(f, "needs a height of {height:.0} mm to fit 8 pt text"),
            Self::TallerThanPage(height) => write!(
                f,
                "is {height:.0} mm high, since it shows too much to be read on one page"
            ),
            Self::Width => write!(f, "needs more width to fit 8 pt text"),
        }
    }
}
