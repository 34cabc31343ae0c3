//! Tests of which files are found in small projects.

use itertools::Itertools;

use super::*;

/// Files that every project has, and that no command runs.
const UNUSED_FILES: [(&str, &str); 3] = [("other.py", ""), ("data.txt", ""), ("other.sh", "")];

/// The sorted names of the files that `command` is found to run, in a project made of `files`.
fn found(command: &[&str], files: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files.iter().chain(&UNUSED_FILES) {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    let words: Vec<String> = command.iter().map(|&word| word.to_owned()).collect();
    let entries = entries(&folder.path().join(command[0]), &words, folder.path());
    let root = folder.path().canonicalize().unwrap();
    let mut names = BTreeSet::new();
    for path in follow(&entries, folder.path()) {
        let path = path.canonicalize().unwrap();
        names.insert(
            path.strip_prefix(&root)
                .unwrap()
                .to_string_lossy()
                .replace('\\', "/"),
        );
    }
    names.iter().join(" ")
}

#[test]
fn every_form_of_pythons_import_is_followed() {
    let main = "import sys, a as b  # other\r\nfrom pkg import (\n  c,\n  d as e,\n)\n\
                try: import f\nexcept ImportError: pass\nimportant = 'other.py'\nfrom importer import *";
    let files = [
        ("bot/main.py", main),
        ("bot/a.py", "import main"),
        ("bot/f.py", ""),
        ("bot/importer.py", ""),
        ("bot/pkg/__init__.py", ""),
        ("bot/pkg/c.py", "from . import g\nfrom .h import x"),
        ("bot/pkg/d.py", "import \\\n i"),
        ("bot/pkg/g.py", ""),
        ("bot/pkg/h.py", ""),
        ("bot/pkg/unused.py", ""),
        ("bot/i.py", ""),
    ];
    assert_eq!(
        found(&["python3", "-u", "bot/main.py", "other.py"], &files).replace("bot/", ""),
        "a.py f.py i.py importer.py main.py pkg/__init__.py pkg/c.py pkg/d.py pkg/g.py pkg/h.py"
    );
}

#[test]
fn a_folder_that_is_added_to_pythons_path_is_searched() {
    for addition in [
        "sys.path.insert(0, os.path.join(os.path.dirname(__file__), '..', 'lib'))",
        "sys.path.append(\"lib\")",
        "LIB = Path(__file__).parent.parent / 'lib'\nsys.path += [str(LIB)]",
        "sys.path.append(f'{HERE}/../lib')",
    ] {
        let main = format!("{addition}\nimport brain, top");
        let files = [
            ("app/main.py", main.as_str()),
            ("lib/brain.py", "import deep"),
            ("lib/deep.py", ""),
            ("lib/unused.py", ""),
            ("old/brain.py", ""),
            ("top.py", ""),
        ];
        let wanted = "app/main.py lib/brain.py lib/deep.py top.py";
        assert_eq!(
            found(&["python3", "app/main.py"], &files),
            wanted,
            "{addition}"
        );
    }
}

#[test]
fn a_module_is_found_however_python_is_started() {
    let files = [
        ("m.py", "import n"),
        ("n.py", ""),
        ("p/__init__.py", ""),
        ("p/__main__.py", ""),
    ];
    for command in [
        &["python3", "-m", "m"][..],
        &["python3", "-c", "import m; m.go()"],
        &["sh", "-c", "exec python3 m.py <data.txt"],
        &["bash", "-lc", "python3 -m m 5"],
    ] {
        assert_eq!(found(command, &files), "m.py n.py", "{command:?}");
    }
    assert_eq!(
        found(&["python", "-m", "p"], &files),
        "p/__init__.py p/__main__.py"
    );
}

#[test]
fn a_wrapper_leads_to_what_it_runs_and_not_to_what_it_writes() {
    let wrapper = "#!/bin/sh\n# See other.sh\ncd \"$(dirname \"$0\")/lib\"\npython3 gen.py > made.py\n\
                   python3 made.py; node \"$HERE/my bot.js\" data.txt";
    let files = [
        ("run", wrapper),
        ("lib/gen.py", ""),
        ("lib/made.py", ""),
        ("my bot.js", "const util = require('./util');"),
        ("util.js", ""),
    ];
    assert_eq!(
        found(&["./run"], &files),
        "lib/gen.py my bot.js run util.js"
    );
}
