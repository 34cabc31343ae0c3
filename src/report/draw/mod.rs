//! Draws a figure as SVG. Nothing here knows what the numbers mean.

mod axis_scale;
mod canvas;
mod compact;
mod figure;
mod layout;
mod legend;
mod marks;
mod panel_layout;
mod pens;
mod text;

pub use compact::compact;
pub use figure::{
    Axis, Bar, BoxPlot, ColourScale, Dot, Figure, LegendEntry, Mark, Panel, Span, Swatch, Tile,
};
pub use layout::{Concession, Drawing, drawing, drawing_for_screen};
pub use pens::Pen;
