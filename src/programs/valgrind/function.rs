//! Counts the instructions inside one function of a compiled program, and says where they go.
//!
//! The count is read from the call graph of the whole run, as the cost of the calls that enter the
//! function from outside. Callgrind's own `--toggle-collect` would stop counting whenever one
//! overload or clone of the function calls another.

use std::collections::BTreeMap;
use std::path::Path;

use itertools::Itertools;

use super::call_graph::{CallGraph, FunctionId, FunctionSet};
use super::instructions::{FORK_FUNCTIONS, callgrind};
use super::session::{RunProgram, Session};
use super::symbol::{is_called, qualified_name};
use crate::programs::profile::{Profile, Site};
use crate::support::error::{Error, Result};

/// The C library's functions that start a thread or a process, whose work has no caller in a profile.
const SPAWN_FUNCTIONS: [&str; 5] = [
    "pthread_create",
    "fork",
    "vfork",
    "posix_spawn",
    "posix_spawnp",
];
/// The plumbing of Rust's iterators and closures, which is charged to its callers. All instances of
/// a generic function share one name, so the graph would otherwise join loops that are unrelated.
const RUST_ITERATORS: [&str; 9] = [
    "core::iter::*",
    "<core::iter::*",
    "<core::slice::iter::*",
    "<alloc::vec::into_iter::*",
    "core::ops::function::*",
    "* as core::iter::traits::accum::*",
    "<alloc::vec::Vec<T> as core::iter::*",
    "<alloc::vec::Vec<T* as alloc::vec::spec_*",
    "alloc::vec::Vec<T,A>::extend_*",
];
/// A library's work is broken down only if its calls back into the program are over this share of
/// the count. Otherwise `std::sort` says more than the names of its inner loops.
const MIN_CALLBACK_SHARE: f64 = 0.5;
/// An error lists at most this many of the program's functions.
const MAX_LISTED_FUNCTIONS: usize = 15;

/// What one run spent inside a function.
pub struct FunctionCount {
    pub instructions: u64,
    /// The instructions of the whole program.
    pub program_instructions: u64,
    /// The `instructions`, divided among the function and those that it calls.
    pub profile: Profile,
}

/// The calls that enter some functions from outside.
struct Entries {
    /// The functions that run while none of the wanted ones does. They may also run inside.
    outside: FunctionSet,
    /// The cost of the calls that enter each function.
    costs: BTreeMap<FunctionId, u64>,
}

/// Counts inside the function called `wanted`. Source files in `folder` get relative paths.
pub fn count(run: RunProgram, wanted: &str, folder: &Path) -> Result<FunctionCount> {
    let session = Session::new()?;
    let options = ["--compress-strings=no", "--separate-recs=2"];
    let mut tool = callgrind(&session, "out.%p", &options);
    // A child would otherwise start with its parent's counts.
    tool.options
        .extend(FORK_FUNCTIONS.map(|function| format!("--dump-before={function}")));
    tool.options
        .extend(RUST_ITERATORS.map(|pattern| format!("--fn-skip={pattern}")));
    // The first call of a library's function would otherwise pay for looking it up.
    tool.environment.push(("LD_BIND_NOW".into(), "1".into()));
    run(&session, tool)?;
    let mut graph = CallGraph::default();
    for profile in session.read_files("out.") {
        graph.add_profile(&profile);
    }
    if graph.functions.is_empty() {
        return Err(session.no_count_error());
    }
    count_in_graph(&graph, wanted, folder)
}

fn count_in_graph(graph: &CallGraph, wanted: &str, folder: &Path) -> Result<FunctionCount> {
    let matches = find_function(graph, wanted)?;
    let entries = Entries::of(graph, &matches);
    if entries.costs.is_empty() {
        return Err(not_found_error(graph, wanted));
    }
    check_entries_are_outside(graph, &matches, &entries)?;
    check_nothing_is_spawned(graph, &matches, &entries, wanted)?;
    Ok(FunctionCount {
        instructions: entries.total(),
        program_instructions: graph.total_cost(),
        profile: profile(graph, &divide_cost(graph, &entries), folder),
    })
}

