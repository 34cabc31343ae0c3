//! The font that is part of the binary, and the system's for the letters that it lacks.

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock, Once};

use resvg::usvg::fontdb::{Database, FaceInfo, Source, Style, Weight};
use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

use crate::support::warnings::warning;

const MAX_LETTERS_NAMED: usize = 12;

static EMBEDDED: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    for bytes in embedded() {
        fonts.load_font_source(Source::Binary(Arc::new(bytes)));
    }
    Arc::new(fonts)
});

static METRICS: LazyLock<[(Charmap, GlyphMetrics); 2]> = LazyLock::new(|| {
    embedded().map(|bytes| {
        let font = FontRef::new(bytes).expect("the embedded fonts are sound");
        (
            font.charmap(),
            font.glyph_metrics(Size::new(1.0), LocationRef::default()),
        )
    })
});

static SYSTEM: LazyLock<Database> = LazyLock::new(|| {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts
});

/// Regular, and bold.
fn embedded() -> [&'static [u8]; 2] {
    [dejavu::sans::regular(), dejavu::sans::bold()]
}

/// How far a letter advances, in ems. DejaVu Sans is wider than the fonts that stand in for it.
pub fn advance(letter: char, is_bold: bool) -> f64 {
    let (letters, glyphs) = &METRICS[usize::from(is_bold)];
    // What the font lacks is mostly East Asian, and an em wide.
    letters
        .map(letter)
        .and_then(|glyph| glyphs.advance_width(glyph))
        .map_or(1.0, f64::from)
}

/// The fonts to set `text` in. The system's are looked at only if ours will not do.
pub fn covering(text: &str) -> Arc<Database> {
    let is_lacking = |&letter: &char| {
        !letter.is_ascii() && METRICS.iter().any(|font| font.0.map(letter).is_none())
    };
    let mut lacking: BTreeSet<char> = text.chars().filter(is_lacking).collect();
    if lacking.is_empty() {
        return EMBEDDED.clone();
    }
    let mut fonts = Database::clone(&EMBEDDED);
    let mut faces: Vec<&FaceInfo> = SYSTEM.faces().collect();
    faces.sort_by_key(|face| (unlikeness(face), &face.post_script_name));
    for face in faces {
        let before = lacking.len();
        SYSTEM.with_face_data(face.id, |bytes, index| {
            if let Ok(font) = FontRef::from_index(bytes, index) {
                let letters = font.charmap();
                lacking.retain(|&letter| letters.map(letter).is_none());
            }
        });
        if lacking.len() < before {
            fonts.push_face_info(face.clone());
        }
        if lacking.is_empty() {
            return Arc::new(fonts);
        }
    }
    // A run's charts share their labels.
    static WARNED: Once = Once::new();
    WARNED.call_once(|| {
        let letters = String::from_iter(lacking.iter().take(MAX_LETTERS_NAMED));
        warning!(
            "no font here has the letters {letters:?}, so PNG and PDF show boxes for them; \
             install one that does, such as Noto Sans, or use the SVG"
        );
    });
    Arc::new(fonts)
}

/// How far a face is from ours in its looks.
fn unlikeness(face: &FaceInfo) -> impl Ord {
    let name = &face.post_script_name;
    let is_slanted = face.style != Style::Normal;
    let weight = face.weight.0.abs_diff(Weight::NORMAL.0);
    (
        is_slanted,
        weight,
        face.monospaced || name.contains("Mono"),
        !name.contains("Sans"),
    )
}
