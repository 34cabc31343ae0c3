//! Parses numbers as spreadsheets write them, with either decimal mark and with thousands
//! separators.

use super::unit;

/// Group separators that no convention uses as a decimal mark.
const NEUTRAL_SEPARATORS: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];

/// A decimal mark. The other of the two may then separate thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum DecimalMark {
    Point,
    Comma,
}

/// The value of a field under the two possible decimal marks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum ParsedNumber {
    NotANumber,
    /// The same number under either mark, such as `1200`.
    Plain(f64),
    /// A number under only one mark, such as `0,5`.
    Marked(DecimalMark, f64),
    /// A different number under each mark, such as `1,200`.
    Ambiguous {
        point: f64,
        comma: f64,
    },
}

impl ParsedNumber {
    pub fn parse(field: &str) -> ParsedNumber {
        // Most fields are bare digits, and a file can have millions.
        if let Ok(whole) = field.parse::<u64>() {
            return ParsedNumber::Plain(whole as f64);
        }
        // Most of the rest have a point that cannot be separating thousands.
        if let Some((whole, fraction)) = field.split_once('.')
            && fraction.len() != 3
            && whole
                .bytes()
                .chain(fraction.bytes())
                .all(|byte| byte.is_ascii_digit())
            && let Ok(number @ ..f64::INFINITY) = field.parse()
        {
            return ParsedNumber::Marked(DecimalMark::Point, number);
        }
        if let Some(power) = parse_power(field) {
            return ParsedNumber::Plain(power);
        }
        match (
            parse_with_marks(field, '.', ','),
            parse_with_marks(field, ',', '.'),
        ) {
            (Some(point), Some(comma)) if point == comma => ParsedNumber::Plain(point),
            (Some(point), Some(comma)) => ParsedNumber::Ambiguous { point, comma },
            (Some(point), None) => ParsedNumber::Marked(DecimalMark::Point, point),
            (None, Some(comma)) => ParsedNumber::Marked(DecimalMark::Comma, comma),
            (None, None) => ParsedNumber::NotANumber,
        }
    }
}

/// The decimal marks that occur unambiguously in some fields.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct MarksSeen {
    point: bool,
    comma: bool,
}

impl MarksSeen {
    pub fn in_fields<'a>(fields: impl Iterator<Item = &'a str>) -> MarksSeen {
        let mut seen = MarksSeen::default();
        for field in fields {
            // Once a point has been seen, only fields with a comma can add anything.
            if field.contains(',') || (!seen.point && field.contains('.')) {
                let reading = ParsedNumber::parse(field);
                seen.point |= matches!(reading, ParsedNumber::Marked(DecimalMark::Point, _));
                seen.comma |= matches!(reading, ParsedNumber::Marked(DecimalMark::Comma, _));
            }
        }
        seen
    }

    pub fn union(all: &[MarksSeen]) -> MarksSeen {
        MarksSeen {
            point: all.iter().any(|seen| seen.point),
            comma: all.iter().any(|seen| seen.comma),
        }
    }

    /// The mark that was seen, `fallback` if neither was, or `None` if both were.
    pub fn mark_or(self, fallback: Option<DecimalMark>) -> Option<DecimalMark> {
        match (self.point, self.comma) {
            (true, false) => Some(DecimalMark::Point),
            (false, true) => Some(DecimalMark::Comma),
            (false, false) => fallback,
            (true, true) => None,
        }
    }
}

/// The decimal mark of a column such as `30`, `400`, `5,200`, whose style shows that its only mark
/// separates thousands. `None` if the column does not show that.
///
/// A column that is written to three decimals would have `30,000` for 30. A column that is written
/// to as many as each number needs would have `5,2`. So plain numbers beside a trailing zero rule
/// out both. Without a trailing zero, the numbers must rise as thousands and not as decimals.
pub(super) fn mark_implied_by_thousands<'a>(
    fields: impl Iterator<Item = &'a str>,
) -> Option<DecimalMark> {
    let mut plain_units = Vec::new();
    let mut marked = Vec::new();
    let mut as_thousands = Vec::new();
    let mut as_decimals = Vec::new();
    for field in fields {
        let (number, unit) = unit::split(field);
        match ParsedNumber::parse(number) {
            // A writer who separates thousands would have done so here.
            ParsedNumber::Plain(1_000.0..) => return None,
            ParsedNumber::Plain(value) if value > 0.0 => {
                plain_units.push(unit);
                as_thousands.push(value);
                as_decimals.push(value);
            }
            ParsedNumber::Ambiguous { point, comma } => {
                marked.push((number, unit));
                as_thousands.push(point.max(comma));
                as_decimals.push(point.min(comma));
            }
            _ => {}
        }
    }
    let shares_a_unit = marked.iter().any(|(_, unit)| plain_units.contains(unit));
    let has_trailing_zero = marked.iter().any(|(number, _)| number.ends_with('0'));
    let rises_only_as_thousands =
        marked.len() > 1 && as_thousands.is_sorted() && !as_decimals.is_sorted();
    if !shares_a_unit || !(has_trailing_zero || rises_only_as_thousands) {
        return None;
    }
    if marked.iter().all(|(number, _)| number.contains(',')) {
        Some(DecimalMark::Point)
    } else if marked.iter().all(|(number, _)| number.contains('.')) {
        Some(DecimalMark::Comma)
    } else {
        None
    }
}

