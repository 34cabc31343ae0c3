//! An agent in Rust, called `mine`, for each of Snake, checkers and Hex.

mod checkers;
mod hex;
mod snake;

use ludometer::Registry;

fn main() -> std::process::ExitCode {
    let registry = Registry::builtin()
        .with_agent(snake::kind())
        .with_agent(checkers::kind())
        .with_agent(hex::kind());
    ludometer::main(registry)
}
