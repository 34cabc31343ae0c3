//! Takes the parameters out of a benchmark's name, such as `BM_sort/1024/threads:2`.

use super::export::Entry;
use crate::table::unit::{self, Measure};

impl Entry {
    /// Each part between slashes that ends in a number is a parameter: `size=64` is called `size`,
    /// and bare numbers `n`, `n2` and so on.
    pub(super) fn named(line: u64, name: &str) -> Entry {
        let parts: Vec<&str> = name.split('/').collect();
        // The digits of `Sha256/1024` are no size, but those of `Sort1000` are.
        let skipped = usize::from(parts[1..].iter().any(|part| split(part).is_some()));
        let mut entry = Entry { line, ..Entry::default() };
        let mut template = Vec::new();
        for (index, part) in parts.into_iter().enumerate() {
            let Some((prefix, number)) = split(part).filter(|_| index >= skipped) else {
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
            template.push(format!("{prefix}{{{key}}}"));
            entry.parameters.push((key, number.to_owned()));
        }
        Entry { name: template.join("/"), ..entry }
    }
}

/// What comes before the number that ends `part`, and that number with any multiplier or unit.
fn split(part: &str) -> Option<(&str, &str)> {
    let (digits, unit) = unit::split(part);
    unit::named(unit).filter(|(measure, _)| *measure != Measure::Seconds)?;
    let is_digit = |c: char| c.is_ascii_digit() || c == '.';
    let mut prefix = digits.trim_end_matches(is_digit);
    let mantissa = prefix.trim_end_matches('+').strip_suffix('e');
    if let Some(mantissa) = mantissa.filter(|mantissa| mantissa.ends_with(is_digit)) {
        prefix = mantissa.trim_end_matches(is_digit);
    }
    digits[prefix.len()..].parse::<f64>().is_ok().then(|| part.split_at(prefix.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_numbers_in_a_name_become_parameters() {
        let cases = [
            ("BM_sha256/1024/real_time", "BM_sha256/{n}/real_time", "n=1024"),
            ("BM_copy/8k/2/threads:4", "BM_copy/{n}/{n2}/threads:{threads}", "n=8k n2=2 threads=4"),
            ("BenchmarkSort1e6", "BenchmarkSort{n}", "n=1e6"),
            ("BenchmarkSort/size=64/sorted", "BenchmarkSort/size={size}/sorted", "size=64"),
            ("BenchmarkRead/size64KB", "BenchmarkRead/size{n}", "n=64KB"),
            ("fib 20", "fib {n}", "n=20"),
            ("BM_empty", "BM_empty", ""),
        ];
        for (name, template, parameters) in cases {
            let entry = Entry::named(1, name);
            let found: Vec<_> =
                entry.parameters.iter().map(|(key, value)| format!("{key}={value}")).collect();
            assert_eq!((entry.name.as_str(), found.join(" ").as_str()), (template, parameters));
        }
    }
}
