//! Takes the parameters out of a benchmark's name, such as `BM_sort/1024/threads:2`.

use super::export::Entry;
use crate::import::table::unit::{self, Measure};

/// Operators by which a size may be written as a power.
const POWERS: [&str; 3] = ["^", "**", "<<"];

/// How one file writes the numbers in its benchmarks' names.
pub struct Naming {
    /// The signs that it puts between thousands.
    separators: Vec<char>,
}

impl Naming {
    /// `128_256` may be one number or two. It is one in a file that also has the likes of `1_000`
    /// or `4_096`, since a number of its own would not start with a zero.
    pub fn of(text: &str) -> Self {
        let has_padded_group = |&separator: &char| {
            text.match_indices(separator).any(|(at, _)| {
                let after = &text[at + 1..];
                let digits = after.bytes().take_while(u8::is_ascii_digit).count();
                text[..at].ends_with(is_digit) && digits == 3 && after.starts_with('0')
            })
        };
        Self {
            separators: ['_', ',', '\'']
                .into_iter()
                .filter(has_padded_group)
                .collect(),
        }
    }

    /// Each part between slashes that ends in a number is a parameter: `size=64` is called `size`,
    /// and bare numbers `n`, `n2` and so on.
    pub fn entry(&self, line: u64, name: &str) -> Entry {
        let parts: Vec<&str> = name.split('/').collect();
        // The digits of `Sha256/1024` are no size, but those of `Sort1000` are.
        let skipped = usize::from(parts[1..].iter().any(|part| self.split(part).is_some()));
        let mut entry = Entry {
            line,
            ..Entry::default()
        };
        let mut template = Vec::new();
        for (index, part) in parts.into_iter().enumerate() {
            let Some(Part {
                prefix,
                number,
                suffix,
            }) = self.split(part).filter(|_| index >= skipped)
            else {
                template.push(part.to_owned());
                continue;
            };
            let stem = match prefix.strip_suffix([':', '=']) {
                Some(stem) if !stem.is_empty() => stem,
                _ => "n",
            };
            let keys =
                std::iter::once(stem.to_owned()).chain((2..).map(|count| format!("{stem}{count}")));
            let mut free =
                keys.filter(|key| entry.parameters.iter().all(|(other, _)| other != key));
            let key = free.next().unwrap_or_default();
            template.push(format!("{prefix}{{{key}}}{suffix}"));
            entry.parameters.push((key, number));
        }
        Entry {
            name: template.join("/"),
            ..entry
        }
    }

    /// `None` unless `part` ends in a number, or in a C++ template whose last argument is one.
    fn split<'a>(&self, part: &'a str) -> Option<Part<'a>> {
        let (body, suffix) = part.split_at(part.trim_end_matches('>').len());
        let (digits, unit) = unit::split(body);
        unit::named(unit).filter(|(measure, _)| *measure != Measure::Seconds)?;
        let prefix = self.without_last_number(digits)?;
        if !suffix.is_empty() && !prefix.ends_with(['<', ',', ' ']) {
            return None;
        }
        Some(Part {
            prefix,
            number: body[prefix.len()..].replace(&self.separators[..], ""),
            suffix,
        })
    }

    /// `text` without the number that it ends in, such as `64`, `1e6`, `2^10` or `1_000`.
    fn without_last_number<'a>(&self, text: &'a str) -> Option<&'a str> {
        let is_decimal = |sign: char| is_digit(sign) || sign == '.';
        let mut prefix = text.trim_end_matches(is_decimal);
        let mantissa = prefix.trim_end_matches('+').strip_suffix('e');
        if let Some(mantissa) = mantissa.filter(|mantissa| mantissa.ends_with(is_decimal)) {
            prefix = mantissa.trim_end_matches(is_decimal);
        }
        text[prefix.len()..].parse::<f64>().ok()?;
        let base = POWERS
            .iter()
            .find_map(|operator| prefix.strip_suffix(operator));
        if let Some(base) = base.filter(|base| base.ends_with(is_digit)) {
            return Some(base.trim_end_matches(is_digit));
        }
        let mut group_digits = text.len() - prefix.len();
        while group_digits == 3
            && let Some(before) = prefix.strip_suffix(&self.separators[..])
        {
            let rest = before.trim_end_matches(is_digit);
            group_digits = before.len() - rest.len();
            if (1..=3).contains(&group_digits) {
                prefix = rest;
            }
        }
        Some(prefix)
    }
}

/// A part of a name, split around its number.
struct Part<'a> {
    prefix: &'a str,
    /// With any multiplier or unit, and without separators between thousands.
    number: String,
    suffix: &'a str,
}

fn is_digit(sign: char) -> bool {
    sign.is_ascii_digit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_in_a_name_become_parameters() {
        let cases = [
            (
                "BM_sha256/1024/real_time",
                "BM_sha256/{n}/real_time",
                "n=1024",
            ),
            (
                "BM_copy/8k/2/threads:4",
                "BM_copy/{n}/{n2}/threads:{threads}",
                "n=8k n2=2 threads=4",
            ),
            ("BenchmarkSort1e6", "BenchmarkSort{n}", "n=1e6"),
            (
                "BenchmarkSort/size=64/sorted",
                "BenchmarkSort/size={size}/sorted",
                "size=64",
            ),
            ("BenchmarkRead/size64KB", "BenchmarkRead/size{n}", "n=64KB"),
            ("fib 20", "fib {n}", "n=20"),
            ("Scan/size=2^10", "Scan/size={size}", "size=2^10"),
            ("scan/1<<10", "scan/{n}", "n=1<<10"),
            ("walk_12_000_500", "walk_{n}", "n=12000500"),
            ("walk/1,000", "walk/{n}", "n=1000"),
            ("multiply/128_256", "multiply/128_{n}", "n=256"),
            ("BM_root<wide<100>>", "BM_root<wide<{n}>>", "n=100"),
            ("BM_root<int32>", "BM_root<int32>", ""),
            ("BM_empty", "BM_empty", ""),
        ];
        for (name, template, parameters) in cases {
            let entry = Naming::of(name).entry(1, name);
            let found: Vec<_> = entry
                .parameters
                .iter()
                .map(|(key, value)| format!("{key}={value}"))
                .collect();
            assert_eq!(
                (entry.name.as_str(), found.join(" ").as_str()),
                (template, parameters)
            );
        }
    }
}
