//! Filling in the placeholders in a command's words, such as `{n}`.

use crate::model::spec::Values;
use crate::support::error::{Error, Result, unknown};

/// The placeholder for the file that a generator has printed, unless a parameter has that name.
pub const INPUT: &str = "input";

/// Replaces `{name}`, `{seed}` and `{trial}` in `word` with their values. `{{` and `}}` stand for
/// literal braces.
pub fn fill(word: &str, values: &Values, seed: u32, trial: u64) -> Result<String> {
    let mut filled = String::new();
    let mut rest = word;
    while let Some(start) = rest.find(['{', '}']) {
        let (plain, marked) = rest.split_at(start);
        filled += plain;
        let (brace, after) = marked.split_at(1);
        if brace == "}" || after.starts_with('{') {
            filled += brace;
            rest = after.strip_prefix(brace).unwrap_or(after);
            continue;
        }
        let (name, after) = after.split_once('}').ok_or_else(|| {
            Error::new(format!(
                "{word:?} has an unclosed {{; write {{{{ for a brace"
            ))
        })?;
        filled += &match (name, values.find(name)) {
            // An agent may have a setting called `seed`, though no parameter has that name.
            (_, Some(value)) => value.to_string(),
            ("seed", None) => seed.to_string(),
            ("trial", None) => trial.to_string(),
            (INPUT, None) => {
                return Err(Error::new(
                    "{input} is the file that a `generator` prints, but no `generator` is set",
                ));
            }
            (_, None) => {
                let names = values.iter().map(|(name, _)| name).chain(["seed", "trial"]);
                return Err(Error::new(format!(
                    "{} (write {{{{ for a brace)",
                    unknown("placeholder", name, names)
                )));
            }
        };
        rest = after;
    }
    Ok(filled + rest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::spec::Value;

    #[test]
    fn placeholders_are_filled_once_and_doubled_braces_are_braces() {
        let mut values = Values::default();
        values.push("n", Value::Text("{seed}".into()));
        let filled = fill("{{{n}}}-{seed}-{trial}-{{n}}-}", &values, 9, 2).unwrap();
        assert_eq!(filled, "{{seed}}-9-2-{n}-}");
        assert!(
            fill("{m}", &values, 9, 2)
                .unwrap_err()
                .to_string()
                .contains("placeholder \"m\"")
        );
        assert!(
            fill("{n", &values, 9, 2)
                .unwrap_err()
                .to_string()
                .contains("unclosed")
        );
    }
}
