//! The `canju` command.

fn main() -> std::process::ExitCode {
    canju_cli::main()
}
