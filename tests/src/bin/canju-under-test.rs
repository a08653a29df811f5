//! The `canju` command, built in this package so that Cargo gives the tests its path.

fn main() -> std::process::ExitCode {
    canju::cli::main()
}
