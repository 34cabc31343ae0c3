//! Drawing a figure as SVG and PNG. Nothing here knows what the numbers mean.

mod axis;
mod canvas;
mod figure;
mod layout;
mod marks;
mod png;

pub use figure::{Axis, Dot, Figure, Key, Mark, Panel, Pen, Ramp, Sample};
pub use layout::svg;
pub use png::png;
