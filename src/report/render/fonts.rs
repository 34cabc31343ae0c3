//! Chooses the fonts for a PNG or a PDF: the embedded font, and the system's for letters that it lacks.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, Once};

use resvg::usvg::fontdb::{Database, FaceInfo, Source, Style, Weight};
use skrifa::{FontRef, MetadataProvider};

use crate::support::font;
use crate::support::warnings::warning;

/// The warning about missing letters lists no more than this, to stay on one line.
const MAX_LETTERS_NAMED: usize = 12;

static EMBEDDED_FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    for bytes in font::face_files() {
        fonts.load_font_source(Source::Binary(Arc::new(bytes)));
    }
    Arc::new(fonts)
});

static SYSTEM_FONTS: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

/// The fonts needed to draw `text`. The system's are loaded only if the embedded font lacks a letter.
pub fn covering(text: &str) -> Arc<Database> {
    let mut missing: BTreeSet<char> = text
        .chars()
        .filter(|&letter| !letter.is_ascii() && !font::has_letter(letter))
        .collect();
    if missing.is_empty() {
        return EMBEDDED_FONTS.clone();
    }
    let mut fonts = Database::clone(&EMBEDDED_FONTS);
    let mut faces: Vec<&FaceInfo> = SYSTEM_FONTS.faces().collect();
    faces.sort_by_key(|face| (distance_from_embedded(face), &face.post_script_name));
    for face in faces {
        let missing_before = missing.len();
        SYSTEM_FONTS.with_face_data(face.id, |bytes, index| {
            if let Ok(font) = FontRef::from_index(bytes, index) {
                let letters = font.charmap();
                missing.retain(|&letter| letters.map(letter).is_none());
            }
        });
        if missing.len() < missing_before {
            fonts.push_face_info(face.clone());
        }
        if missing.is_empty() {
            return Arc::new(fonts);
        }
    }
    warn_of_missing_letters(&missing);
    Arc::new(fonts)
}

/// Warns only once, because the charts of a run share their labels.
fn warn_of_missing_letters(missing: &BTreeSet<char>) {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| {
        let letters: String = missing.iter().take(MAX_LETTERS_NAMED).collect();
        warning!(
            "no font here has the letters {letters:?}, so PNG and PDF show boxes for them; \
             install one that does, such as Noto Sans, or use the SVG"
        );
    });
}

/// A sort key that puts upright, regular, proportional sans-serif faces first.
fn distance_from_embedded(face: &FaceInfo) -> impl Ord {
    let name = &face.post_script_name;
    let is_slanted = face.style != Style::Normal;
    let weight_difference = face.weight.0.abs_diff(Weight::NORMAL.0);
    let is_monospaced = face.monospaced || name.contains("Mono");
    let may_have_serifs = !name.contains("Sans");
    (
        is_slanted,
        weight_difference,
        is_monospaced,
        may_have_serifs,
    )
}
