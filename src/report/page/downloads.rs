//! Links that save files which are embedded in the page.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{Markup, html};

/// The media type of a CSV file.
pub const CSV: &str = "text/csv;charset=utf-8";
/// The media type of a LaTeX file.
pub const LATEX: &str = "application/x-tex;charset=utf-8";

/// A link with the text `label`, which saves `bytes` under the name `file`.
pub fn download(label: &str, file: &str, media_type: &str, bytes: impl AsRef<[u8]>) -> Markup {
    html! {
        " " a download=(file) title=(file) href={ "data:" (media_type) ";base64," (BASE64_STANDARD.encode(bytes)) } { (label) }
    }
}
