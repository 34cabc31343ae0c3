//! Converts SVG pictures to PNG and PDF, with the fonts that their text needs.

mod fonts;
mod formats;

pub use formats::{Format, ParsedSvg, extension};
