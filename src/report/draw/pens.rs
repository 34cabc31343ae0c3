//! How series are told apart: by colour, and for a page in grey, by marker and dash.

use std::f64::consts::TAU;

use plotters::coord::CoordTranslate;
use plotters::element::DashedPathElement;
use plotters::prelude::*;

use super::canvas::{Area, Drawn, fine, fine_point, stroke};
use crate::model::scene::PALETTE;

/// A polygon's corners, its turn, and its radii in pixels, which alternate. Each covers the dot
/// that plotters puts on an error bar.
const MARKERS: [(u8, f64, [f64; 2]); PALETTE.len()] = [
    (16, 0.0, [3.3; 2]),
    (4, 0.125, [4.2; 2]),
    (3, 0.75, [5.0; 2]),
    (4, 0.0, [4.4; 2]),
    (3, 0.25, [5.0; 2]),
    (10, 0.75, [5.4, 2.6]),
    (3, 0.5, [5.0; 2]),
    (3, 0.0, [5.0; 2]),
    (8, 0.125, [5.8, 2.6]),
];
/// A dash and a gap, in pixels.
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

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pen {
    pub colour: usize,
    /// Its marker and its dash.
    pub pattern: usize,
}

/// What turns pens into colours.
#[derive(Clone, Copy)]
pub struct Inks {
    pub is_grey: bool,
}

impl Pen {
    /// No two of the first 81 are alike.
    pub fn nth(index: usize) -> Self {
        Self {
            colour: index,
            pattern: index + index / PALETTE.len(),
        }
    }
}

impl Inks {
    pub fn colour(self, pen: Pen) -> RGBColor {
        if self.is_grey {
            return grey(GREYS[pen.colour % GREYS.len()]);
        }
        let code = u32::from_str_radix(&PALETTE[pen.colour % PALETTE.len()][1..], 16);
        let [_, red, green, blue] = code.expect("the palette is hexadecimal").to_be_bytes();
        RGBColor(red, green, blue)
    }

    /// The colour of a heat map at `share`, from 0 for dark to 1 for light.
    pub fn heat(self, share: f64) -> RGBColor {
        let share = share.clamp(0.0, 1.0);
        if self.is_grey {
            return grey((40.0 + 200.0 * share) as u8);
        }
        let place = share * (VIRIDIS.len() - 1) as f64;
        let stop = (place as usize).min(VIRIDIS.len() - 2);
        let channel = |index: usize| {
            let (from, to) = (VIRIDIS[stop][index], VIRIDIS[stop + 1][index]);
            (from + (to - from) * (place - stop as f64)) as u8
        };
        RGBColor(channel(0), channel(1), channel(2))
    }

    pub fn line<C: CoordTranslate>(self, area: &Area<C>, points: Vec<C::From>, pen: Pen)
    where
        C::From: Clone,
    {
        let style = stroke(self.colour(pen), LINE_WIDTH);
        match DASHES[pen.pattern % DASHES.len()] {
            Some(dash) => dashes(area, points, dash, style),
            None => area.draw(&PathElement::new(points, style)).drawn(),
        }
    }

    pub fn marker<C: CoordTranslate>(self, area: &Area<C>, at: C::From, pen: Pen, is_hollow: bool) {
        let (count, turn, radii) = MARKERS[pen.pattern % MARKERS.len()];
        let corner = |index: u8| {
            let (sin, cos) = (TAU * (f64::from(index) / f64::from(count) + turn)).sin_cos();
            let radius = radii[usize::from(index % 2)];
            fine_point((radius * cos, radius * sin))
        };
        let (corners, colour): (Vec<_>, _) = ((0..=count).map(corner).collect(), self.colour(pen));
        let (fill, outline) = if is_hollow {
            (WHITE, stroke(colour, 1.2))
        } else {
            (colour, TRANSPARENT.into())
        };
        let marker = EmptyElement::at(at)
            + Polygon::new(corners.clone(), fill)
            + PathElement::new(corners, outline);
        area.draw(&marker).drawn();
    }
}

pub fn dashes<C: CoordTranslate>(
    area: &Area<C>,
    points: Vec<C::From>,
    [dash, gap]: [f64; 2],
    style: ShapeStyle,
) where
    C::From: Clone,
{
    area.draw(&DashedPathElement::new(
        points,
        fine(dash),
        fine(gap),
        style,
    ))
    .drawn();
}

fn grey(level: u8) -> RGBColor {
    RGBColor(level, level, level)
}
