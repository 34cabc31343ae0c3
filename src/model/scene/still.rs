//! Still pictures as SVG: the last frame of a replay, as the page's player draws it, and a board for print.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::replay::{Change, Look, Replay, Spot};
use super::shape::Shape;
use crate::model::wording::shortened;

/// The fonts that every SVG of ours asks for.
pub const FONT_FAMILIES: &str = "DejaVu Sans, Verdana, sans-serif";

/// Of the longer side.
const PIXELS: f32 = 600.0;
const GAP: f32 = 20.0;
/// As many as fit under a board, in the smallest type.
const MAX_LETTERS: usize = 130;

/// Each game's last position, side by side, above its title and its last caption.
pub fn last_position(games: &[Replay]) -> String {
    let sizes = games.iter().map(|game| {
        game.size
            .map(|side| side * PIXELS / game.size[0].max(game.size[1]))
    });
    let [width, height] = sizes.fold([1.0f32; 2], |most, size| {
        [0, 1].map(|axis| most[axis].max(size[axis]).ceil())
    });
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(games.len() as f32 * (width + GAP) + GAP) height=(height + 4.0 * GAP)
            font-family=(FONT_FAMILIES) stroke-linecap="round" stroke-linejoin="round" {
            rect width="100%" height="100%" fill="white" {}
            @for (place, game) in games.iter().enumerate() {
                g transform={ "translate(" (GAP + place as f32 * (width + GAP)) " " (GAP) ")" } {
                    (board(game))
                    @for (line, words) in [game.title.as_str(), game.captions().last().unwrap_or_default()].into_iter().enumerate() {
                        text x=(width / 2.0) y=(height + (1.3 + line as f32) * GAP) font-size=((1.7 * width / words.chars().count() as f32).clamp(8.0, 15.0)) text-anchor="middle" {
                            (shortened(&words.replace(char::is_control, " "), MAX_LETTERS))
                        }
                    }
                }
            }
        }
    };
    svg.into_string()
}

/// Shapes that span `size` units, each of so many `millimetres`.
pub fn on_paper(shapes: &[Shape], [width, height]: [f32; 2], millimetres: f32) -> String {
    let [across, down] = [width, height].map(|side| format!("{:.1}mm", side * millimetres));
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(across) height=(down) viewBox={ "0 0 " (width) " " (height) }
            font-family=(FONT_FAMILIES) stroke-linecap="round" stroke-linejoin="round" { (all(shapes)) }
    };
    svg.into_string()
}

fn board(replay: &Replay) -> Markup {
    let (mut pieces, mut trail, mut length) = (BTreeMap::new(), Vec::new(), 1);
    for change in replay.frames.iter().flatten() {
        match *change {
            Change::Place(piece, look, spot) => _ = pieces.insert(piece, (look, spot)),
            Change::Remove(piece) => _ = pieces.remove(&piece),
            Change::Hop(piece, spot) | Change::Slide(piece, spot) => {
                pieces.entry(piece).and_modify(|placed| placed.1 = spot);
            }
            Change::Length(spots) => length = spots,
            Change::Advance(spot) => trail.push(spot),
            Change::Say(_) => {}
        }
    }
    let trail = &trail[trail.len().saturating_sub(length)..];
    let place = |spot: &Spot| replay.spots.get(spot.0).copied().unwrap_or_default();
    let piece = |look: Look, spot: Spot| {
        let [x, y] = place(&spot);
        let shapes = replay.looks.get(look.0).map_or(&[][..], Vec::as_slice);
        html! { g transform={ "translate(" (x) " " (y) ")" } { (all(shapes)) } }
    };
    let body = replay.trail.as_ref().zip(trail.last());
    html! {
        g transform={ "scale(" (PIXELS / replay.size[0].max(replay.size[1])) ")" } {
            (all(&replay.board))
            @for overlay in replay.overlays.iter().filter(|overlay| overlay.shown) { (all(&overlay.shapes)) }
            @if let Some((look, _)) = body {
                (Shape::line(trail[..1].iter().chain(trail).map(place)).stroke(&look.colour, look.width).svg())
            }
            @for &(look, spot) in pieces.values() { (piece(look, spot)) }
            @if let Some((look, &head)) = body { (piece(look.head, head)) }
        }
    }
}

fn all(shapes: &[Shape]) -> Markup {
    html! { @for shape in shapes { (shape.svg()) } }
}
