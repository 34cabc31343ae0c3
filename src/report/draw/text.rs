//! Measuring, wrapping and placing text. plotters can neither measure it nor break a line.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::canvas::{Area, Drawn, FAINT, FINENESS, INK, Point, fine_point};
use crate::model::scene::FONT_FAMILIES;
use crate::model::wording::shortened;
use crate::support::font;

/// 8.25 pt, since journals ask for 8 or more.
const SMALLEST: f64 = 11.0;
pub const TITLE: Font = Font {
    size: 13.0,
    colour: INK,
    is_bold: true,
};
pub const HEADING: Font = Font {
    size: SMALLEST,
    colour: INK,
    is_bold: true,
};
pub const LABEL: Font = Font {
    size: SMALLEST,
    colour: INK,
    is_bold: false,
};
pub const FOOTNOTE: Font = Font {
    size: SMALLEST,
    colour: FAINT,
    is_bold: false,
};

const LINE_SPACING: f64 = 1.25;
/// plotters divides every font size by this.
const FONT_SHRINKAGE: f64 = 1.24;
/// More than anyone writes, but a parameter's value can be a whole file.
const MAX_LETTERS: usize = 600;

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f64,
    pub colour: RGBColor,
    pub is_bold: bool,
}

pub struct Paragraph {
    lines: Vec<String>,
    font: Font,
}

impl Font {
    pub fn style(self) -> TextStyle<'static> {
        let weight = if self.is_bold {
            FontStyle::Bold
        } else {
            FontStyle::Normal
        };
        let size = self.size * FINENESS * FONT_SHRINKAGE;
        FontDesc::new(FontFamily::Name(FONT_FAMILIES), size, weight).color(&self.colour)
    }

    pub fn width(self, text: &str) -> f64 {
        text.chars()
            .map(|letter| font::letter_width(letter, self.is_bold))
            .sum::<f64>()
            * self.size
    }

    pub fn line_height(self) -> f64 {
        LINE_SPACING * self.size
    }

    /// All of `text`, in lines that fit `room`. A word is broken only if it fits no line.
    pub fn paragraph(self, text: &str, room: f64) -> Paragraph {
        let mut lines: Vec<String> = Vec::new();
        for word in printable(text).split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}")) <= room => {
                    *line += &format!(" {word}")
                }
                _ => lines.extend(self.pieces(word, room)),
            }
        }
        Paragraph { lines, font: self }
    }

    fn pieces(self, mut word: &str, room: f64) -> Vec<String> {
        let mut pieces = Vec::new();
        while self.width(word) > room && word.chars().nth(1).is_some() {
            let ends = word.char_indices().map(|(index, _)| index).skip(1);
            let fitting = Vec::from_iter(ends.take_while(|&end| self.width(&word[..end]) <= room));
            let joint = fitting
                .iter()
                .rfind(|&&end| word[..end].ends_with(['-', '_', '.', '/']));
            let end = joint
                .or(fitting.last())
                .map_or(word.ceil_char_boundary(1), |&end| end);
            pieces.push(word[..end].to_owned());
            word = &word[end..];
        }
        pieces.push(word.to_owned());
        pieces
    }
}

/// Without what XML has no way to hold.
pub fn printable(text: &str) -> String {
    let is_barred = |sign: char| sign.is_control() || matches!(sign, '\u{fffe}' | '\u{ffff}');
    shortened(text, MAX_LETTERS).replace(is_barred, " ")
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

    /// `anchor` says which part of each line is at `x`.
    pub fn draw(&self, area: &Area, (x, top): Point, anchor: HPos) {
        let style = self.font.style().pos(Pos::new(anchor, VPos::Center));
        for (offset, line) in self.middles() {
            area.draw_text(line, &style, fine_point((x, top + offset)))
                .drawn();
        }
    }

    /// To be read upwards, with each line centred on `y`.
    pub fn draw_upright(&self, area: &Area, (left, y): Point) {
        let style = self.font.style().pos(Pos::new(HPos::Center, VPos::Center));
        let style = style.transform(FontTransform::Rotate270);
        for (offset, line) in self.middles() {
            area.draw_text(line, &style, fine_point((left + offset, y)))
                .drawn();
        }
    }

    fn middles(&self) -> impl Iterator<Item = (f64, &String)> {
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
        for room in [15.0, 40.0, 90.0, 400.0] {
            let paragraph = LABEL.paragraph(text, room);
            assert!(paragraph.width() <= room);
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
