//! SVG to PNG and PDF.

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

const PIXELS_TO_AN_INCH: f32 = 96.0;
const POINTS_TO_AN_INCH: f32 = 72.0;
const DOTS_TO_AN_INCH: f32 = 300.0;
/// A larger picture gets fewer dots to the inch.
const MAX_DOTS: f32 = 40e6;
const INCHES_TO_A_METRE: f32 = 39.37;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Pdf,
    Svg,
    Png,
}

/// An SVG with its text set, ready for any format.
pub struct Picture<'a> {
    svg: &'a str,
    tree: Tree,
}

/// In lower case.
pub fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

impl Format {
    pub const ALL: [Self; 3] = [Self::Pdf, Self::Svg, Self::Png];

    /// The one that a file's name asks for.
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

    pub fn convert(self, svg: &str) -> Result<Vec<u8>> {
        if self == Self::Svg {
            Ok(svg.into())
        } else {
            Picture::new(svg)?.to(self)
        }
    }
}

impl<'a> Picture<'a> {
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

    pub fn to(&self, format: Format) -> Result<Vec<u8>> {
        match format {
            Format::Pdf => self.pdf(),
            Format::Svg => Ok(self.svg.into()),
            Format::Png => self.png(),
        }
    }

    fn inches(&self) -> [f32; 2] {
        [self.tree.size().width(), self.tree.size().height()].map(|side| side / PIXELS_TO_AN_INCH)
    }

    fn pdf(&self) -> Result<Vec<u8>> {
        let [width, height] = self.inches().map(|side| side * POINTS_TO_AN_INCH);
        let size = Size::from_wh(width, height).ok_or_else(no_size)?;
        // pdfLaTeX warns of any later version.
        let configuration = ConfigurationBuilder::new()
            .with_version(PdfVersion::Pdf15)
            .finish();
        let configuration = configuration.expect("no standard is asked for that could clash");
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
        let density = DOTS_TO_AN_INCH.min((MAX_DOTS / inches[0] / inches[1]).sqrt());
        let [width, height] = inches.map(|side| (side * density).round() as u32);
        let mut image = Pixmap::new(width, height).ok_or_else(no_size)?;
        image.fill(resvg::tiny_skia::Color::WHITE);
        let scale = density / PIXELS_TO_AN_INCH;
        resvg::render(
            &self.tree,
            Transform::from_scale(scale, scale),
            &mut image.as_mut(),
        );
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, width, height);
        let per_metre = (density * INCHES_TO_A_METRE).round() as u32;
        let unit = png::Unit::Meter;
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: per_metre,
            yppu: per_metre,
            unit,
        }));
        encoder.set_color(png::ColorType::Rgb);
        // Harder compression would take longer than all the rest of a report.
        encoder.set_deflate_compression(png::DeflateCompression::Level(2));
        encoder.set_filter(png::Filter::Up);
        // The picture is opaque, so its pixels need no demultiplying.
        let pixels = image
            .data()
            .as_chunks()
            .0
            .iter()
            .map(|&[red, green, blue, _]| [red, green, blue]);
        encoder
            .write_header()?
            .write_image_data(Vec::from_iter(pixels).as_flattened())?;
        Ok(file)
    }
}

fn no_size() -> Error {
    Error::failure("a picture has no size")
}
