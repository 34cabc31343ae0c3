use std::process::ExitCode;

use ludometer::{CountingAllocator, Registry};

#[global_allocator]
static HEAP: CountingAllocator = CountingAllocator;

fn main() -> ExitCode {
    ludometer::main(Registry::builtin())
}
