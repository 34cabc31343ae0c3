//! Reading what Valgrind's tools write.

/// The totals of Cachegrind or Callgrind for one process.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Profile {
    pub command: String,
    pub instructions: u64,
}

/// `summary` has a count for each of the `events`, in their order. `Ir` is instructions, and a
/// count that is a dot or is left out is 0.
pub fn profile(text: &str) -> Option<Profile> {
    let field = |name| text.lines().rev().find_map(|line| line.strip_prefix(name));
    let column = field("events:")?.split_whitespace().position(|event| event == "Ir")?;
    let instructions = match field("summary:")?.split_whitespace().nth(column) {
        None | Some(".") => 0,
        Some(count) => count.parse().ok()?,
    };
    Some(Profile { command: field("cmd:")?.trim().to_owned(), instructions })
}

/// The greatest `field` among Massif's snapshots. The one that it marks as the peak will not do,
/// since that is taken only when memory is freed.
pub fn peak(text: &str, field: &str) -> Option<u64> {
    let value = |line: &str| line.strip_prefix(field)?.strip_prefix('=')?.trim().parse().ok();
    text.lines().filter_map(value).max()
}

/// The lines of a log, less the process's id before each and the remarks that start with `--`.
pub fn complaints(log: &str) -> impl Iterator<Item = &str> {
    let lines = log.lines().filter(|line| !line.starts_with("--"));
    let bare = lines.map(|line| {
        line.strip_prefix("==").and_then(|rest| rest.split_once("==")).map_or(line, |cut| cut.1)
    });
    bare.map(str::trim).filter(|line| !line.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn instructions_are_read_from_their_own_column() {
        let read = |events: &str, summary: &str| {
            let text = format!("cmd: ./a 5\nevents: {events}\nfn=main\n1 7\nsummary: {summary}\n");
            profile(&text).map(|profile| profile.instructions)
        };
        assert_eq!(read("Ir", "12345678901234"), Some(12_345_678_901_234));
        assert_eq!(read("Dr Ir Dw", "3 7 ."), Some(7));
        assert_eq!(read("Dr Ir", "3 ."), Some(0));
        assert_eq!(read("Dr", "3"), None);
        assert_eq!(profile("cmd: ./a\nevents: Ir\n1 7\n"), None);
    }

    #[test]
    fn the_peak_is_the_greatest_snapshot_and_not_the_marked_one() {
        let text = "mem_heap_B=40\nmem_heap_extra_B=990\nheap_tree=peak\nmem_heap_B=70\n";
        assert_eq!(peak(text, "mem_heap_B"), Some(70));
        assert_eq!(peak(text, "mem_stacks_B"), None);
    }
}
