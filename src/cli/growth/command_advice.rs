//! What `growth` advises about a command, in terms of its own flags.

use std::path::Path;

use crate::programs::size_search::{Resource, SearchOutcome, SizeSearch, advice};
use crate::programs::with_advice;
use crate::stats::growth::{Finding, Verdict};

/// The classes that reading or building an input has by itself.
const SET_UP_CLASSES: [&str; 2] = ["n", "n log n"];
/// Start-up dominates a metric if it is over this share of the value at the largest size.
const MAX_START_UP_SHARE: f64 = 0.5;

/// The interpreters whose functions `growth` measures, with the endings of their source files.
const INTERPRETERS: [(&str, &[&str]); 5] = [
    ("python", &["py"]),
    ("py", &["py"]),
    ("java", &["java"]),
    ("node", &["js", "mjs"]),
    ("nodejs", &["js", "mjs"]),
];

/// The target `FILE:FUNCTION` that measures `function` alone, if the command runs Python, Java or Node.
pub fn function_target(command: &[String], function: &str) -> Option<String> {
    let program = Path::new(command.first()?).file_stem()?.to_str()?;
    let program = program.trim_end_matches(|letter: char| letter.is_ascii_digit());
    for (interpreter, endings) in INTERPRETERS {
        let is_source = |word: &String| {
            let ending = Path::new(word).extension().unwrap_or_default();
            endings.iter().any(|&known| ending == known)
        };
        if program == interpreter || is_source(&command[0]) {
            let source = command.iter().find(|word| is_source(word)).cloned();
            let source = source.unwrap_or_else(|| format!("FILE.{}", endings[0]));
            return Some(format!("{source}:{function}"));
        }
    }
    None
}

/// A sentence that points to measuring one function, if start-up or set-up may have decided the
/// finding on `time`.
pub fn function_form(
    search: &SizeSearch,
    outcome: &SearchOutcome,
    time: &Finding,
) -> Option<String> {
    const REASON: &str =
        "This measures the whole program, with its start-up and the making of its input.";
    let request = search.request;
    if !request.judges_whole_count() {
        return None;
    }
    if let Some(target) = function_target(&request.command, "FUNCTION") {
        return Some(format!(
            "{REASON} To measure one function alone: ludometer growth {target}"
        ));
    }
    let growth = time.growth();
    let at_top = growth.fitted(outcome.sweep.largest() as f64);
    let start_up_dominates = match (&growth.fit, at_top) {
        _ if growth.best.as_deref() == Some("1") => true,
        (Some(fit), Some(value)) => fit.fixed_part > MAX_START_UP_SHARE * value,
        _ => true,
    };
    let mut classes = growth.plausible.iter();
    let may_be_set_up = classes.any(|class| SET_UP_CLASSES.contains(&class.as_str()));
    if time.verdict == Some(Verdict::Supported) || !(start_up_dominates || may_be_set_up) {
        return None;
    }
    Some(format!(
        "{REASON} To count inside one function of a compiled program, add --function NAME."
    ))
}

/// The note of a `finding` that no claim has judged, with our flags in place of its advice to choose
/// other sizes.
pub fn note(
    search: &SizeSearch,
    outcome: &SearchOutcome,
    resource: Resource,
    finding: &Finding,
) -> String {
    let mut finding = finding.clone();
    finding.advise(&advice::to_settle(search, outcome, resource));
    finding.note
}

/// The `text` of a caveat, with our flags in place of its advice to choose other sizes.
pub fn caveat(search: &SizeSearch, outcome: &SearchOutcome, text: &str) -> String {
    with_advice(text, &advice::for_larger_sizes(search, outcome))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_command_in_python_java_or_node_has_a_function_target() {
        let target = |line: &str| function_target(&shlex::split(line).unwrap(), "f");
        assert_eq!(target("/bin/python3.11 -O a.py {n}").unwrap(), "a.py:f");
        assert_eq!(target("./a.py {n}").unwrap(), "./a.py:f");
        assert_eq!(target("java -cp . Main {n}").unwrap(), "FILE.java:f");
        assert_eq!(target("node a.mjs {n}").unwrap(), "a.mjs:f");
        assert_eq!(target("./lexer input.py {n}"), None);
    }
}
