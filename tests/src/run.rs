//! Running the command to its end.

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::tables::command;

/// What a finished command gave.
#[derive(Debug)]
pub struct Ran {
    /// Its exit status.
    pub status: i32,
    /// Its standard output.
    pub out: String,
    /// Its standard error.
    pub err: String,
}

/// Runs the command with `dir` as its tables' folder.
pub fn run(dir: impl AsRef<Path>, args: &[&str]) -> Ran {
    Ran::of(command(dir.as_ref()).args(args))
}

impl Ran {
    /// Runs any command.
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            status: output.status.code().expect("it was not killed"),
            out: String::from_utf8_lossy(&output.stdout).into_owned(),
            err: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Requires it to have succeeded.
    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, 0, "{self:?}");
        self
    }

    /// Requires it to have failed, and gives what it said.
    #[track_caller]
    pub fn failure(self) -> String {
        assert_eq!(self.status, 1, "{self:?}");
        self.err
    }

    /// Each line of its output as JSON.
    #[track_caller]
    pub fn objects(&self) -> Vec<Value> {
        let object = |line| serde_json::from_str(line).unwrap_or_else(|_| panic!("{self:?}"));
        self.out.lines().map(object).collect()
    }
}

/// A path as an argument.
pub fn arg(path: &Path) -> &str {
    path.to_str().unwrap()
}
