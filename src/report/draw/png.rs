//! SVG to PNG, with a font that is part of the binary.

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Font, FontData, FontKey, FontResolver, Options, Resolvers, Tree};

use crate::error::{Error, Result};

/// Dots to a pixel of the SVG: about 240 to the inch across a printed page.
const DENSITY: f32 = 2.0;
const REGULAR: FontKey = FontKey(0);
const BOLD: FontKey = FontKey(1);

struct DejaVu;

impl FontResolver for DejaVu {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        Some(if font.weight() > 500 { BOLD } else { REGULAR })
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        Some(FontData::new(
            if key == BOLD { dejavu::sans::bold() } else { dejavu::sans::regular() },
            0,
        ))
    }
}

pub fn png(svg: &str) -> Result<Vec<u8>> {
    let tree = Tree::from_str(
        svg,
        &Options::default(),
        &Resolvers { font: &DejaVu, ..Resolvers::default() },
    )?;
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| (side * DENSITY) as u32);
    let mut image =
        Pixmap::new(width, height).ok_or_else(|| Error::failure("a chart has no size"))?;
    resvg::render(&tree, Transform::from_scale(DENSITY, DENSITY), &mut image.as_mut());
    // The chart is opaque, so its pixels need no demultiplying. Harder compression would take
    // longer than all the rest of a report.
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header()?.write_image_data(image.data())?;
    Ok(file)
}
