//! `growth` on functions that fail, never end or are interrupted.

use crate::common::require_tools;
use crate::growth_functions::{SORTS, growth, lab_with};
use crate::processes::{dies_of_ctrl_c, press_ctrl_c, recorded, start, survivors, wait_until};

#[test]
fn runaway_memory_or_recursion_only_ends_the_range() {
    require_tools!("python3");
    let source = "
def memory(a):
    if len(a) > 200: return [0] * 10 ** 12
    return sum(a)
def recursion(a):
    return recursion(a) if len(a) > 200 else sum(a)
def endless(a):
    while len(a) > 40: pass
    return sum(a)
";
    let lab = lab_with("code.py", source);
    let line = "code.py:memory code.py:recursion code.py:endless --case sorted --json";
    let json = growth(&lab, line).exits(0).json();
    for index in 0..3 {
        assert_eq!(json[index]["time"]["best"], "n");
        assert!(
            json[index]["notes"][0]
                .as_str()
                .unwrap()
                .contains("was left out")
        );
    }
}

#[test]
fn the_advice_names_an_error_that_keeps_the_sizes_too_small() {
    require_tools!("python3");
    let source = "
def limited(a):
    if len(a) > 40: raise ValueError('too long')
    return sorted(a)
";
    let lab = lab_with("code.py", source);
    let ran = growth(&lab, "code.py:limited --time O(n)");
    ran.prints("to settle it, fix the error");
    assert!(!ran.stdout.contains("--budget"), "{}", ran.stdout);
}

#[test]
fn a_function_that_hangs_on_a_larger_input_supports_no_claim() {
    require_tools!("python3");
    let source = "
def endless(a):
    while len(a) > 300: pass
    return sum(a)
def jumps(a):
    if len(a) > 300:
        for _ in range(len(a) ** 2): len(a)
    return sum(a)
";
    let lab = lab_with("code.py", source);
    for name in ["endless", "jumps"] {
        let line = format!("code.py:{name} --case sorted --time 'O(n)' --check");
        growth(&lab, &line).exits(3);
        growth(&lab, &format!("{line} --to 256")).exits(0);
    }
}

#[test]
fn what_cannot_be_measured_gets_a_clear_error() {
    require_tools!("python3");
    let lab = lab_with("sorts.py", SORTS);
    lab.write("imports.py", "import no_such_module\ndef f(a): pass");
    lab.write(
        "odd.py",
        "def tree(root: 'Node'): pass\ndef raises(a):\n    return a.upper()",
    );
    growth(&lab, "sorts.py:bogo")
        .exits(2)
        .warns("bogo … quick_sort, insertion_sort");
    growth(&lab, "sorts.py")
        .exits(2)
        .warns("sorts.py:quick_sort");
    growth(&lab, "absent.py:f")
        .exits(2)
        .warns("no file absent.py");
    growth(&lab, "main.c:f").exits(2).warns(".py, .java");
    growth(&lab, "imports.py:f")
        .exits(1)
        .warns("imports.py\", line 1 … no_such_module");
    growth(&lab, "odd.py:raises")
        .exits(1)
        .warns("line 3, in raises … AttributeError … --args");
    growth(&lab, "odd.py:tree")
        .exits(2)
        .warns("Node … --args \"ints(n)\" … --setup");
    growth(&lab, "sorts.py:quick_sort --args 'int(n)'")
        .exits(2)
        .warns("did you mean \"ints\"");
    growth(&lab, "sorts.py:quick_sort --case path")
        .exits(2)
        .warns("random, sorted");
    growth(&lab, "sorts.py:quick_sort --time 'O(n'")
        .exits(2)
        .warns("--time");
    growth(&lab, "sorts.py:quick_sort --metric x")
        .exits(2)
        .warns("for a command");
    growth(&lab, "--case sorted -- echo {n}")
        .exits(2)
        .warns("for a function");
    assert_eq!(std::fs::read_dir(lab.path("results")).unwrap().count(), 0);
}

#[test]
fn ctrl_c_leaves_no_driver() {
    require_tools!("python3");
    let source = "
import os, time
def wait(a):
    with open('pids', 'a') as file: print(os.getpid(), file=file)
    time.sleep(600)
";
    let lab = lab_with("code.py", source);
    let mut run = start(&lab, &["growth", "code.py:wait", "--budget", "600"]);
    wait_until("the call has started", || !recorded(&lab).is_empty());
    press_ctrl_c(&run);
    dies_of_ctrl_c(&mut run);
    assert!(survivors(&lab).is_empty());
}
