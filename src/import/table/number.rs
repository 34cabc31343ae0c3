//! Numbers as spreadsheets write them, with either decimal mark and with grouped thousands.

use super::unit;

/// Group separators that no convention uses as a decimal mark.
const NEUTRAL_SEPARATORS: [char; 7] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’', '_'];

/// A decimal mark. The other of the two may then separate thousands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Point,
    Comma,
}

/// What a field could mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    NotANumber,
    /// The same under either mark, as `1200` is.
    Plain(f64),
    /// A number under one mark only, as `0,5` is.
    Marked(Mark, f64),
    /// A different number under each, as `1,200` is.
    Ambiguous {
        point: f64,
        comma: f64,
    },
}

impl Reading {
    pub fn of(field: &str) -> Reading {
        // Most fields are bare digits, and a file can have millions.
        if let Ok(whole) = field.parse::<u64>() {
            return Reading::Plain(whole as f64);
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
            return Reading::Marked(Mark::Point, number);
        }
        if let Some(power) = power(field) {
            return Reading::Plain(power);
        }
        match (read(field, '.', ','), read(field, ',', '.')) {
            (Some(point), Some(comma)) if point == comma => Reading::Plain(point),
            (Some(point), Some(comma)) => Reading::Ambiguous { point, comma },
            (Some(point), None) => Reading::Marked(Mark::Point, point),
            (None, Some(comma)) => Reading::Marked(Mark::Comma, comma),
            (None, None) => Reading::NotANumber,
        }
    }
}

/// The decimal marks that some fields leave no doubt about.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Evidence {
    point: bool,
    comma: bool,
}

impl Evidence {
    pub fn of<'a>(fields: impl Iterator<Item = &'a str>) -> Evidence {
        let mut seen = Evidence::default();
        for field in fields {
            // Once a point has been seen, only a comma is worth the time to read.
            if field.contains(',') || (!seen.point && field.contains('.')) {
                let reading = Reading::of(field);
                seen.point |= matches!(reading, Reading::Marked(Mark::Point, _));
                seen.comma |= matches!(reading, Reading::Marked(Mark::Comma, _));
            }
        }
        seen
    }

    pub fn joined(all: &[Evidence]) -> Evidence {
        Evidence {
            point: all.iter().any(|it| it.point),
            comma: all.iter().any(|it| it.comma),
        }
    }

    /// The one mark that was seen; `fallback` if none was, and `None` if both were.
    pub fn mark_or(self, fallback: Option<Mark>) -> Option<Mark> {
        match (self.point, self.comma) {
            (true, false) => Some(Mark::Point),
            (false, true) => Some(Mark::Comma),
            (false, false) => fallback,
            (true, true) => None,
        }
    }
}

/// Whether a field is a number, with a unit or without.
pub(super) fn is_number(field: &str) -> bool {
    let (number, unit) = unit::split(field);
    Reading::of(number) != Reading::NotANumber && unit::named(unit).is_some()
}

/// The value of a size written as `2^10`, `2**10` or `1<<10`.
fn power(field: &str) -> Option<f64> {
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

/// The finite number in `field` under one convention.
fn read(field: &str, decimal: char, thousands: char) -> Option<f64> {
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
    fn a_field_has_every_reading_that_some_convention_gives_it() {
        let cases = [
            ("12", Reading::Plain(12.0)),
            ("−3", Reading::Plain(-3.0)),
            ("1E+03", Reading::Plain(1000.0)),
            ("1\u{a0}000", Reading::Plain(1000.0)),
            ("2^10", Reading::Plain(1024.0)),
            ("10**3", Reading::Plain(1000.0)),
            ("3<<4", Reading::Plain(48.0)),
            (".5", Reading::Marked(Mark::Point, 0.5)),
            ("0.125", Reading::Marked(Mark::Point, 0.125)),
            ("1.234e3", Reading::Marked(Mark::Point, 1234.0)),
            ("1,234,567", Reading::Marked(Mark::Point, 1_234_567.0)),
            ("1,234.5", Reading::Marked(Mark::Point, 1234.5)),
            ("1.234,5", Reading::Marked(Mark::Comma, 1234.5)),
            ("1234,567", Reading::Marked(Mark::Comma, 1234.567)),
            (
                "1,250",
                Reading::Ambiguous {
                    point: 1250.0,
                    comma: 1.25,
                },
            ),
            (
                "1.000",
                Reading::Ambiguous {
                    point: 1.0,
                    comma: 1000.0,
                },
            ),
        ];
        for (field, reading) in cases {
            assert_eq!(Reading::of(field), reading, "{field}");
        }
    }

    #[test]
    fn what_only_looks_like_a_number_is_refused() {
        for field in [
            "", "-", ".", "e5", "NaN", "inf", "1e999", "12 ms", "1 2", "1.2.3", "3-", "(3)", "--3",
        ] {
            assert_eq!(Reading::of(field), Reading::NotANumber, "{field}");
        }
    }
}
