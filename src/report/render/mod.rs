//! Pictures as files: SVG to PNG and PDF, and the fonts that their text is set in.

mod fonts;
mod formats;

pub use formats::{Format, Picture, extension};