/// The symbols that `wanted` stands for: all the overloads, instances and clones of one function,
/// or the one symbol that it spells out with its parameters.
fn find_function(graph: &CallGraph, wanted: &str) -> Result<FunctionSet> {
    let name = qualified_name(wanted);
    let mut matches = graph.select(|function| name != wanted && function.symbol == wanted);
    if matches.is_empty() {
        matches = graph.select(|function| is_called(&function.name, &name));
    }
    // The program's own `insert` is meant, even if it was inlined. A library's needs its full name.
    if matches.iter().any(|&id| !graph.functions[id].is_library) {
        matches.retain(|&id| !graph.functions[id].is_library);
    } else {
        matches.retain(|&id| graph.functions[id].name == name);
    }
    let entered = Entries::of(graph, &matches).costs.into_keys();
    let names = entered.map(|id| graph.functions[id].name.as_str());
    let names = names.sorted().dedup().collect_vec();
    if names.len() > 1 {
        if !names.contains(&name.as_str()) {
            return Err(Error::failure(format!(
                "several functions are called `{wanted}`; name one of them in full: {}",
                names.join(", ")
            )));
        }
        matches.retain(|&id| graph.functions[id].name == name);
    }
    Ok(matches)
}

impl Entries {
    fn of(graph: &CallGraph, matches: &FunctionSet) -> Self {
        let outside = graph.reachable(&(&graph.roots() - matches), matches);
        let mut costs = BTreeMap::new();
        for (&callee, cost) in outside.iter().flat_map(|&id| &graph.functions[id].calls) {
            if matches.contains(&callee) && !graph.functions[callee].is_recursive_call {
                *costs.entry(callee).or_default() += cost;
            }
        }
        Self { outside, costs }
    }

    fn total(&self) -> u64 {
        self.costs.values().sum()
    }
}

/// Fails if one overload may reach another through a function that also runs outside both. The
/// graph cannot tell whether such a call has been counted already.
fn check_entries_are_outside(
    graph: &CallGraph,
    matches: &FunctionSet,
    entries: &Entries,
) -> Result<()> {
    let symbol = |id: FunctionId| graph.functions[id].symbol.as_str();
    for &entered in entries.costs.keys() {
        let (same, others): (FunctionSet, FunctionSet) = matches
            .iter()
            .partition(|&&id| symbol(id) == symbol(entered));
        let shared = &graph.reachable(&others, &same) & &entries.outside;
        let mut callers = shared.iter().map(|&id| &graph.functions[id]);
        if let Some(caller) = callers.find(|caller| caller.calls.contains_key(&entered)) {
            return Err(Error::failure(format!(
                "`{}` calls this function both from inside and from outside it, so its versions \
                 cannot be counted together; name one of them:\n  {}",
                caller.name,
                matches.iter().map(|&id| symbol(id)).unique().join("\n  ")
            )));
        }
    }
    Ok(())
}

/// Fails if the function hands work to other threads or processes, which its count would miss.
fn check_nothing_is_spawned(
    graph: &CallGraph,
    matches: &FunctionSet,
    entries: &Entries,
    wanted: &str,
) -> Result<()> {
    let spawners = graph.select(|function| {
        function.is_library && SPAWN_FUNCTIONS.contains(&function.name.as_str())
    });
    // Rust's generic functions share a symbol, so a path can seem to lead back out to `main`.
    let callers = &graph.leading_to(matches) & &entries.outside;
    if graph.reachable(matches, &callers).is_disjoint(&spawners) {
        return Ok(());
    }
    Err(Error::failure(format!(
        "`{wanted}` starts threads or processes, whose work does not count as inside it; \
         name the function that they run, or measure the whole program"
    )))
}

