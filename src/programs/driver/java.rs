//! Compiles a user's Java files together with the Java driver, and starts that driver.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::Duration;
use std::{env, fs};

use regex_lite::{Captures, Regex};

use super::unpack::{embedded, unpack};
use crate::support::child::{self, Command, Scratch};
use crate::support::error::{Cause, Error, Result};
use crate::support::input;
use crate::support::pattern::pattern;

const DRIVER: &[(&str, &str)] = &embedded![
    "java/ludometer/driver/Arguments.java",
    "java/ludometer/driver/Call.java",
    "java/ludometer/driver/Driver.java",
    "java/ludometer/driver/StackSearch.java",
    "java/ludometer/driver/UserCode.java",
    "java/ludometer/driver/Wire.java",
];
const LEETCODE_CLASSES: &[(&str, &str)] = &embedded![
    "java/leetcode/ListNode.java",
    "java/leetcode/Pair.java",
    "java/leetcode/TreeNode.java"
];
/// What LeetCode imports for a solution. It is added within a line, so that line numbers stay.
const USUAL_IMPORTS: &str = "import java.util.*; import java.util.function.*; import java.util.stream.*; import java.math.*; ";
const COMPILER_OPTIONS: [&str; 10] = [
    "-g",
    "-parameters",
    "-nowarn",
    "-proc:none",
    "-encoding",
    "UTF-8",
    // The usual way to join strings is linked on first use, which takes seconds under Valgrind.
    "-XDstringConcat=inline",
    "-J-XX:TieredStopAtLevel=1",
    "-J-XX:+UseSerialGC",
    "-J-XX:-UsePerfData",
];
const JAVA_OPTIONS: [&str; 12] = [
    // With no compiler, and a collector on a thread of its own, equal work takes equal instructions.
    "-Xint",
    "-XX:+UseSerialGC",
    "-Xmx2g",
    "-Xmn256m",
    "-XX:TLABSize=16m",
    "-XX:-ResizeTLAB",
    // Reflection would otherwise change its method after some calls.
    "-Dsun.reflect.inflationThreshold=2000000000",
    "-Djava.lang.invoke.MethodHandle.CUSTOMIZE_THRESHOLD=-1",
    "-XX:-OmitStackTraceInFastThrow",
    "-XX:StackReservedPages=0",
    "-XX:-UsePerfData",
    "-XX:+DisplayVMOutputToStderr",
];
const MAX_COMPILE_TIME: Duration = Duration::from_secs(120);

static PACKAGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?m)^\s*package\s+([\w.]+)\s*;"));
static CLASS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?m)(^\s*public\s+)?((?:\b(?:final|abstract)\s+)*\b(?:class|interface|enum|record)\s+(\w+))",
    )
});

/// A folder that holds the compiled classes of the user and of the driver.
pub struct JavaClasses {
    classes: PathBuf,
    class_path: String,
    /// The folder that the user's paths start from.
    folder: PathBuf,
}

/// One of the user's files, as it is given to the compiler.
struct SourceFile {
    text: String,
    /// The folders of the file's package, such as `com/example`.
    package: PathBuf,
}

/// The folder `classes`, followed by the JAR files on the user's `CLASSPATH`. Its folders are left
/// out, because class files that lie beside the sources may be stale.
fn class_path(classes: &Path) -> Result<String> {
    let mut entries = vec![classes.to_owned()];
    for entry in env::split_paths(&env::var_os("CLASSPATH").unwrap_or_default()) {
        let is_jar = entry
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("jar"));
        if is_jar || entry.ends_with("*") {
            entries.push(entry);
        }
    }
    Ok(env::join_paths(entries)?.display().to_string())
}

