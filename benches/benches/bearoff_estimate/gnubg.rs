//! Asking GNU Backgammon, as a user at its prompt would.

use std::process::{Command, Stdio};

const SETTINGS: &str = "set display off\nset player 0 human\nset player 1 human\nset beavers 0\n\
    set confirm new off\nset output digits 6\nset output mwc off\nset threads 1\n\
    set evaluation cubedecision evaluation plies 2\nset evaluation chequerplay evaluation plies 2\n";

/// What gnubg prints for some commands, if `$GNUBG` names it.
pub fn ask(commands: &str) -> Option<String> {
    let Some(program) = std::env::var_os("GNUBG") else {
        println!("  GNUBG does not name gnubg");
        return None;
    };
    let home = tempfile::tempdir().unwrap();
    let script = home.path().join("commands");
    std::fs::write(&script, format!("{SETTINGS}{commands}")).unwrap();
    // It prints rollouts only to a terminal, which util-linux's `script` gives it.
    let mut gnubg = Command::new(if commands.contains("rollout") { "script" } else { "sh" });
    gnubg.args(["-c", "\"$PROGRAM\" -t -q -r -c \"$COMMANDS\""]).current_dir(home.path());
    gnubg
        .env("PROGRAM", program)
        .env("COMMANDS", script)
        .env("HOME", home.path())
        .env("LC_ALL", "C");
    Some(String::from_utf8_lossy(&gnubg.stdin(Stdio::null()).output().unwrap().stdout).into_owned())
}

/// The rest of each line that starts in one way. There must be `count` of them.
pub fn lines_after<'a>(printed: &'a str, start: &str, count: usize) -> Vec<&'a str> {
    let lines: Vec<_> =
        printed.lines().filter_map(|line| line.trim().strip_prefix(start)).collect();
    assert_eq!(lines.len(), count, "lines that start with {start}");
    lines
}