/// Divides the cost of the entries among the functions that ran inside.
///
/// A function that also runs outside is charged for the calls from inside, with all that it calls.
/// So is a library's function, unless much of the work is in the program's callbacks.
fn divide_cost(graph: &CallGraph, entries: &Entries) -> BTreeMap<FunctionId, u64> {
    let entered: FunctionSet = entries.costs.keys().copied().collect();
    let mut undivided = graph.reachable(&entries.outside, &entered);
    let mut library = &(&graph.select(|function| function.is_library) - &undivided) - &entered;
    if callback_cost(graph, &library) as f64 > MIN_CALLBACK_SHARE * entries.total() as f64 {
        library = &library - &graph.leading_to(&graph.select(|function| !function.is_library));
    }
    undivided.extend(graph.reachable(&library, &entered));
    let divided = graph.reachable(&entered, &undivided);
    let mut costs = BTreeMap::new();
    for &id in &divided {
        let function = &graph.functions[id];
        *costs.entry(id).or_default() += function.own_cost;
        for (&callee, cost) in &function.calls {
            if !divided.contains(&callee) {
                *costs.entry(callee).or_default() += cost;
            }
        }
    }
    // The parts overlap if an undivided function calls an entered one.
    if costs.values().sum::<u64>() == entries.total() {
        costs
    } else {
        entries.costs.clone()
    }
}

/// The cost of the calls that these functions of a `library` make to the program's own.
fn callback_cost(graph: &CallGraph, library: &FunctionSet) -> u64 {
    let calls = library.iter().flat_map(|&id| &graph.functions[id].calls);
    let callbacks = calls.filter(|&(&callee, _)| !graph.functions[callee].is_library);
    callbacks.map(|(_, cost)| cost).sum()
}

/// A site for each name among `costs`, in order of file and name.
fn profile(graph: &CallGraph, costs: &BTreeMap<FunctionId, u64>, folder: &Path) -> Profile {
    let folder = folder.canonicalize().unwrap_or(folder.to_owned());
    let mut sites = BTreeMap::<&str, Site>::new();
    for (&id, &cost) in costs {
        let function = &graph.functions[id];
        let file = Path::new(&function.file);
        let site = sites.entry(&function.name).or_insert_with(|| Site {
            file: file
                .strip_prefix(&folder)
                .unwrap_or(file)
                .display()
                .to_string(),
            function: function.name.clone(),
            ..Site::default()
        });
        site.cost += cost as f64;
    }
    let sites = sites.into_values();
    sites.sorted_by(|a, b| a.file.cmp(&b.file)).collect()
}

