//! Finding the user's own modules that Python code imports.

use std::path::{Path, PathBuf};

use itertools::Itertools;

/// Whether a word of a command names a Python interpreter.
pub fn is_interpreter(word: &str) -> bool {
    let name = Path::new(word)
        .file_stem()
        .and_then(|stem| stem.to_str())
        .unwrap_or_default();
    !word.contains(' ') && (name == "py" || name.starts_with("python") || name.starts_with("pypy"))
}

/// The files that `python -m name` runs, looked up in each of `folders`.
pub fn run_module(name: &str, folders: &[PathBuf]) -> Vec<PathBuf> {
    folders
        .iter()
        .flat_map(|folder| module_files(folder, &format!("{name}.__main__")))
        .collect()
}

/// The files that `text` imports. Relative imports start from `own_folder`, and others from each
/// of `folders`.
pub fn imports(text: &str, own_folder: &Path, folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for name in imported_names(text) {
        let module = name.trim_start_matches('.');
        let leading_dots = name.len() - module.len();
        if leading_dots == 0 {
            found.extend(
                folders
                    .iter()
                    .flat_map(|folder| module_files(folder, module)),
            );
        } else if let Some(package) = own_folder.ancestors().nth(leading_dots - 1) {
            found.extend(module_files(package, module));
        }
    }
    found
}

/// The folders that a file in `own_folder` may add to `sys.path`: those just above it, and those
/// that the quoted words of any line spell out, as `join(here, "..", "lib")` does.
pub fn added_folders(text: &str, own_folder: &Path, working_folder: &Path) -> Vec<PathBuf> {
    if !text.contains("sys.path") && !text.contains("addsitedir") {
        return Vec::new();
    }
    let mut bases = ["", "..", "../.."]
        .map(|steps| own_folder.join(steps))
        .to_vec();
    bases.push(working_folder.to_owned());
    let mut folders = bases.clone();
    for line in text.lines() {
        let quoted = line.split(['"', '\'']).skip(1).step_by(2).join("/");
        // The quoted words may be only the end of a path, as in `here + "/lib"` or f"{here}/lib".
        let after_placeholder = quoted.rsplit('}').next().unwrap_or_default();
        let relative = after_placeholder.trim_start_matches('/');
        if relative.is_empty() || quoted.starts_with("//") {
            continue;
        }
        let paths = bases.iter().map(|base| base.join(relative));
        folders.extend(paths.filter(|path| path.is_dir()));
        let as_written = PathBuf::from(&quoted);
        if as_written.is_absolute() && as_written.is_dir() {
            folders.push(as_written);
        }
    }
    folders
}

/// The dotted names that `text` imports. `from a import b` gives `a.b`, since `b` may be a module too.
fn imported_names(text: &str) -> Vec<String> {
    let code = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default())
        .join("\n")
        .replace("\\\n", " ");
    let mut statements = code.split(['\n', ';', ':']);
    let mut names = Vec::new();
    while let Some(statement) = statements.next() {
        let statement = statement.replace('(', " ( ");
        let words: Vec<&str> = statement.split_whitespace().collect();
        let (package, mut list) = match words[..] {
            ["import", ref list @ ..] => ("", list.join(" ")),
            ["from", package, "import", ref list @ ..] => (package, list.join(" ")),
            _ => continue,
        };
        // A list in parentheses can go on over several lines.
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

/// The files below `folder` that importing `module` runs. Importing `a.b` runs `a` as well.
fn module_files(folder: &Path, module: &str) -> Vec<PathBuf> {
    let mut package = folder.to_owned();
    let mut files = Vec::new();
    for part in module.split('.').take_while(|part| is_identifier(part)) {
        files.push(package.join(format!("{part}.py")));
        package.push(part);
        files.push(package.join("__init__.py"));
    }
    files.retain(|file| file.is_file());
    files
}

fn is_identifier(text: &str) -> bool {
    text.chars()
        .all(|letter| letter.is_alphanumeric() || letter == '_')
}
