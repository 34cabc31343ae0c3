//! Converts SVG to PNG and PDF.

use std::path::Path;

use krilla::configure::{ConfigurationBuilder, PdfVersion};
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla::{Document, SerializeSettings};
use krilla_svg::{SurfaceExt, SvgSettings};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Tree};

use super::fonts;
use crate::support::error::{Error, Result};

const PIXELS_PER_INCH: f32 = 96.0;
const POINTS_PER_INCH: f32 = 72.0;
/// The resolution of a PNG, which is the usual one for print.
const DOTS_PER_INCH: f32 = 300.0;
/// A PNG that would have more dots than this gets a lower resolution, to limit memory use.
const MAX_DOTS: f32 = 40e6;
const INCHES_PER_METRE: f32 = 39.37;

/// A file format for pictures.
#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Pdf,
    Svg,
    Png,
}

/// An SVG document that is parsed and has its text shaped, ready to convert to any format.
pub struct ParsedSvg<'a> {
    svg: &'a str,
    tree: Tree,
}

/// Returns the extension of `path` in lower case, or an empty string if it has none.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Pdf, Self::Svg, Self::Png];

    /// Returns the format that the extension of `path` names.
    pub fn of(path: &Path) -> Result<Self> {
        Self::ALL
            .into_iter()
            .find(|format| format.extension() == extension(path))
            .ok_or_else(|| {
                let path = path.display();
                Error::new(format!(
                    "a picture's file must end in .svg, .png or .pdf, and {path} does not"
                ))
            })
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Pdf => "pdf",
            Self::Svg => "svg",
            Self::Png => "png",
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Pdf => "application/pdf",
            Self::Svg => "image/svg+xml",
            Self::Png => "image/png",
        }
    }

    /// Returns the bytes of `svg` as a file in this format.
    pub fn convert(self, svg: &str) -> Result<Vec<u8>> {
        if self == Self::Svg {
            Ok(svg.into())
        } else {
            ParsedSvg::new(svg)?.to(self)
        }
    }
}

impl<'a> ParsedSvg<'a> {
    pub fn new(svg: &'a str) -> Result<Self> {
        let options = Options {
            fontdb: fonts::covering(svg),
            ..Options::default()
        };
        Ok(Self {
            svg,
            tree: Tree::from_str(svg, &options)?,
        })
    }

    /// Returns the bytes of the picture as a file in `format`.
    pub fn to(&self, format: Format) -> Result<Vec<u8>> {
        match format {
            Format::Pdf => self.pdf(),
            Format::Svg => Ok(self.svg.into()),
            Format::Png => self.png(),
        }
    }

    /// Returns the width and the height in inches.
    fn inches(&self) -> [f32; 2] {
        [self.tree.size().width(), self.tree.size().height()].map(|side| side / PIXELS_PER_INCH)
    }

    fn pdf(&self) -> Result<Vec<u8>> {
        let [width, height] = self.inches().map(|side| side * POINTS_PER_INCH);
        let size = Size::from_wh(width, height).ok_or_else(empty_picture_error)?;
        // pdfLaTeX warns about any PDF version after 1.5.
        let configuration = ConfigurationBuilder::new()
            .with_version(PdfVersion::Pdf15)
            .finish();
        let configuration = configuration
            .expect("no PDF standard is requested, so none can conflict with the version");
        let mut document = Document::new_with(SerializeSettings {
            configuration,
            ..Default::default()
        });
        let mut page = document.start_page_with(PageSettings::new(size));
        let mut surface = page.surface();
        surface.draw_svg(&self.tree, size, SvgSettings::default());
        surface.finish();
        page.finish();
        document
            .finish()
            .map_err(|error| Error::failure(format!("cannot make a PDF: {error:?}")))
    }

    fn png(&self) -> Result<Vec<u8>> {
        let inches = self.inches();
        let dpi = DOTS_PER_INCH.min((MAX_DOTS / inches[0] / inches[1]).sqrt());
        let [width, height] = inches.map(|side| (side * dpi).round() as u32);
        let mut image = Pixmap::new(width, height).ok_or_else(empty_picture_error)?;
        image.fill(resvg::tiny_skia::Color::WHITE);
        let scale = dpi / PIXELS_PER_INCH;
        resvg::render(
            &self.tree,
            Transform::from_scale(scale, scale),
            &mut image.as_mut(),
        );
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        let dots_per_metre = (dpi * INCHES_PER_METRE).round() as u32;
        let unit = png::Unit::Meter;
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: dots_per_metre,
            yppu: dots_per_metre,
            unit,
        }));
        encoder.set_color(png::ColorType::Rgb);
        // Stronger compression would take longer than the rest of the report.
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::Up);
        // The picture is opaque, so its pixels need no demultiplying.
        let pixels = without_alpha(image.take());
        encoder.write_header()?.write_image_data(&pixels)?;
        Ok(file)
    }
}

/// Turns RGBA pixels into RGB, in place.
fn without_alpha(mut bytes: Vec<u8>) -> Vec<u8> {
    let pixels = bytes.len() / 4;
    for pixel in 0..pixels {
        bytes.copy_within(4 * pixel..4 * pixel + 3, 3 * pixel);
    }
    bytes.truncate(3 * pixels);
    bytes
}

fn empty_picture_error() -> Error {
    Error::failure("a picture has zero width or height")
}
