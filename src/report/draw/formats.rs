//! SVG to PNG and PDF, with a font that is part of the binary.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use krilla::Document;
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{Options, Tree};

use crate::error::{Error, Result};

/// Dots to a pixel of the SVG: about 240 to the inch across a printed page.
const DENSITY: f32 = 2.0;
const POINTS_TO_A_PIXEL: f32 = 0.75;

static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    for bytes in [dejavu::sans::regular(), dejavu::sans::bold()] {
        fonts.load_font_source(Source::Binary(Arc::new(bytes)));
    }
    Arc::new(fonts)
});

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `None` unless the `extension` is that of a picture.
pub fn in_format(svg: &str, extension: &str) -> Option<Result<Vec<u8>>> {
    match extension {
        "svg" => Some(Ok(svg.into())),
        "png" => Some(png(svg)),
        "pdf" => Some(pdf(svg)),
        _ => None,
    }
}

fn parse(svg: &str) -> Result<Tree> {
    Ok(Tree::from_str(svg, &Options { fontdb: FONTS.clone(), ..Options::default() })?)
}

fn pdf(svg: &str) -> Result<Vec<u8>> {
    let (tree, mut document) = (parse(svg)?, Document::new());
    let [width, height] =
        [tree.size().width(), tree.size().height()].map(|side| side * POINTS_TO_A_PIXEL);
    let size =
        Size::from_wh(width, height).ok_or_else(|| Error::failure("a picture has no size"))?;
    let mut page = document.start_page_with(PageSettings::new(size));
    let mut surface = page.surface();
    surface.draw_svg(&tree, size, SvgSettings::default());
    surface.finish();
    page.finish();
    document.finish().map_err(|error| Error::failure(format!("cannot make a PDF: {error:?}")))
}

pub fn png(svg: &str) -> Result<Vec<u8>> {
    let tree = parse(svg)?;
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
