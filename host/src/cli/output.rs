//! Writing to standard output, or to the file that an option names.

use super::common::{Failure, Status};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use serde::Serialize;

use crate::Error;
use crate::json::to_json;
use crate::store::write_atomically;

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// Writes to standard output and flushes it. Unlike `print!` it does not panic on a closed pipe.
pub fn print(text: impl std::fmt::Display) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(text.to_string().as_bytes())?;
    out.flush()
}

/// Prints an object as one line of JSON.
pub fn print_json(object: &impl Serialize) -> io::Result<()> {
    print(to_json(object) + "\n")
}

/// What a batch prints in the place of an answer.
#[derive(Serialize)]
pub struct ErrorJson {
    pub error: String,
    pub input_line: usize,
}

/// Takes a reader that has had enough, such as `head`, for a normal end.
pub fn unless_closed(status: Status) -> Status {
    let closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    match status {
        Err(failure) if failure.downcast_ref().is_some_and(closed) => Ok(ExitCode::SUCCESS),
        status => status,
    }
}

/// Writes a line to standard error. The work goes on whether or not anyone reads it.
pub fn remark(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{text}");
}

/// Runs `write` on standard output for `-`, and otherwise on a file that appears whole or not at
/// all. An [`io::Error`] from `write` is blamed on that file.
pub fn write_to(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>,
) -> Result<(), Failure> {
    if is_standard(path) {
        let mut out = io::stdout().lock();
        write(&mut out)?;
        return Ok(out.flush()?);
    }
    let mut other = None;
    let fill = |file: &mut File| {
        write(file).map_err(|failure| match failure.downcast::<io::Error>() {
            Ok(error) => *error,
            Err(failure) => io::Error::other(other.insert(failure).to_string()),
        })
    };
    // A device, a pipe or a link is to be written to, not replaced.
    let written = if fs::symlink_metadata(path).is_ok_and(|found| !found.is_file()) {
        File::create(path).and_then(|mut file| fill(&mut file)).map_err(Error::io("write", path))
    } else {
        write_atomically(path, fill)
    };
    other.map_or(written.map_err(Failure::from), Err)
}
