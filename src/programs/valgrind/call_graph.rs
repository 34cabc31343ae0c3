//! Reads Callgrind's profiles as a graph of functions and the calls between them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::symbol::{is_library_name, qualified_name};

/// What Callgrind appends to a function's symbol in the calls that it makes while it is already running.
const RECURSION_MARK: &str = "'2";
/// What Callgrind writes for an unknown file.
const UNKNOWN: &str = "???";
/// The folders of the system's shared libraries, and of Valgrind's own.
const LIBRARY_FOLDERS: [&str; 2] = ["/lib", "/usr/lib"];

/// Parts of the paths of the sources that compilers inline from the standard libraries of C++ and Rust.
const HEADER_FOLDERS: [&str; 3] = ["/usr/include/", "/include/c++/", "/rustc/"];

/// An index into [`CallGraph::functions`].
pub type FunctionId = usize;
pub type FunctionSet = BTreeSet<FunctionId>;

/// One symbol that ran. The recursive calls of a function are a second `Function`.
pub struct Function {
    pub symbol: String,
    /// The [qualified name](qualified_name).
    pub name: String,
    /// The source file, which is empty without debugging information.
    pub file: String,
    pub is_recursive_call: bool,
    pub is_library: bool,
    /// The instructions of the function itself, without those of its callees.
    pub own_cost: u64,
    /// The instructions in this function's calls of each callee, with all that the callee calls.
    pub calls: BTreeMap<FunctionId, u64>,
}

#[derive(Default)]
pub struct CallGraph {
    pub functions: Vec<Function>,
    /// The id for each object file and symbol.
    ids: HashMap<(String, String), FunctionId>,
}

impl Function {
    /// Adds the cost of a line of `file`. Code that was inlined from a library's header gives the
    /// function its file only if no other code does.
    fn add_own_cost(&mut self, cost: u64, file: &str) {
        self.own_cost += cost;
        let is_header = |file: &str| HEADER_FOLDERS.iter().any(|folder| file.contains(folder));
        let is_better = self.file.is_empty() || (is_header(&self.file) && !is_header(file));
        if cost > 0 && file != UNKNOWN && is_better {
            self.file = file.to_owned();
        }
    }
}

impl CallGraph {
    /// Adds a profile that was written with `--compress-strings=no`.
    pub fn add_profile(&mut self, profile: &str) {
        let mut object = "";
        let mut file = "";
        let mut caller = None;
        let mut callee_object = None;
        let mut callee = None;
        let mut lines = profile.lines();
        while let Some(line) = lines.next() {
            match line.split_once('=') {
                Some(("ob", name)) => object = name,
                Some(("fl" | "fi" | "fe", name)) => file = name,
                Some(("fn", symbol)) => {
                    caller = Some(self.id(object, symbol));
                }
                Some(("cob", name)) => callee_object = Some(name),
                Some(("cfn", symbol)) => {
                    callee = Some(self.id(callee_object.take().unwrap_or(object), symbol));
                }
                Some(("calls", _)) => {
                    let cost = lines.next().map_or(0, cost_of_line);
                    if let Some((caller, callee)) = caller.zip(callee) {
                        *self.functions[caller].calls.entry(callee).or_default() += cost;
                    }
                }
                Some(_) => {}
                None => {
                    if let Some(caller) = caller {
                        self.functions[caller].add_own_cost(cost_of_line(line), file);
                    }
                }
            }
        }
    }

    pub fn total_cost(&self) -> u64 {
        self.functions
            .iter()
            .map(|function| function.own_cost)
            .sum()
    }

    /// The functions that pass `test`.
    pub fn select(&self, test: impl Fn(&Function) -> bool) -> FunctionSet {
        let ids = 0..self.functions.len();
        ids.filter(|&id| test(&self.functions[id])).collect()
    }

    /// The functions that nothing calls, at which processes and signal handlers start.
    pub fn roots(&self) -> FunctionSet {
        let mut roots = self.select(|_| true);
        for callee in self.functions.iter().flat_map(|caller| caller.calls.keys()) {
            roots.remove(callee);
        }
        roots
    }

    /// The `starts`, and all that they call directly or indirectly, without entering `avoided`.
    pub fn reachable(&self, starts: &FunctionSet, avoided: &FunctionSet) -> FunctionSet {
        let mut reached = starts.clone();
        let mut pending = Vec::from_iter(starts.iter().copied());
        while let Some(caller) = pending.pop() {
            for &callee in self.functions[caller].calls.keys() {
                if !avoided.contains(&callee) && reached.insert(callee) {
                    pending.push(callee);
                }
            }
        }
        reached
    }

    /// The `targets`, and all that call them directly or indirectly.
    pub fn leading_to(&self, targets: &FunctionSet) -> FunctionSet {
        let mut found = targets.clone();
        loop {
            let callers = self.select(|caller| caller.calls.keys().any(|id| found.contains(id)));
            if callers.is_subset(&found) {
                return found;
            }
            found.extend(callers);
        }
    }

    fn id(&mut self, object: &str, marked_symbol: &str) -> FunctionId {
        let key = (object.to_owned(), marked_symbol.to_owned());
        *self.ids.entry(key).or_insert_with(|| {
            let unmarked = marked_symbol.strip_suffix(RECURSION_MARK);
            let symbol = unmarked.unwrap_or(marked_symbol);
            let name = qualified_name(symbol);
            let is_system_object = LIBRARY_FOLDERS
                .iter()
                .any(|folder| object.starts_with(folder));
            self.functions.push(Function {
                symbol: symbol.to_owned(),
                is_library: is_system_object || is_library_name(&name),
                name,
                file: String::new(),
                is_recursive_call: unmarked.is_some(),
                own_cost: 0,
                calls: BTreeMap::new(),
            });
            self.functions.len() - 1
        })
    }
}

/// Whether a line of a Callgrind profile holds a position and then costs.
pub fn is_cost_line(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_digit() || "+-*".contains(first))
}

/// The instructions on a line that holds a position and a cost. Any other line has none.
fn cost_of_line(line: &str) -> u64 {
    if !is_cost_line(line) {
        return 0;
    }
    let cost = line.split_whitespace().nth(1);
    cost.and_then(|cost| cost.parse().ok()).unwrap_or(0)
}
