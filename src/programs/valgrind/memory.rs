//! The peak heap and stack of a program's processes, by Massif.

use std::fs::File;
use std::io::Read;

use super::session::{Run, Session, Tool};
use crate::programs::counter::Count;
use crate::support::error::Result;

/// Part of the ELF note that holds a Go program's build id: its type and its owner.
const GO_BUILD_NOTE: &[u8] = b"\x04\0\0\0Go\0\0";
/// The notes of an ELF file lie within this many bytes of its start.
const MAX_NOTE_OFFSET: u64 = 32 << 10;

pub fn peak_heap(run: Run) -> Result<Count> {
    match heap_with(run, true) {
        // Free-threaded Python refuses to use malloc, so its objects stay out of sight.
        Err(error) if error.to_string().contains("PYTHONMALLOC") => Ok(Count {
            is_incomplete: true,
            ..heap_with(run, false)?
        }),
        count => count,
    }
}

pub fn peak_stack(run: Run) -> Result<Count> {
    let session = Session::new()?;
    match stack_with(run, &session, &[]) {
        // Massif gives up if it takes a switch between stacks, as coroutines make, for a frame. It
        // may cope if frames are limited, but then it misses any large one.
        Err(_)
            if session
                .logs()
                .any(|log| log.contains("(update_stack_stats): Assertion")) =>
        {
            let count = stack_with(run, &Session::new()?, &["--max-stackframe=8000"])?;
            Ok(Count {
                is_incomplete: true,
                ..count
            })
        }
        count => count,
    }
}

fn stack_with(run: Run, session: &Session, options: &[&str]) -> Result<Count> {
    run(
        session,
        massif(session, &[&["--heap=no", "--stacks=yes"], options].concat()),
    )?;
    let peaks: Vec<u64> = session
        .texts("out.")
        .filter_map(|text| snapshots(&text, "mem_stacks_B").max())
        .collect();
    // Go keeps its stacks on its own heap.
    let is_hidden = session.logs().any(|log| is_go(&log));
    greatest(&peaks, is_hidden, session)
}

/// Python keeps small objects in an allocator of its own, unless `python_uses_malloc`.
fn heap_with(run: Run, python_uses_malloc: bool) -> Result<Count> {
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
        .texts("exit.")
        .filter_map(|text| snapshots(&text, "mem_heap_B").next());
    let at_exit = at_exit.max().unwrap_or(0);
    let peaks = session
        .texts("out.")
        .filter_map(|text| snapshots(&text, "mem_heap_B").max());
    let peaks: Vec<u64> = peaks.map(|peak| peak.max(at_exit)).collect();
    let is_hidden = session.logs().any(|log| is_static(&log) || is_go(&log));
    greatest(&peaks, is_hidden, &session)
}

fn massif(session: &Session, options: &[&str]) -> Tool {
    // By default a peak is right only to 1%. A verbose log names the files that a process loads.
    let common = ["--verbose", "--trace-children=yes", "--peak-inaccuracy=0"];
    let mut tool = Tool::new("massif", &[&common, options].concat());
    tool.options
        .push(session.file_option("--massif-out-file", "out.%p"));
    tool
}

/// The greatest of the processes' `peaks`. A process that died of SIGKILL has none.
fn greatest(peaks: &[u64], is_hidden: bool, session: &Session) -> Result<Count> {
    let peak = peaks.iter().max().ok_or_else(|| session.no_count())?;
    Ok(Count {
        value: *peak as f64,
        is_incomplete: is_hidden || peaks.len() < session.processes(),
    })
}

/// The value of `field` in each of the snapshots in a Massif file.
fn snapshots<'a>(text: &'a str, field: &'a str) -> impl Iterator<Item = u64> + 'a {
    text.lines()
        .filter_map(move |line| line.strip_prefix(field)?.strip_prefix('=')?.parse().ok())
}

/// The files that a process loaded, by its log. The first is the program, except in a forked child.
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
        assert_eq!(Vec::from_iter(snapshots(text, "mem_heap_B")), [40, 70]);
        assert_eq!(snapshots(text, "mem_heap").next(), None);
    }
}
