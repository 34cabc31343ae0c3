//! The font that is part of the binary, DejaVu Sans, and the widths of its letters.

use std::sync::LazyLock;

use skrifa::charmap::Charmap;
use skrifa::instance::{LocationRef, Size};
use skrifa::metrics::GlyphMetrics;
use skrifa::{FontRef, MetadataProvider};

/// The width in ems of a letter that the font lacks. Most of those are East Asian, and square.
const MISSING_LETTER_WIDTH: f64 = 1.0;

struct FaceMetrics {
    letters: Charmap<'static>,
    glyphs: GlyphMetrics<'static>,
}

/// The regular face, and then the bold one.
static FACES: LazyLock<[FaceMetrics; 2]> = LazyLock::new(|| {
    face_files().map(|bytes| {
        let font = FontRef::new(bytes).expect("the embedded fonts are valid");
        FaceMetrics {
            letters: font.charmap(),
            glyphs: font.glyph_metrics(Size::new(1.0), LocationRef::default()),
        }
    })
});

/// The font files of the regular face and the bold one.
pub fn face_files() -> [&'static [u8]; 2] {
    [dejavu::sans::regular(), dejavu::sans::bold()]
}

/// Whether both faces can draw `letter`.
pub fn has_letter(letter: char) -> bool {
    FACES.iter().all(|face| face.letters.map(letter).is_some())
}

/// The width of a letter in ems. DejaVu Sans is wider than the fonts that a browser uses in its
/// place, so text that fits by this measure fits everywhere.
pub fn letter_width(letter: char, is_bold: bool) -> f64 {
    let face = &FACES[usize::from(is_bold)];
    face.letters
        .map(letter)
        .and_then(|glyph| face.glyphs.advance_width(glyph))
        .map_or(MISSING_LETTER_WIDTH, f64::from)
}
