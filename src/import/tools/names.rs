//! Takes the parameters out of a benchmark's name, such as `BM_sort/1024/threads:2`.

use super::export::ExportEntry;
use crate::import::table::unit::{self, Measure};

/// Operators by which a size may be written as a power.
const POWER_OPERATORS: [&str; 3] = ["^", "**", "<<"];

/// Parses the benchmark names of one file.
pub struct NameParser {
    /// The characters that the file uses as thousands separators.
    separators: Vec<char>,
}

impl NameParser {
    /// Detects the thousands separators of `text`. `128_256` may be one number or two. It counts as
    /// one if the file also has a number such as `1_000` or `4_096`, because a separate number
    /// would not start with a zero.
    pub fn for_file(text: &str) -> Self {
        let separators = ['_', ',', '\'']
            .into_iter()
            .filter(|&separator| has_zero_padded_group(text, separator))
            .collect();
        Self { separators }
    }

    /// Splits a name into a template and parameters. Each part between slashes that ends in a
    /// number is a parameter: `size=64` is called `size`, and bare numbers are called `n`, `n2` and
    /// so on.
    pub fn parse(&self, line: u64, name: &str) -> ExportEntry {
        let parts: Vec<&str> = name.split('/').collect();
        // The 1000 of `Sort1000` is a size, but the 256 of `Sha256/1024` is not. So the first part
        // is skipped if a later one has a number.
        let skipped = usize::from(parts[1..].iter().any(|part| self.split(part).is_some()));
        let mut entry = ExportEntry {
            line,
            ..ExportEntry::default()
        };
        let mut template = Vec::new();
        for (index, part) in parts.into_iter().enumerate() {
            let split = if index < skipped {
                None
            } else {
                self.split(part)
            };
            let Some(NamePart {
                prefix,
                number,
                suffix,
            }) = split
            else {
                template.push(part.to_owned());
                continue;
            };
            let stem = match prefix.strip_suffix([':', '=']) {
                Some(stem) if !stem.is_empty() => stem,
                _ => "n",
            };
            let key = unused_key(&entry, stem);
            template.push(format!("{prefix}{{{key}}}{suffix}"));
            entry.add_parameter(key, number);
        }
        ExportEntry {
            name: template.join("/"),
            ..entry
        }
    }

    /// Splits `part` around its final number, which may be the last argument of a C++ template.
    /// Returns `None` if there is no such number.
    fn split<'a>(&self, part: &'a str) -> Option<NamePart<'a>> {
        let (body, suffix) = part.split_at(part.trim_end_matches('>').len());
        let (digits, unit) = unit::split(body);
        let (measure, _) = unit::lookup(unit)?;
        if measure == Measure::Seconds {
            return None;
        }
        let prefix = self.without_last_number(digits)?;
        if !suffix.is_empty() && !prefix.ends_with(['<', ',', ' ']) {
            return None;
        }
        Some(NamePart {
            prefix,
            number: body[prefix.len()..].replace(&self.separators[..], ""),
            suffix,
        })
    }

    /// `text` without the number that it ends in, such as `64`, `1e6`, `2^10` or `1_000`.
    fn without_last_number<'a>(&self, text: &'a str) -> Option<&'a str> {
        let is_decimal = |character: char| is_digit(character) || character == '.';
        let mut prefix = text.trim_end_matches(is_decimal);
        let mantissa = prefix.trim_end_matches('+').strip_suffix('e');
        if let Some(mantissa) = mantissa.filter(|mantissa| mantissa.ends_with(is_decimal)) {
            prefix = mantissa.trim_end_matches(is_decimal);
        }
        text[prefix.len()..].parse::<f64>().ok()?;
        let base = POWER_OPERATORS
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
struct NamePart<'a> {
    prefix: &'a str,
    /// The number with any multiplier or unit, and without thousands separators.
    number: String,
    suffix: &'a str,
}

/// Whether `text` has a digit, then `separator`, then exactly three digits that start with a zero.
fn has_zero_padded_group(text: &str, separator: char) -> bool {
    text.match_indices(separator).any(|(index, _)| {
        let after = &text[index + 1..];
        let digits = after.bytes().take_while(u8::is_ascii_digit).count();
        text[..index].ends_with(is_digit) && digits == 3 && after.starts_with('0')
    })
}

/// The first of `stem`, `stem2`, `stem3` and so on that is not yet a parameter of `entry`.
fn unused_key(entry: &ExportEntry, stem: &str) -> String {
    let mut key = stem.to_owned();
    let mut count = 1;
    while entry.has_parameter(&key) {
        count += 1;
        key = format!("{stem}{count}");
    }
    key
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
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
            let entry = NameParser::for_file(name).parse(1, name);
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
