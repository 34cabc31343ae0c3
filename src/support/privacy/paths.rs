//! Rewriting the absolute paths in a text so that they start from a config's folder.

use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::LazyLock;

use regex_lite::Regex;

use super::replace::replace_where;
use crate::support::pattern::pattern;

/// Top-level folders that are much the same on every machine, so that paths in them are kept.
const SYSTEM_FOLDERS: [&str; 11] = [
    "/bin", "/sbin", "/lib", "/lib64", "/usr", "/etc", "/dev", "/proc", "/sys", "/nix", "/System",
];
/// The folders that hold users' homes. A relative path through one would name a user.
const HOME_ROOTS: [&str; 2] = ["/home", "/Users"];

static HOME_FOLDER: LazyLock<Regex> = LazyLock::new(|| {
    let before = r#"(^|[\s"'=:(\[,]|(?:^|[\s"'])-[A-Za-z])"#;
    let home = r#"(?:/home/|/Users/|[A-Z]:\\{1,2}Users\\{1,2})[^\s"'/\\:]+"#;
    pattern(&format!("{before}{home}"))
});

/// Makes the paths in a text relative to one folder.
#[derive(Clone, Debug, Default)]
pub(super) struct PathRewriter {
    /// The folders that a path may begin with, longest first.
    prefixes: Vec<Prefix>,
}

#[derive(Clone, Debug)]
struct Prefix {
    absolute: String,
    relative: String,
}

impl PathRewriter {
    /// A rewriter for a config in `config_folder`. A path becomes relative to that folder, unless
    /// it is the system's, or is in the user's home while the config is not. That begins with `~`.
    pub(super) fn new(config_folder: &Path) -> Self {
        let base = resolved(config_folder);
        let mut rewriter = Self::default();
        for folder in base.ancestors().chain(config_folder.ancestors()) {
            rewriter.add_relative(folder, &base);
        }
        if let Some(home) = std::env::home_dir()
            && home.parent().is_some()
        {
            rewriter.add(&home, "~".to_owned());
        }
        // Text such as "/api/v1" is only taken for a path if its first folder exists.
        for entry in std::fs::read_dir("/").into_iter().flatten().flatten() {
            rewriter.add_relative(&entry.path(), &base);
        }
        let prefixes = &mut rewriter.prefixes;
        prefixes.sort_by_key(|prefix| std::cmp::Reverse(prefix.absolute.len()));
        rewriter
    }

    fn add_relative(&mut self, folder: &Path, base: &Path) {
        let mut kept_folders = SYSTEM_FOLDERS.iter().chain(&HOME_ROOTS);
        let is_kept = kept_folders.any(|kept| folder == Path::new(kept));
        if is_kept || !folder.is_absolute() || folder.parent().is_none() {
            return;
        }
        // Links are followed only for the config's own folders, since their targets may name more.
        let is_above_base = base.starts_with(resolved(folder));
        let target = if is_above_base {
            resolved(folder)
        } else {
            folder.to_owned()
        };
        if let Some(parts) = steps_between(base, &target) {
            self.add(folder, parts.join(MAIN_SEPARATOR_STR));
        }
    }

    /// Adds a prefix, unless `folder` has one already.
    fn add(&mut self, folder: &Path, relative: String) {
        let absolute = folder.components().as_path().display().to_string();
        if self.prefixes.iter().all(|known| known.absolute != absolute) {
            self.prefixes.push(Prefix { absolute, relative });
        }
    }

    pub(super) fn rewrite(&self, mut text: String) -> String {
        for Prefix { absolute, relative } in &self.prefixes {
            text = replace_where(&text, absolute, relative, |before, after| {
                can_precede_a_path(before) && !continues_a_name(after)
            });
        }
        text
    }
}

/// Puts `~` in place of any user's home folder. The path may then lead to another file.
pub(super) fn without_user_names(text: &str) -> String {
    HOME_FOLDER.replace_all(text, "$1~").into_owned()
}

/// Whether a path that follows `before` starts there, and is not the end of a longer path or URL.
fn can_precede_a_path(before: &str) -> bool {
    let is_in_path = |sign: char| sign.is_alphanumeric() || "._-~/*})".contains(sign);
    let word = &before[before.trim_end_matches(is_in_path).len()..];
    let is_short_option = word.len() == 2 && word.starts_with('-');
    word.is_empty()
        || is_short_option
        || ["file://", "-isystem", "\\n", "\\t"]
            .iter()
            .any(|lead| before.ends_with(lead))
}

/// Whether `after` makes the folder's name before it longer, as `-old` does in `/data-old`.
fn continues_a_name(after: &str) -> bool {
    let after = after.strip_prefix('.').unwrap_or(after);
    after.starts_with(|sign: char| sign.is_alphanumeric() || "_-+".contains(sign))
}

fn resolved(folder: &Path) -> PathBuf {
    folder.canonicalize().unwrap_or_else(|_| folder.to_owned())
}

/// The parts of the relative path from `base` to `target`. There is none between drives.
fn steps_between(base: &Path, target: &Path) -> Option<Vec<String>> {
    let path = pathdiff::diff_paths(target, base)?;
    if path.has_root() || path.is_absolute() {
        return None;
    }
    if path.as_os_str().is_empty() {
        return Some(vec![".".to_owned()]);
    }
    let parts = path.iter().map(|part| part.to_string_lossy().into_owned());
    Some(parts.collect())
}

/// The path from the folder `base` to the folder `target`, with `/` between its parts on any system.
/// There is none if either is missing, or if they are on different drives.
pub fn relative_path(target: &Path, base: &Path) -> Option<String> {
    let parts = steps_between(&base.canonicalize().ok()?, &target.canonicalize().ok()?)?;
    Some(parts.join("/"))
}
