//! `growth` on Java and JavaScript functions. Valgrind takes seconds to start each, so these are few.

use std::process::Command;

use crate::common::{Lab, Ran, require_tools};
use crate::growth_functions::{growth, outcome};

const JAVA: &str = "package pasted;
public class Solution {
    static Map<Integer, Integer> memo = new HashMap<>();
    public int search(List<Integer> nums, int target) { return search(nums, target, 0, nums.size()); }
    private int search(List<Integer> nums, int target, int low, int high) {
        if (low >= high) return -1;
        int middle = (low + high) / 2;
        return nums.get(middle) < target ? search(nums, target, middle + 1, high) : search(nums, target, low, middle);
    }
    static int cached(int n) {
        System.out.println(n);
        if (n > 1 && !memo.containsKey(n)) memo.put(n, (cached(n - 1) + cached(n - 2)) % 97);
        return memo.getOrDefault(n, n);
    }
    void fails(int[] nums) { nums[nums.length] = new Pair<>(1, new TreeNode()).getKey(); }
}
";

const JAVASCRIPT: &str = "
const memo = new Map();
function cached(n) {
  console.log(n);
  if (n > 1 && !memo.has(n)) memo.set(n, (cached(n - 1) + cached(n - 2)) % 97);
  return memo.get(n) ?? n;
}
class Solution {
  /** @param {string} s */
  pairs(s) {
    let count = 0;
    for (let i = 0; i < s.length; i++) for (let j = 0; j < i; j++) count += s[i] === s[j];
    return count;
  }
}
";

#[test]
fn a_java_method_shows_its_logarithm_in_time_and_in_its_stack() {
    require_tools!("java", "javac", "valgrind");
    let lab = Lab::new();
    lab.write("pasted.java", JAVA);
    let line = "pasted.java:search --case sorted --time 'Theta(log n)' --space 'O(1)' --budget 600 --to 1024 --json";
    let json = growth(&lab, line).exits(0).json();
    assert_eq!(json["time"]["metric"], "instructions");
    assert_eq!(outcome(&json["time"]), "log n, supported");
    // What is allocated is only a ceiling, so it refutes nothing.
    assert_eq!(outcome(&json["space"]), "log n, inconclusive");
}

#[test]
fn no_cache_outlasts_a_call_in_java_or_javascript() {
    require_tools!("java", "javac", "node", "valgrind");
    let lab = Lab::new();
    lab.write("Solution.java", JAVA);
    lab.write("solution.js", JAVASCRIPT);
    let line = "Solution.java solution.js --function cached --case plain --time 'O(1)' --budget 600 --to 512 --json";
    let json = growth(&lab, line).exits(0).json();
    assert_eq!(
        [0, 1].map(|index| outcome(&json[index]["time"])),
        ["n, refuted"; 2]
    );
}

#[test]
fn without_valgrind_a_call_is_timed() {
    require_tools!("node");
    let lab = Lab::new();
    lab.write(
        "solution.mjs",
        format!("import {{ ok }} from 'node:assert';\n{JAVASCRIPT}"),
    );
    std::os::unix::fs::symlink(which::which("node").unwrap(), lab.path("node")).unwrap();
    let args = [
        "growth",
        "solution.mjs:pairs",
        "--case",
        "equal",
        "--to",
        "64",
        "--json",
    ];
    let ran = Ran::of(lab.command(&args).env("PATH", lab.path("")));
    let json = ran.exits(0).warns("timed … Valgrind is not on PATH").json();
    assert_eq!(
        [&json["args"], &json["time"]["metric"]],
        ["text(n)", "time"]
    );
}

#[test]
fn a_java_method_can_use_the_jars_on_the_class_path() {
    require_tools!("jar", "java", "javac");
    let lab = Lab::new();
    lab.write(
        "course/Sums.java",
        "package course; public class Sums { public static int of(int[] a) { return a.length; } }",
    );
    let build =
        "javac course/Sums.java && mkdir lib && jar cf lib/course.jar course && rm -r course";
    Ran::of(
        Command::new("sh")
            .args(["-c", build])
            .current_dir(lab.path("")),
    )
    .exits(0);
    lab.write(
        "Mine.java",
        "class Mine { int f(int[] a) { return course.Sums.of(a); } }",
    );
    let args = [
        "growth",
        "Mine.java:f",
        "--case",
        "random",
        "--to",
        "64",
        "--budget",
        "14",
    ];
    lab.ludometer(&args)
        .exits(1)
        .warns("package course does not exist");
    Ran::of(lab.command(&args).env("CLASSPATH", ".:lib/*")).exits(0);
}

#[test]
fn errors_point_at_the_users_own_lines() {
    require_tools!("java", "javac", "node");
    let lab = Lab::new();
    lab.write("Solution.java", JAVA);
    lab.write(
        "Broken.java",
        "class Broken {\n  int f(int n) { return m; }\n}",
    );
    lab.write("broken.js", "function f(a) {\n  return a.b.c;\n}");
    growth(&lab, "Solution.java:fails --budget 14")
        .exits(1)
        .warns("ArrayIndexOutOfBoundsException … Solution.java:15");
    growth(&lab, "Solution.java:absent")
        .exits(2)
        .warns("search");
    growth(&lab, "Broken.java:f")
        .exits(1)
        .warns("Broken.java:2: error: cannot find symbol");
    growth(&lab, "broken.js:f")
        .exits(1)
        .warns("TypeError … broken.js:2");
}

#[test]
fn a_method_of_an_empty_object_needs_a_setup_in_java_and_javascript() {
    require_tools!("java", "javac", "node", "valgrind");
    let lab = Lab::new();
    lab.write(
        "Bag.java",
        "class Bag { List<Integer> items = new ArrayList<>(); boolean has(int n) { return items.contains(n); } }",
    );
    lab.write(
        "bag.js",
        "class Bag { items = []; has(n) { return this.items.includes(n); } }",
    );
    let line = "Bag.java bag.js --function has --case plain --budget 600 --to 512 --json";
    let json = growth(&lab, line).exits(1).json();
    for index in [0, 1] {
        let error = json[index]["error"].as_str().unwrap();
        assert!(error.contains("new, empty Bag"), "{error}");
    }
}
