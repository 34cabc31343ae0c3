//! Draws still pictures as SVG: the last frame of a replay, and a board for printing.

use std::collections::BTreeMap;

use maud::{Markup, html};

use super::replay::{Change, Look, PieceId, Replay, Spot};
use super::shape::Shape;
use crate::model::wording::shortened;

/// The fonts that every SVG from ludometer asks for.
pub const FONT_FAMILIES: &str = "DejaVu Sans, Verdana, sans-serif";

/// The length of a board's longer side, in pixels.
const BOARD_PIXELS: f32 = 600.0;
/// The margin around each board, and the height of a line of text, in pixels.
const GAP: f32 = 20.0;
/// The distance from a board down to the baseline of its title, in lines.
const TITLE_OFFSET_LINES: f32 = 1.3;
const MIN_FONT_SIZE: f32 = 8.0;
const MAX_FONT_SIZE: f32 = 15.0;
/// The approximate ratio of a font's size to the mean width of its characters.
const FONT_SIZE_PER_CHAR_WIDTH: f32 = 1.7;
/// The number of characters that fit under a board at [`MIN_FONT_SIZE`].
const MAX_CAPTION_CHARS: usize = 130;

/// An SVG of each game's last position, side by side, above its title and its last caption.
pub fn last_position(games: &[Replay]) -> String {
    let [width, height] = panel_size(games);
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(games.len() as f32 * (width + GAP) + GAP) height=(height + 4.0 * GAP)
            font-family=(FONT_FAMILIES) stroke-linecap="round" stroke-linejoin="round" {
            rect width="100%" height="100%" fill="white" {}
            @for (index, game) in games.iter().enumerate() {
                g transform={ "translate(" (GAP + index as f32 * (width + GAP)) " " (GAP) ")" } {
                    (draw_last_frame(game))
                    (draw_caption(&game.title, 0, [width, height]))
                    (draw_caption(game.captions().last().unwrap_or_default(), 1, [width, height]))
                }
            }
        }
    };
    svg.into_string()
}

/// An SVG for printing, of shapes that span `[width, height]` units of `millimetres_per_unit` each.
pub fn on_paper(shapes: &[Shape], [width, height]: [f32; 2], millimetres_per_unit: f32) -> String {
    let [paper_width, paper_height] =
        [width, height].map(|side| format!("{:.1}mm", side * millimetres_per_unit));
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(paper_width) height=(paper_height) viewBox={ "0 0 " (width) " " (height) }
            font-family=(FONT_FAMILIES) stroke-linecap="round" stroke-linejoin="round" { (draw_shapes(shapes)) }
    };
    svg.into_string()
}

/// The width and height in pixels of a panel that can hold the board of any of `games`.
fn panel_size(games: &[Replay]) -> [f32; 2] {
    let mut panel = [1.0f32; 2];
    for game in games {
        let longer_side = game.size[0].max(game.size[1]);
        let pixels = game.size.map(|side| side * BOARD_PIXELS / longer_side);
        panel = [0, 1].map(|axis| panel[axis].max(pixels[axis]).ceil());
    }
    panel
}

/// Draws `text` on the given line under a panel, in a font that fits the panel's width.
fn draw_caption(text: &str, line: usize, [width, height]: [f32; 2]) -> Markup {
    let baseline = height + (TITLE_OFFSET_LINES + line as f32) * GAP;
    let font_size = (FONT_SIZE_PER_CHAR_WIDTH * width / text.chars().count() as f32)
        .clamp(MIN_FONT_SIZE, MAX_FONT_SIZE);
    html! {
        text x=(width / 2.0) y=(baseline) font-size=(font_size) text-anchor="middle" {
            (shortened(&text.replace(char::is_control, " "), MAX_CAPTION_CHARS))
        }
    }
}

/// The moving parts of a replay after all of its changes.
struct LastFrame {
    pieces: BTreeMap<PieceId, (Look, Spot)>,
    /// The spots that the trail covers, with its head last.
    trail: Vec<Spot>,
}

impl LastFrame {
    fn of(replay: &Replay) -> Self {
        let mut pieces = BTreeMap::new();
        let mut trail = Vec::new();
        let mut trail_length = 1;
        for change in replay.frames.iter().flatten() {
            match *change {
                Change::Place(piece, look, spot) => {
                    pieces.insert(piece, (look, spot));
                }
                Change::Remove(piece) => {
                    pieces.remove(&piece);
                }
                Change::Hop(piece, to) | Change::Slide(piece, to) => {
                    if let Some((_, spot)) = pieces.get_mut(&piece) {
                        *spot = to;
                    }
                }
                Change::Length(length) => trail_length = length,
                Change::Advance(spot) => trail.push(spot),
                Change::Say(_) => {}
            }
        }
        trail.drain(..trail.len().saturating_sub(trail_length));
        Self { pieces, trail }
    }
}

/// Draws a replay's last frame in the same way as the player on the report's page.
fn draw_last_frame(replay: &Replay) -> Markup {
    let LastFrame { pieces, trail } = LastFrame::of(replay);
    let style_and_head = replay.trail.as_ref().zip(trail.last());
    html! {
        g transform={ "scale(" (BOARD_PIXELS / replay.size[0].max(replay.size[1])) ")" } {
            (draw_shapes(&replay.board))
            @for overlay in replay.overlays.iter().filter(|overlay| overlay.shown) { (draw_shapes(&overlay.shapes)) }
            @if let Some((style, _)) = style_and_head {
                // The first spot is repeated so that a trail of one spot still draws a dot.
                @let points = trail[..1].iter().chain(&trail).map(|&spot| coordinates(replay, spot));
                (Shape::line(points).stroke(&style.colour, style.width).svg())
            }
            @for &(look, spot) in pieces.values() { (draw_piece(replay, look, spot)) }
            @if let Some((style, &head)) = style_and_head { (draw_piece(replay, style.head, head)) }
        }
    }
}

fn coordinates(replay: &Replay, spot: Spot) -> [f32; 2] {
    replay.spots.get(spot.0).copied().unwrap_or_default()
}

fn draw_piece(replay: &Replay, look: Look, spot: Spot) -> Markup {
    let [x, y] = coordinates(replay, spot);
    let shapes = replay.looks.get(look.0).map_or(&[][..], Vec::as_slice);
    html! { g transform={ "translate(" (x) " " (y) ")" } { (draw_shapes(shapes)) } }
}

fn draw_shapes(shapes: &[Shape]) -> Markup {
    html! { @for shape in shapes { (shape.svg()) } }
}
