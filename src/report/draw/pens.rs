//! The styles that tell series apart: colours, and markers and dashes that survive greyscale.

use std::f64::consts::TAU;

use plotters::coord::CoordTranslate;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::canvas::{Area, ExpectDrawn, backend_length, backend_point, stroke};
use crate::model::scene::PALETTE;

/// The marker of each pattern. Every marker covers the dot that plotters puts on an error bar.
const MARKERS: [MarkerShape; PALETTE.len()] = [
    MarkerShape::new(16, 0.0, [3.3; 2]),    // circle
    MarkerShape::new(4, 0.125, [4.2; 2]),   // square
    MarkerShape::new(3, 0.75, [5.0; 2]),    // triangle pointing up
    MarkerShape::new(4, 0.0, [4.4; 2]),     // diamond
    MarkerShape::new(3, 0.25, [5.0; 2]),    // triangle pointing down
    MarkerShape::new(10, 0.75, [5.4, 2.6]), // five-pointed star
    MarkerShape::new(3, 0.5, [5.0; 2]),     // triangle pointing left
    MarkerShape::new(3, 0.0, [5.0; 2]),     // triangle pointing right
    MarkerShape::new(8, 0.125, [5.8, 2.6]), // four-pointed star
];
/// The dash and gap lengths of each pattern, in pixels. `None` is a solid line.
const DASHES: [Option<[f64; 2]>; PALETTE.len()] = [
    None,
    Some([6.0, 2.5]),
    Some([1.5, 2.0]),
    Some([11.0, 3.0]),
    Some([3.5, 3.5]),
    Some([1.5, 5.0]),
    Some([7.0, 6.0]),
    Some([17.0, 2.0]),
    Some([3.0, 1.2]),
];
/// The levels of grey that replace the palette in greyscale.
const GREYS: [u8; 3] = [0x00, 0x70, 0x40];
/// Five stops of viridis, which is even in lightness and safe for colour-blind readers.
const VIRIDIS: [[f64; 3]; 5] = [
    [68.0, 1.0, 84.0],
    [59.0, 82.0, 139.0],
    [33.0, 145.0, 140.0],
    [94.0, 201.0, 98.0],
    [253.0, 231.0, 37.0],
];
const LINE_WIDTH: f64 = 1.4;

const HOLLOW_OUTLINE_WIDTH: f64 = 1.2;
/// The levels of grey at the dark and light ends of a greyscale heat map.
const HEAT_GREYS: [f64; 2] = [40.0, 240.0];

/// The style of a series. Both indices wrap around.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pen {
    /// An index into the palette.
    pub colour: usize,
    /// An index into the markers and the dashes.
    pub pattern: usize,
}

/// Draws with pens, in colour or in greyscale.
#[derive(Clone, Copy)]
pub struct ColourScheme {
    pub is_grey: bool,
}

/// A regular polygon or a star.
#[derive(Clone, Copy)]
struct MarkerShape {
    corners: u8,
    /// The direction of the first corner, in turns clockwise from the right.
    rotation: f64,
    /// The radii of the even and the odd corners, in pixels.
    radii: [f64; 2],
}

impl MarkerShape {
    const fn new(corners: u8, rotation: f64, radii: [f64; 2]) -> Self {
        Self {
            corners,
            rotation,
            radii,
        }
    }

    /// Returns the closed outline around the origin, in backend units.
    fn outline(self) -> Vec<(i32, i32)> {
        let corner = |index: u8| {
            let turns = f64::from(index) / f64::from(self.corners) + self.rotation;
            let (sin, cos) = (TAU * turns).sin_cos();
            let radius = self.radii[usize::from(index % 2)];
            backend_point((radius * cos, radius * sin))
        };
        (0..=self.corners).map(corner).collect()
    }
}

impl Pen {
    /// Returns the pen for the series at `index`. The first 81 pens all look different.
    pub fn nth(index: usize) -> Self {
        Self {
            colour: index,
            pattern: index + index / PALETTE.len(),
        }
    }
}

impl ColourScheme {
    pub fn colour(self, pen: Pen) -> RGBColor {
        if self.is_grey {
            return grey(GREYS[pen.colour % GREYS.len()]);
        }
        let code = u32::from_str_radix(&PALETTE[pen.colour % PALETTE.len()][1..], 16);
        let [_, red, green, blue] = code.expect("the palette is hexadecimal").to_be_bytes();
        RGBColor(red, green, blue)
    }

    /// Returns a heat map's colour at `fraction`, from 0 for dark to 1 for light.
    pub fn heat(self, fraction: f64) -> RGBColor {
        let fraction = fraction.clamp(0.0, 1.0);
        if self.is_grey {
            let [dark, light] = HEAT_GREYS;
            return grey((dark + (light - dark) * fraction) as u8);
        }
        let position = fraction * (VIRIDIS.len() - 1) as f64;
        let stop = (position as usize).min(VIRIDIS.len() - 2);
        let channel = |index: usize| {
            let from = VIRIDIS[stop][index];
            let to = VIRIDIS[stop + 1][index];
            (from + (to - from) * (position - stop as f64)) as u8
        };
        RGBColor(channel(0), channel(1), channel(2))
    }

    /// Draws a line through `points`, in the pen's colour and dash.
    pub fn line<C: CoordTranslate>(self, area: &Area<C>, points: Vec<C::From>, pen: Pen)
    where
        C::From: Clone,
    {
        let style = stroke(self.colour(pen), LINE_WIDTH);
        match DASHES[pen.pattern % DASHES.len()] {
            Some(dash) => dashed_line(area, points, dash, style),
            None => area.draw(&PathElement::new(points, style)).expect_drawn(),
        }
    }

    /// Draws the pen's marker.
    pub fn marker<C: CoordTranslate>(self, area: &Area<C>, at: C::From, pen: Pen, is_hollow: bool) {
        let corners = MARKERS[pen.pattern % MARKERS.len()].outline();
        let colour = self.colour(pen);
        let (fill, outline) = if is_hollow {
            (WHITE, stroke(colour, HOLLOW_OUTLINE_WIDTH))
        } else {
            (colour, TRANSPARENT.into())
        };
        let marker = EmptyElement::at(at)
            + Polygon::new(corners.clone(), fill)
            + PathElement::new(corners, outline);
        area.draw(&marker).expect_drawn();
    }
}

/// Draws a dashed line, with the dash and gap lengths in pixels.
pub fn dashed_line<C: CoordTranslate>(
    area: &Area<C>,
    points: Vec<C::From>,
    [dash, gap]: [f64; 2],
    style: ShapeStyle,
) where
    C::From: Clone,
{
    area.draw(&DashedPathElement::new(
        points,
        backend_length(dash),
        backend_length(gap),
        style,
    ))
    .expect_drawn();
}

fn grey(level: u8) -> RGBColor {
    RGBColor(level, level, level)
}