impl JavaClasses {
    /// Compiles `files`, and any class beside them that they use, into `scratch`.
    pub fn compile(files: &[&Path], scratch: &Scratch, folder: &Path) -> Result<Self> {
        which::which("javac")
            .map_err(|_| Error::new("javac is not on PATH; install a JDK, version 11 or later"))?;
        let root = scratch.path();
        unpack(DRIVER, root)?;
        let leetcode_root = root.join("leetcode");
        let classes = root.join("classes");
        let mut sources: Vec<PathBuf> = DRIVER.iter().map(|(name, _)| root.join(name)).collect();
        let mut search_path = Vec::new();
        let mut copies = Vec::new();
        for (index, file) in files.iter().enumerate() {
            let path = folder.join(file);
            let source = SourceFile::read(&path)?;
            let name = format!(
                "user{index}/{}",
                file.file_name().unwrap_or_default().display()
            );
            unpack(&[(&name, &source.text)], root)?;
            let package_root = path
                .ancestors()
                .nth(1 + source.package.components().count());
            search_path.extend(package_root.map(Path::to_owned));
            copies.push(root.join(name));
            unpack_leetcode_classes(&source.package, &leetcode_root)?;
        }
        search_path.push(leetcode_root);
        sources.extend(copies.iter().cloned());

        let mut words = vec!["javac".to_owned()];
        words.extend(COMPILER_OPTIONS.map(str::to_owned));
        words.extend([
            "-d".to_owned(),
            classes.display().to_string(),
            "-sourcepath".to_owned(),
        ]);
        words.push(env::join_paths(search_path)?.display().to_string());
        let class_path = class_path(&classes)?;
        words.extend(["-cp".to_owned(), class_path.clone()]);
        let log = root.join("javac.log");
        words.extend(["-Xstdout".to_owned(), log.display().to_string()]);
        words.extend(sources.iter().map(|source| source.display().to_string()));
        let command = Command {
            words,
            folder: folder.to_owned(),
            timeout: MAX_COMPILE_TIME,
            ..Command::default()
        };
        match child::run_to_end("javac", &command) {
            Ok(_) => Ok(Self {
                classes,
                class_path,
                folder: folder.to_owned(),
            }),
            Err(error) if error.cause == Cause::Timeout || !log.exists() => Err(error),
            Err(_) => {
                let mut messages = input::read_text(&log)?.replace(USUAL_IMPORTS, "");
                for (copy, file) in copies.iter().zip(files) {
                    messages =
                        messages.replace(&copy.display().to_string(), &file.display().to_string());
                }
                Err(Error::failure(format!(
                    "it does not compile:\n{}",
                    messages.trim_end()
                )))
            }
        }
    }

    /// The command that runs the driver.
    pub fn command(&self) -> Command {
        let classes = self.classes.display().to_string();
        let mut words = vec!["java".to_owned()];
        words.extend(JAVA_OPTIONS.map(str::to_owned));
        words.extend([
            "-cp".to_owned(),
            self.class_path.clone(),
            "ludometer.driver.Driver".to_owned(),
            classes,
        ]);
        Command {
            words,
            folder: self.folder.clone(),
            ..Command::default()
        }
    }

    /// The binary names of the classes that `file` declares, such as `sorts.Heap$Node`.
    pub fn declared_in(&self, file: &Path) -> Result<Vec<String>> {
        let source = SourceFile::read(&self.folder.join(file))?;
        let declared: Vec<&str> = CLASS
            .captures_iter(&source.text)
            .filter_map(|class| Some(class.get(3)?.as_str()))
            .collect();
        let mut names = Vec::new();
        for entry in fs::read_dir(self.classes.join(&source.package))
            .into_iter()
            .flatten()
        {
            let file_name = entry?.file_name();
            if let Some(name) = file_name.to_string_lossy().strip_suffix(".class")
                && name.split('$').all(|part| declared.contains(&part))
            {
                let qualified = source.package.join(name).display().to_string();
                names.push(qualified.replace(['/', '\\'], "."));
            }
        }
        names.sort();
        Ok(names)
    }
}

/// Writes LeetCode's classes below `root`, as members of `package`.
fn unpack_leetcode_classes(package: &Path, root: &Path) -> Result<()> {
    let declaration = match package.display().to_string().replace(['/', '\\'], ".") {
        name if name.is_empty() => name,
        name => format!("package {name};\n"),
    };
    for (path, text) in LEETCODE_CLASSES {
        let file_name = path.rsplit('/').next().unwrap_or(path);
        unpack(
            &[(file_name, &format!("{declaration}{text}"))],
            &root.join(package),
        )?;
    }
    Ok(())
}

impl SourceFile {
    /// Reads a file, adds the usual imports, and lets its public classes have any names.
    fn read(path: &Path) -> Result<Self> {
        let stem = path.file_stem().unwrap_or_default();
        let without_public = |class: &Captures| match class.get(1) {
            Some(public) if *stem != class[3] => {
                public.as_str().replace("public", "      ") + &class[2]
            }
            _ => class[0].to_owned(),
        };
        let mut text = CLASS
            .replace_all(&input::read_text(path)?, without_public)
            .into_owned();
        let (package, imports_at) = match PACKAGE.captures(&text) {
            Some(found) => (
                found[1].split('.').collect(),
                found.get(0).map_or(0, |whole| whole.end()),
            ),
            None => (PathBuf::new(), 0),
        };
        text.insert_str(imports_at, USUAL_IMPORTS);
        Ok(Self { text, package })
    }
}
