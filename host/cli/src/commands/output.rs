//! Writing to standard output and standard error.

use std::io::{self, Write};
use std::path::Path;

use canju_report::to_json;
use canju_tables::Error;
use canju_text::language::{Words, words};
use serde::Serialize;

use super::common::Failure;
use super::language::spoken;

/// Whether a path is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// A text with nothing in it that a terminal would obey. The name of any file may have such things.
pub fn without_escapes(text: impl std::fmt::Display) -> String {
    let is_obeyed = |letter: char| letter.is_control() && !matches!(letter, '\n' | '\t');
    let mut clean = String::new();
    for letter in text.to_string().chars() {
        match is_obeyed(letter) {
            // As JSON spells it, so that a line of JSON keeps its meaning.
            true => clean += &format!("\\u{:04x}", u32::from(letter)),
            false => clean.push(letter),
        }
    }
    clean
}

/// Writes to standard output and flushes it. Unlike `print!` it does not panic on a closed pipe.
pub fn print(text: impl std::fmt::Display) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(without_escapes(text).as_bytes())?;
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

/// As [`print`], for work that must go on although its reader has gone.
pub fn print_if_read(text: impl std::fmt::Display) -> io::Result<()> {
    print(text).or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}

fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// Whether a failure is only that a reader, such as `head`, has had enough.
pub fn reader_has_gone(failure: &Failure) -> bool {
    match failure.downcast_ref() {
        Some(Error::Io { source, .. }) => is_closed_pipe(source),
        _ => failure.downcast_ref().is_some_and(is_closed_pipe),
    }
}

/// Writes a line to standard error. The work goes on whether or not anyone reads it.
pub fn remark(text: impl std::fmt::Display) {
    let _ = writeln!(io::stderr(), "{}", without_escapes(text));
}

/// Something that has gone wrong, as a line for people.
pub fn error_line(words: Words) -> String {
    spoken(words!("error: {words}", "错误：{words:#}"))
}

/// Says on standard error that something has gone wrong.
pub fn complain(words: Words) {
    remark(error_line(words));
}

/// Says that something may not be as the user meant.
pub fn warn(words: Words) {
    remark(spoken(words!("warning: {words}", "警告：{words:#}")));
}

/// Says something that is only worth knowing.
pub fn note(words: Words) {
    remark(spoken(words!("note: {words}", "提示：{words:#}")));
}
