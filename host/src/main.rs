//! The `canju` command.

fn main() -> std::process::ExitCode {
    canju::cli::main()
}
