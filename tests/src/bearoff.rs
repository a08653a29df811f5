//! Bearoff tables and commands for the tests.

use std::path::{Path, PathBuf};
use std::process::Output;

use canju::bearoff::{Board, Format, Generator, Setup, Shape, Side};
use serde_json::Value;

/// Builds a table in `dir`.
pub fn build(dir: &Path, shape: Shape, format: Format) -> PathBuf {
    let path = dir.join(format!("{shape}.{format:?}"));
    Generator::new(shape).format(format).write(&path).unwrap();
    path
}

/// The board that some notation spells.
pub fn board(text: &str) -> Board {
    text.parse::<Setup>().unwrap().board
}

/// The side with a chequer on each of these points.
pub fn side_on(points: impl IntoIterator<Item = u8>) -> Side {
    let mut counts = [0; 25];
    points.into_iter().for_each(|point| counts[usize::from(point) - 1] += 1);
    Side::new(&counts).unwrap()
}

/// Runs `canju` in `dir`, which is also its tables' folder, with arguments split at spaces.
pub fn run(dir: &Path, arguments: &str) -> Output {
    let mut command = crate::tables::command(dir);
    command.current_dir(dir).args(arguments.split(' ')).output().unwrap()
}

/// The standard output of a run that must succeed.
pub fn stdout(dir: &Path, arguments: &str) -> String {
    let output = run(dir, arguments);
    assert!(output.status.success(), "{arguments}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The answer of `canju bearoff probe`.
pub fn probe(dir: &Path, arguments: &str) -> Value {
    serde_json::from_str(&stdout(dir, &format!("bearoff probe --json {arguments}"))).unwrap()
}

/// Checks that a JSON number is near another.
#[track_caller]
pub fn assert_near(found: &Value, expected: f64, tolerance: f64) {
    let near = found.as_f64().is_some_and(|found| (found - expected).abs() <= tolerance);
    assert!(near, "{found} is not within {tolerance} of {expected}");
}

/// Checks that a run fails with this status, names the cause and prints no answer.
#[track_caller]
pub fn assert_refused(dir: &Path, arguments: &str, status: i32, cause: &str) {
    let output = run(dir, arguments);
    let error = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(status), "{arguments}: {error}");
    assert!(error.contains(cause) && output.stdout.is_empty(), "{arguments}: {error}");
}
