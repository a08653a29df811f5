//! The files and folders of games that a command is given.

use std::fmt;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;
use serde::Serialize;

use super::common::Failure;
use super::output::{is_standard, remark};
use crate::Error;
use crate::xiangqi::notation::text::printable;
use crate::xiangqi::notation::{ParseError, Ranks};
use crate::xiangqi::records::{Content, Pace, Problem, Reader, Record, list_files};

/// The most files that a note names of those that were passed over.
const MOST_NAMED: usize = 5;

/// Where a game was found. Every line of JSON about it has these fields.
#[derive(Clone, Copy, Serialize)]
pub struct Origin<'a> {
    pub file: &'a str,
    pub game: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_line: Option<usize>,
}

impl fmt::Display for Origin<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file =
            if self.file == "-" { "standard input".to_owned() } else { printable(self.file) };
        match self.input_line {
            Some(line) => write!(f, "{file}, line {line}"),
            None => write!(f, "{file}, game {}", self.game),
        }
    }
}

/// An object with the fields of its origin.
#[derive(Serialize)]
pub struct Located<'a, T> {
    #[serde(flatten)]
    pub origin: Origin<'a>,
    #[serde(flatten)]
    pub object: T,
}

/// What is printed in the place of an answer.
#[derive(Serialize)]
pub struct RefusalJson {
    pub error: String,
    /// The position that it is about, if one was read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fen: Option<String>,
}

impl<'a> Origin<'a> {
    pub fn of<T>(self, object: T) -> Located<'a, T> {
        Located { origin: self, object }
    }

    /// The place of one of the game's problems.
    pub fn at(self, problem: &Problem) -> Self {
        Self { input_line: problem.line.or(self.input_line), ..self }
    }

    pub fn warn<'p>(self, problems: impl IntoIterator<Item = &'p Problem>) {
        for problem in problems {
            remark(format_args!("warning: {}: {}", self.at(problem), printable(&problem.reason)));
        }
    }
}

pub struct Inputs {
    /// `-` is standard input.
    pub files: Vec<PathBuf>,
    pub has_folder: bool,
    /// Whether every folder could be listed.
    pub is_whole: bool,
}

fn is_plain_file(handle: io::Result<Handle>) -> bool {
    handle.is_ok_and(|handle| handle.as_file().metadata().is_ok_and(|found| found.is_file()))
}

impl Inputs {
    /// Lists the folders, and says what is passed over in them.
    pub fn gather(paths: &[impl AsRef<Path>]) -> Result<Self, Error> {
        let mut inputs = Self { files: Vec::new(), has_folder: false, is_whole: true };
        for path in paths.iter().map(AsRef::as_ref) {
            if is_standard(path) {
                inputs.files.push(path.to_owned());
                continue;
            }
            match path.metadata().map_err(Error::io("read", path)) {
                Ok(found) if found.is_dir() => inputs.add_folder(path),
                // Among others, it is reported in its turn.
                Err(error) if paths.len() == 1 => return Err(error),
                _ => inputs.files.push(path.to_owned()),
            }
        }
        Ok(inputs)
    }

    fn add_folder(&mut self, folder: &Path) {
        let listing = list_files(folder);
        listing.failures.iter().for_each(|error| remark(format_args!("error: {error}")));
        let count = listing.others.len();
        if count > 0 {
            let names = listing
                .others
                .iter()
                .take(MOST_NAMED)
                .map(|path| printable(&path.to_string_lossy()));
            let more = if count > MOST_NAMED {
                format!(" and {} more", count - MOST_NAMED)
            } else {
                String::new()
            };
            remark(format_args!(
                "note: not files of games, and passed over: {}{more}",
                names.collect::<Vec<_>>().join(", ")
            ));
        }
        if listing.files.is_empty() {
            remark(format_args!("warning: {} has no files of games", folder.display()));
        }
        self.has_folder = true;
        self.is_whole &= listing.failures.is_empty();
        self.files.extend(listing.files);
    }

    /// Visits each game, or the reason why it cannot be read. `on_pipes` is the pace for all that is
    /// not a plain file.
    pub fn for_each(
        &self,
        ranks: Option<Ranks>,
        on_pipes: Pace,
        mut visit: impl FnMut(Origin<'_>, Result<Record, ParseError>) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        for path in &self.files {
            let reader = if is_standard(path) {
                let pace = if is_plain_file(Handle::stdin()) { Pace::Whole } else { on_pipes };
                Reader::at_pace(io::stdin().lock(), ranks, pace)
            } else if let Some(pipe) = (!path.is_file()).then(|| File::open(path).ok()).flatten() {
                Reader::at_pace(pipe, ranks, on_pipes)
            } else {
                Reader::open(path, ranks)
            };
            for_each_in(reader, &path.to_string_lossy(), &mut visit)?;
        }
        Ok(())
    }
}

/// Visits the games of one reader, and prints its notes.
pub fn for_each_in(
    reader: Reader<'_>,
    file: &str,
    mut visit: impl FnMut(Origin<'_>, Result<Record, ParseError>) -> Result<(), Failure>,
) -> Result<(), Failure> {
    let mut is_empty = true;
    for entry in reader {
        let origin = Origin { file, game: entry.game, input_line: entry.line };
        is_empty &= entry.game == 0;
        match entry.content {
            Content::Record(record) => visit(origin, Ok(record))?,
            Content::Unreadable(error) => visit(origin, Err(error))?,
            Content::Note(note) => remark(format_args!("note: {origin}: {note}")),
        }
    }
    if is_empty {
        let name = if file == "-" { "standard input" } else { file };
        remark(format_args!("warning: {} has no positions", printable(name)));
    }
    Ok(())
}
