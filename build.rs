//! Records how the binary was built, for manifests, and keeps its embedded configs current.

use std::env;
use std::process::Command;

fn main() {
    let compiler = Command::new(env::var("RUSTC").expect("cargo sets RUSTC"))
        .arg("--version")
        .output()
        .expect("the compiler runs");
    let compiler = String::from_utf8_lossy(&compiler.stdout);
    let [profile, target] =
        ["PROFILE", "TARGET"].map(|name| env::var(name).expect("cargo sets it"));
    println!(
        "cargo::rustc-env=LUDOMETER_BUILD={profile}, {target}, {}",
        compiler.trim()
    );
    println!("cargo::rerun-if-changed=experiments");
}