/// Whether a field is a number, with a unit or without.
pub fn is_number(field: &str) -> bool {
    let (number, unit) = unit::split(field);
    ParsedNumber::parse(number) != ParsedNumber::NotANumber && unit::lookup(unit).is_some()
}

/// Parses a size that stands alone, such as `1e6`, `2^20`, `64k` or `50,000`. A size is seldom a
/// fraction, so a comma before three digits separates thousands.
pub fn parse_size(text: &str) -> Option<f64> {
    let (number, name) = unit::split(text.trim());
    let (_, unit_size) = unit::lookup(name)?;
    let number = match ParsedNumber::parse(number) {
        ParsedNumber::NotANumber => return None,
        ParsedNumber::Plain(number)
        | ParsedNumber::Marked(_, number)
        | ParsedNumber::Ambiguous { point: number, .. } => number,
    };
    let size = number * unit_size;
    (size > 0.0 && size.is_finite()).then_some(size)
}

/// The value of a size written as `2^10`, `2**10` or `1<<10`.
fn parse_power(field: &str) -> Option<f64> {
    let operands = |operator| {
        let (left, right) = field.split_once(operator)?;
        Some((
            f64::from(left.parse::<u32>().ok()?),
            f64::from(right.parse::<u32>().ok()?),
        ))
    };
    let value = match operands("^").or_else(|| operands("**")) {
        Some((base, exponent)) => libm::pow(base, exponent),
        None => operands("<<").map(|(factor, shift)| factor * libm::exp2(shift))?,
    };
    value.is_finite().then_some(value)
}

/// Parses a finite number with the given decimal mark and thousands separator.
fn parse_with_marks(field: &str, decimal: char, thousands: char) -> Option<f64> {
    let (sign, unsigned) = match field.strip_prefix(['-', '−']) {
        Some(unsigned) => (-1.0, unsigned),
        None => (1.0, field.strip_prefix('+').unwrap_or(field)),
    };
    let (digits, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = digits.split_once(decimal).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole
        .split(|c| c == thousands || NEUTRAL_SEPARATORS.contains(&c))
        .collect();
    let are_digits = groups
        .iter()
        .chain([&fraction])
        .all(|part| part.bytes().all(|b| b.is_ascii_digit()));
    let is_well_grouped = groups.len() == 1
        || (digits == unsigned
            && (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3));
    if !are_digits || !is_well_grouped {
        return None;
    }
    let number: f64 = format!("{}.{fraction}e{exponent}", groups.concat())
        .parse()
        .ok()?;
    // Adding zero turns -0 into 0.
    number.is_finite().then_some(sign * number + 0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_parsed_under_both_decimal_marks() {
        let cases = [
            ("12", ParsedNumber::Plain(12.0)),
            ("−3", ParsedNumber::Plain(-3.0)),
            ("1E+03", ParsedNumber::Plain(1000.0)),
            ("1\u{a0}000", ParsedNumber::Plain(1000.0)),
            ("2^10", ParsedNumber::Plain(1024.0)),
            ("10**3", ParsedNumber::Plain(1000.0)),
            ("3<<4", ParsedNumber::Plain(48.0)),
            (".5", ParsedNumber::Marked(DecimalMark::Point, 0.5)),
            ("0.125", ParsedNumber::Marked(DecimalMark::Point, 0.125)),
            ("1.234e3", ParsedNumber::Marked(DecimalMark::Point, 1234.0)),
            (
                "1,234,567",
                ParsedNumber::Marked(DecimalMark::Point, 1_234_567.0),
            ),
            ("1,234.5", ParsedNumber::Marked(DecimalMark::Point, 1234.5)),
            ("1.234,5", ParsedNumber::Marked(DecimalMark::Comma, 1234.5)),
            (
                "1234,567",
                ParsedNumber::Marked(DecimalMark::Comma, 1234.567),
            ),
            (
                "1,250",
                ParsedNumber::Ambiguous {
                    point: 1250.0,
                    comma: 1.25,
                },
            ),
            (
                "1.000",
                ParsedNumber::Ambiguous {
                    point: 1.0,
                    comma: 1000.0,
                },
            ),
        ];
        for (field, reading) in cases {
            assert_eq!(ParsedNumber::parse(field), reading, "{field}");
        }
    }

    #[test]
    fn what_only_looks_like_a_number_is_refused() {
        for field in [
            "", "-", ".", "e5", "NaN", "inf", "1e999", "12 ms", "1 2", "1.2.3", "3-", "(3)", "--3",
        ] {
            assert_eq!(
                ParsedNumber::parse(field),
                ParsedNumber::NotANumber,
                "{field}"
            );
        }
    }
}
