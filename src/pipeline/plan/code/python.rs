//! The modules of the user's own that some Python imports.

use std::path::{Path, PathBuf};

pub fn is_interpreter(word: &str) -> bool {
    let name = Path::new(word)
        .file_stem()
        .and_then(|stem| stem.to_str())
        .unwrap_or_default();
    !word.contains(' ') && (name == "py" || name.starts_with("python") || name.starts_with("pypy"))
}

/// What `python -m` runs.
pub fn run_module(name: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
    folders
        .iter()
        .flat_map(|folder| files(folder, &format!("{name}.__main__")))
        .collect()
}

/// Relative imports start from the folder `own`, and others from each of `folders`.
pub fn imports(text: &str, own: &Path, folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for name in imported_names(text) {
        let module = name.trim_start_matches('.');
        match name.len() - module.len() {
            0 => found.extend(folders.iter().flat_map(|folder| files(folder, module))),
            dots => found.extend(
                own.ancestors()
                    .nth(dots - 1)
                    .iter()
                    .flat_map(|it| files(it, module)),
            ),
        }
    }
    found
}

/// The folders that a file in `own` may add to `sys.path`: those just above it, and those that the
/// quoted words of any line spell out, as `join(here, "..", "lib")` does.
pub fn added_folders(text: &str, own: &Path, working: &Path) -> Vec<PathBuf> {
    if !text.contains("sys.path") && !text.contains("addsitedir") {
        return Vec::new();
    }
    let above = ["", "..", "../.."].map(|steps| own.join(steps));
    let starts = [&above[..], &[working.to_owned()]].concat();
    let mut folders = starts.clone();
    for line in text.lines() {
        let quoted = Vec::from_iter(line.split(['"', '\'']).skip(1).step_by(2)).join("/");
        // It may be the end of a path, as in `here + "/lib"` or f"{here}/lib".
        let end = quoted
            .rsplit('}')
            .next()
            .unwrap_or_default()
            .trim_start_matches('/');
        if !end.is_empty() && !quoted.starts_with("//") {
            folders.extend(
                starts
                    .iter()
                    .map(|start| start.join(end))
                    .filter(|it| it.is_dir()),
            );
            folders
                .extend(Some(PathBuf::from(&quoted)).filter(|it| it.is_absolute() && it.is_dir()));
        }
    }
    folders
}

/// `from a import b` gives `a.b`, since `b` may be a module too.
fn imported_names(text: &str) -> Vec<String> {
    let code = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default());
    let code = code.collect::<Vec<_>>().join("\n").replace("\\\n", " ");
    let (mut statements, mut names) = (code.split(['\n', ';', ':']), Vec::new());
    while let Some(statement) = statements.next() {
        let statement = statement.replace('(', " ( ");
        let words: Vec<&str> = statement.split_whitespace().collect();
        let (package, mut list) = match words[..] {
            ["import", ref list @ ..] => ("", list.join(" ")),
            ["from", package, "import", ref list @ ..] => (package, list.join(" ")),
            _ => continue,
        };
        while list.contains('(') && !list.contains(')') {
            let Some(more) = statements.next() else { break };
            list += more;
        }
        let dot = if package.is_empty() || package.ends_with('.') {
            ""
        } else {
            "."
        };
        let items = list
            .split([',', '(', ')'])
            .filter_map(|item| item.split_whitespace().next());
        names.extend(items.map(|item| format!("{package}{dot}{item}")));
    }
    names
}

/// Importing `a.b` runs `a` as well.
fn files(folder: &Path, module: &str) -> Vec<PathBuf> {
    let (mut path, mut files) = (folder.to_owned(), Vec::new());
    let is_name = |part: &&str| {
        part.chars()
            .all(|sign| sign.is_alphanumeric() || sign == '_')
    };
    for part in module.split('.').take_while(is_name) {
        files.push(path.join(format!("{part}.py")));
        path.push(part);
        files.push(path.join("__init__.py"));
    }
    files.retain(|file| file.is_file());
    files
}
