//! Drawing a figure as SVG, PNG and PDF. Nothing here knows what the numbers mean.

mod axis;
mod canvas;
mod figure;
mod formats;
mod layout;
mod marks;

pub use figure::{Axis, Dot, Figure, Key, Mark, Panel, Pen, Ramp, Sample};
pub use formats::{extension, in_format, png};
pub use layout::svg;
