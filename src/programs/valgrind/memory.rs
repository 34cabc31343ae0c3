//! Measures the peak heap and stack of a program's processes with Massif.

use std::fs::File;
use std::io::Read;

use super::session::{RunProgram, Session, Tool};
use crate::programs::counter::Count;
use crate::support::error::Result;

/// Part of the ELF note that holds a Go program's build id: its type and its owner.
const GO_BUILD_NOTE: &[u8] = b"\x04\0\0\0Go\0\0";
/// The notes of an ELF file lie within this many bytes of its start.
const MAX_NOTE_OFFSET: u64 = 32 << 10;
/// Part of what Massif logs when it aborts after losing track of the stack.
const STACK_ASSERTION: &str = "(update_stack_stats): Assertion";

/// Measures the highest peak heap size of any of the program's processes, in bytes.
pub fn peak_heap(run: RunProgram) -> Result<Count> {
    match measure_heap(run, true) {
        // Free-threaded Python refuses to use malloc, so Massif cannot see its objects.
        Err(error) if error.to_string().contains("PYTHONMALLOC") => Ok(Count {
            is_incomplete: true,
            ..measure_heap(run, false)?
        }),
        count => count,
    }
}

/// Measures the highest peak stack size of any of the program's processes, in bytes.
pub fn peak_stack(run: RunProgram) -> Result<Count> {
    let session = Session::new()?;
    let count = measure_stack(run, &session, &[]);
    // Massif aborts if it mistakes a switch between stacks, as coroutines make, for a huge frame.
    // Limiting the frame size may avoid that, but then any frame that really is large is missed.
    if count.is_err() && session.logs().any(|log| log.contains(STACK_ASSERTION)) {
        let count = measure_stack(run, &Session::new()?, &["--max-stackframe=8000"])?;
        return Ok(Count {
            is_incomplete: true,
            ..count
        });
    }
    count
}

/// Runs Massif once on the stack, with the extra `options`.
fn measure_stack(run: RunProgram, session: &Session, options: &[&str]) -> Result<Count> {
    run(
        session,
        massif(session, &[&["--heap=no", "--stacks=yes"], options].concat()),
    )?;
    let peaks: Vec<u64> = session
        .read_files("out.")
        .filter_map(|text| snapshot_values(&text, "mem_stacks_B").max())
        .collect();
    // Go keeps its stacks on its own heap.
    let has_hidden_memory = session.logs().any(|log| is_go(&log));
    highest_peak(&peaks, has_hidden_memory, session)
}

/// Runs Massif once on the heap. Unless `python_uses_malloc`, Python keeps small objects in its own
/// allocator, where Massif cannot see them.
fn measure_heap(run: RunProgram, python_uses_malloc: bool) -> Result<Count> {
    let session = Session::new()?;
    let mut tool = massif(
        &session,
        &["--heap-admin=0", "--depth=1", "--xtree-memory=allocs"],
    );
    tool.options
        .push(session.file_option("--xtree-memory-file", "exit.%p.ms"));
    if python_uses_malloc {
        tool.environment
            .push(("PYTHONMALLOC".into(), "malloc".into()));
    }
    run(&session, tool)?;
    // Massif looks for a peak only when memory is freed, so the heap at exit is a candidate too.
    // That is the first snapshot of the "xtree" report.
    let at_exit = session
        .read_files("exit.")
        .filter_map(|text| snapshot_values(&text, "mem_heap_B").next());
    let at_exit = at_exit.max().unwrap_or(0);
    let peaks = session
        .read_files("out.")
        .filter_map(|text| snapshot_values(&text, "mem_heap_B").max());
    let peaks: Vec<u64> = peaks.map(|peak| peak.max(at_exit)).collect();
    let has_hidden_memory = session.logs().any(|log| is_static(&log) || is_go(&log));
    highest_peak(&peaks, has_hidden_memory, &session)
}

/// Configures Massif to trace every child, with the extra `options`.
fn massif(session: &Session, options: &[&str]) -> Tool {
    // By default a peak is accurate only to 1%. A verbose log names the files that a process loads.
    let common = ["--verbose", "--trace-children=yes", "--peak-inaccuracy=0"];
    let mut tool = Tool::new("massif", &[&common, options].concat());
    tool.options
        .push(session.file_option("--massif-out-file", "out.%p"));
    tool
}

/// Returns the highest of the processes' `peaks`. The count is incomplete if Massif could not see
/// some memory, or if a process has no peak because it died of SIGKILL.
fn highest_peak(peaks: &[u64], has_hidden_memory: bool, session: &Session) -> Result<Count> {
    let peak = peaks.iter().max().ok_or_else(|| session.no_count_error())?;
    Ok(Count {
        value: *peak as f64,
        is_incomplete: has_hidden_memory || peaks.len() < session.process_count(),
    })
}

/// Returns the value of `field` in each snapshot of a Massif file.
fn snapshot_values<'a>(text: &'a str, field: &'a str) -> impl Iterator<Item = u64> + 'a {
    text.lines()
        .filter_map(move |line| line.strip_prefix(field)?.strip_prefix('=')?.parse().ok())
}

/// Returns the files that a process's log says it loaded. The first is the program itself, except
/// in a forked child.
fn loaded_files(log: &str) -> impl Iterator<Item = &str> {
    log.lines()
        .filter_map(|line| Some(line.split_once("-- Reading syms from ")?.1))
}

/// Whether the process started a statically linked program, which loads Massif itself but not the
/// library through which Massif sees malloc.
fn is_static(log: &str) -> bool {
    let has_loaded = |name| loaded_files(log).any(|file| file.contains(name));
    has_loaded("/massif-") && !has_loaded("/vgpreload_massif-")
}

/// Whether the process's program was built by Go, which allocates memory without malloc.
fn is_go(log: &str) -> bool {
    let Some(Ok(program)) = loaded_files(log).next().map(File::open) else {
        return false;
    };
    let mut start = Vec::new();
    program
        .take(MAX_NOTE_OFFSET)
        .read_to_end(&mut start)
        .is_ok()
        && start
            .windows(GO_BUILD_NOTE.len())
            .any(|bytes| bytes == GO_BUILD_NOTE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn snapshots_are_read_by_the_whole_name_of_their_field() {
        let text = "mem_heap_B=40\nmem_heap_extra_B=990\nheap_tree=peak\nmem_heap_B=70\n";
        assert_eq!(
            snapshot_values(text, "mem_heap_B").collect::<Vec<_>>(),
            [40, 70]
        );
        assert_eq!(snapshot_values(text, "mem_heap").next(), None);
    }
}
