//! The `canju` command, built in this package so that Cargo gives the tests its path.

use std::{env, fs};

fn main() -> std::process::ExitCode {
    let status = canju_cli::main();
    // Only the process itself can read its peak of memory at the very end.
    if let Some(file) = env::var_os("CANJU_TEST_STATUS") {
        fs::write(file, fs::read("/proc/self/status").unwrap_or_default()).unwrap();
    }
    status
}