/// The error for a function that did not run, which lists the program's own that did.
fn not_found_error(graph: &CallGraph, wanted: &str) -> Error {
    // A static program holds the C library too, and much of that runs only before `main`.
    let main = graph.select(|function| function.name == "main");
    let after_start_up = graph.reachable(&main, &FunctionSet::new());
    let own = after_start_up
        .iter()
        .map(|&id| &graph.functions[id])
        .filter(|function| {
            !function.is_library && !function.name.starts_with('_') && !function.name.contains('{')
        });
    let similarity = |name: &str| strsim::jaro(name.rsplit("::").next().unwrap_or(name), wanted);
    let mut names = own
        .map(|function| function.name.as_str())
        .unique()
        .collect_vec();
    names.sort_by(|a, b| similarity(b).total_cmp(&similarity(a)));
    if names.is_empty() {
        return Error::failure(format!(
            "no function called `{wanted}` ran, and the program has no names for its functions. \
             It must be compiled code, built without `-s` and not stripped"
        ));
    }
    let mut list = names.iter().take(MAX_LISTED_FUNCTIONS).join(", ");
    if names.len() > MAX_LISTED_FUNCTIONS {
        list += &format!(" and {} more", names.len() - MAX_LISTED_FUNCTIONS);
    }
    Error::failure(format!(
        "no function called `{wanted}` ran. These functions of the program did run: {list}.\n\
         If the compiler inlined it, mark it `__attribute__((noinline))` in C or C++, or \
         `#[inline(never)]` in Rust, or build without optimisation"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts in a profile whose lines are separated by semicolons.
    fn count(profile: &str, wanted: &str) -> Result<FunctionCount> {
        let mut graph = CallGraph::default();
        graph.add_profile(&profile.replace(';', "\n"));
        count_in_graph(&graph, wanted, Path::new("."))
    }

    fn parts(count: &FunctionCount) -> Vec<(&str, f64)> {
        let sites = count.profile.iter();
        sites
            .map(|site| (site.function.as_str(), site.cost))
            .collect()
    }

    #[test]
    fn overloads_that_are_called_from_outside_and_by_each_other_count_once() {
        let profile = "fn=main;0 1000;cfn=f(int);calls=1 0;0 37;cfn=f(long);calls=1 0;0 20;\
                       cfn=swap;calls=1 0;0 500;\
                       fn=f(int);0 10;cfn=f(long);calls=1 0;0 20;cfn=swap;calls=1 0;0 7;\
                       fn=f(long);0 40;fn=swap;0 507";
        let both = count(profile, "f").unwrap();
        assert_eq!((both.instructions, both.program_instructions), (57, 1557));
        assert_eq!(parts(&both), [("f", 50.0), ("swap", 7.0)]);
        assert_eq!(count(profile, "f(long)").unwrap().instructions, 40);
    }

    #[test]
    fn recursion_through_a_helper_that_main_calls_too_counts_once() {
        let profile = "fn=main;0 1;cfn=each;calls=1 0;0 100;cfn=f;calls=1 0;0 15;\
                       fn=f;0 5;cfn=each;calls=1 0;0 10;\
                       fn=each;0 103;cfn=f'2;calls=1 0;0 7;fn=f'2;0 7";
        let count = count(profile, "f").unwrap();
        assert_eq!(parts(&count), [("each", 10.0), ("f", 5.0)]);
        assert_eq!(count.instructions, 15);
    }

    #[test]
    fn a_library_call_is_one_part_unless_most_of_it_is_in_a_callback() {
        let names = |own: u64| {
            let (sort, all) = (own + 50, own + 51);
            let profile = format!(
                "fn=main;0 1;cfn=f;calls=1 0;0 {all};fn=f;0 1;cfn=std::sort;calls=1 0;0 {sort};\
                 fn=std::sort;0 50;cfn=less;calls=1 0;0 {own};fn=less;0 {own}"
            );
            let sites = count(&profile, "f").unwrap().profile.into_iter();
            sites.map(|site| site.function).collect_vec()
        };
        assert_eq!(names(5), ["f", "std::sort"]);
        assert_eq!(names(500), ["f", "less", "std::sort"]);
    }

    #[test]
    fn a_count_that_the_graph_cannot_settle_is_refused() {
        let profile = "fn=main;0 1;cfn=each;calls=1 0;0 100;cfn=f(int);calls=1 0;0 15;\
                       fn=f(int);0 5;cfn=each;calls=1 0;0 10;\
                       fn=each;0 103;cfn=f(long);calls=1 0;0 7;fn=f(long);0 7";
        assert!(count(profile, "f").is_err());
        assert_eq!(count(profile, "f(int)").unwrap().instructions, 15);
    }

    #[test]
    fn the_programs_own_function_is_preferred_and_two_of_them_are_ambiguous() {
        let profile = "fn=main;0 1;cfn=std::set<int>::insert(int);calls=1 0;0 100;\
                       cfn=A::insert(int);calls=1 0;0 5;fn=A::insert(int);0 5";
        assert_eq!(count(profile, "insert").unwrap().instructions, 5);
        let two = profile.replace("std::set", "B");
        assert!(count(&two, "insert").is_err());
        assert_eq!(count(&two, "B::insert").unwrap().instructions, 100);
    }
}
