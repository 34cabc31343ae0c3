//! Measures, wraps and draws text. plotters can neither measure text nor break lines.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Area, BACKEND_UNITS_PER_PIXEL, ExpectDrawn, FAINT, INK, Xy, backend_point};
use crate::model::scene::FONT_FAMILIES;
use crate::model::wording::shortened;
use crate::support::font;

/// The smallest font size, in pixels. This is 8.25 pt, and journals ask for 8 pt or more.
const MIN_FONT_SIZE: f64 = 11.0;
pub const TITLE: Font = Font {
    size: 13.0,
    colour: INK,
    is_bold: true,
};
pub const HEADING: Font = Font {
    size: MIN_FONT_SIZE,
    colour: INK,
    is_bold: true,
};
pub const LABEL: Font = Font {
    size: MIN_FONT_SIZE,
    colour: INK,
    is_bold: false,
};
pub const FOOTNOTE: Font = Font {
    size: MIN_FONT_SIZE,
    colour: FAINT,
    is_bold: false,
};

/// The height of a line, as a multiple of the font size.
const LINE_SPACING: f64 = 1.25;
/// plotters divides every font size by this.
const PLOTTERS_FONT_DIVISOR: f64 = 1.24;
/// Longer text is truncated. No title is this long, but a parameter's value can be a whole file.
const MAX_CHARS: usize = 600;

/// A text style, with its size in pixels.
#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub colour: RGBColor,
    pub is_bold: bool,
}

/// Text that has been wrapped into lines.
pub struct Paragraph {
    lines: Vec<String>,
    font: Font,
}

impl Font {
    /// Converts the font to a plotters style.
    pub fn style(self) -> TextStyle<'static> {
        let weight = if self.is_bold {
            FontStyle::Bold
        } else {
            FontStyle::Normal
        };
        let size = self.size * BACKEND_UNITS_PER_PIXEL * PLOTTERS_FONT_DIVISOR;
        FontDesc::new(FontFamily::Name(FONT_FAMILIES), size, weight).color(&self.colour)
    }

    /// Returns the width of `text` on one line, in pixels.
    pub fn width(self, text: &str) -> f64 {
        text.chars()
            .map(|letter| font::letter_width(letter, self.is_bold))
            .sum::<f64>()
            * self.size
    }

    pub fn line_height(self) -> f64 {
        LINE_SPACING * self.size
    }

    /// Wraps `text` into lines of `max_width`. A word is split only if it is longer than a line.
    pub fn paragraph(self, text: &str, max_width: f64) -> Paragraph {
        let mut lines: Vec<String> = Vec::new();
        for word in printable(text).split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}")) <= max_width => {
                    *line += &format!(" {word}")
                }
                _ => lines.extend(self.split_word(word, max_width)),
            }
        }
        Paragraph { lines, font: self }
    }

    /// Splits a word into pieces that fit `max_width`, after punctuation where possible.
    fn split_word(self, mut word: &str, max_width: f64) -> Vec<String> {
        let mut pieces = Vec::new();
        while self.width(word) > max_width && word.chars().nth(1).is_some() {
            let ends = word.char_indices().map(|(index, _)| index).skip(1);
            let fitting: Vec<usize> = ends
                .take_while(|&end| self.width(&word[..end]) <= max_width)
                .collect();
            let after_punctuation = fitting
                .iter()
                .rfind(|&&end| word[..end].ends_with(['-', '_', '.', '/']));
            let end = after_punctuation
                .or(fitting.last())
                .map_or(word.ceil_char_boundary(1), |&end| end);
            pieces.push(word[..end].to_owned());
            word = &word[end..];
        }
        pieces.push(word.to_owned());
        pieces
    }
}

/// Truncates very long text, and replaces characters that XML cannot hold with spaces.
pub fn printable(text: &str) -> String {
    let is_invalid =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    shortened(text, MAX_CHARS).replace(is_invalid, " ")
}

impl Paragraph {
    pub fn width(&self) -> f64 {
        self.lines
            .iter()
            .map(|line| self.font.width(line))
            .fold(0.0, f64::max)
    }

    pub fn height(&self) -> f64 {
        self.lines.len() as f64 * self.font.line_height()
    }

    /// Draws the lines downwards from `top`. `anchor` says which part of each line is at `x`.
    pub fn draw(&self, area: &Area, (x, top): Xy, anchor: HPos) {
        let style = self.font.style().pos(Pos::new(anchor, VPos::Center));
        for (offset, line) in self.line_centres() {
            area.draw_text(line, &style, backend_point((x, top + offset)))
                .expect_drawn();
        }
    }

    /// Draws the text rotated to read upwards, with each line centred on `y`.
    pub fn draw_rotated(&self, area: &Area, (left, y): Xy) {
        let style = self.font.style().pos(Pos::new(HPos::Center, VPos::Center));
        let style = style.transform(FontTransform::Rotate270);
        for (offset, line) in self.line_centres() {
            area.draw_text(line, &style, backend_point((left + offset, y)))
                .expect_drawn();
        }
    }

    /// Returns each line with the distance from the top of the paragraph to its centre.
    fn line_centres(&self) -> impl Iterator<Item = (f64, &String)> {
        (0..)
            .map(|line| (f64::from(line) + 0.5) * self.font.line_height())
            .zip(&self.lines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_loses_no_letter_and_overruns_no_line() {
        let text =
            "astar-forward.node_cap = 1,000 比較する三つのエージェントの平均得点 WWWWWWWWWWWWWWWW";
        for max_width in [15.0, 40.0, 90.0, 400.0] {
            let paragraph = LABEL.paragraph(text, max_width);
            assert!(paragraph.width() <= max_width);
            assert_eq!(
                paragraph.lines.concat().replace(' ', ""),
                text.replace(' ', "")
            );
        }
        assert_eq!(
            LABEL.paragraph("astar-forward", 60.0).lines,
            ["astar-", "forward"]
        );
    }
}
