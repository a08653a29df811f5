//! The files and folders of games that a command is given.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use canju_records::{Content, Listing, Pace, Reader, list_files};
use canju_tables::{Error, Position};
use canju_text::language::{Translate, Words, words};
use canju_text::notation::text::printable;
use canju_text::notation::{ParseError, Ranks};
use canju_text::record::{Problem, Record};
use same_file::Handle;
use serde::Serialize;

use super::common::Failure;
use super::output::{complain, is_standard, note, warn};

/// The most files that a note names of those that were passed over.
const MOST_NAMED: usize = 5;

/// Where a game was found. Every line of JSON about it has these fields.
#[derive(Clone, Copy, Serialize)]
pub struct Origin<'a> {
    pub file: &'a str,
    /// The file within it, if it is a zip file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub member: Option<&'a str>,
    pub game: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_line: Option<usize>,
}

impl Origin<'_> {
    pub fn words(&self) -> Words {
        let mut file = file_name(self.file);
        if let Some(member) = self.member.map(printable) {
            file = words!("{file}/{member}", "{file:#}/{member}");
        }
        match self.input_line {
            None if self.game == 0 => file,
            Some(line) => words!("{file}, line {line}", "{file:#} 第 {line} 行"),
            None => words!("{file}, game {}", "{file:#} 第 {} 局", self.game),
        }
    }

    /// Something that is to be said of the game here, which may quote the file.
    pub fn about(&self, said: &Words) -> Words {
        let said = Words::new(printable(&said.to_string()), printable(&format!("{said:#}")));
        words!("{}: {said}", "{:#}：{said:#}", self.words())
    }
}

fn file_name(file: &str) -> Words {
    if file == "-" {
        words!("standard input", "标准输入")
    } else {
        Words::same(printable(file))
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

impl RefusalJson {
    pub fn new(error: &Words, position: Option<&Position>) -> Self {
        Self { error: error.to_string(), fen: position.map(ToString::to_string) }
    }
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
            warn(self.at(problem).about(&problem.words));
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
        Self::gather_with(paths, |folder| list_files(folder))
    }

    /// The same, with another way to list a folder's files of games.
    pub fn gather_with(
        paths: &[impl AsRef<Path>],
        list: fn(&Path) -> Listing,
    ) -> Result<Self, Error> {
        let mut inputs = Self { files: Vec::new(), has_folder: false, is_whole: true };
        for path in paths.iter().map(AsRef::as_ref) {
            if is_standard(path) {
                inputs.files.push(path.to_owned());
                continue;
            }
            canju_tables::store::recover(path);
            match path.metadata().map_err(Error::io("read", path)) {
                Ok(found) if found.is_dir() => inputs.add_folder(path, list(path)),
                // Among others, it is reported in its turn.
                Err(error) if paths.len() == 1 => return Err(error),
                _ => inputs.files.push(path.to_owned()),
            }
        }
        Ok(inputs)
    }

    fn add_folder(&mut self, folder: &Path, listing: Listing) {
        listing.failures.iter().for_each(|error| complain(error.words()));
        let count = listing.others.len();
        if count > 0 {
            let names = listing
                .others
                .iter()
                .take(MOST_NAMED)
                .map(|path| printable(&path.to_string_lossy()));
            let names = names.collect::<Vec<_>>().join(", ");
            let more = if count > MOST_NAMED {
                words!(" and {} more", "，另有 {} 个", count - MOST_NAMED)
            } else {
                Words::default()
            };
            note(words!(
                "not files of games, and passed over: {}{more}",
                "不是棋谱文件，已略过：{}{more:#}",
                names
            ));
        }
        if listing.files.is_empty() {
            warn(words!("{} has no files of games", "{} 里没有棋谱文件", folder.display()));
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
        let origin = Origin {
            file,
            member: entry.member.as_deref(),
            game: entry.game,
            input_line: entry.line,
        };
        is_empty &= entry.game == 0;
        match entry.content {
            Content::Record(record) => visit(origin, Ok(record))?,
            Content::Unreadable(error) => visit(origin, Err(error))?,
            Content::Note(_) => note(origin.about(&entry.words)),
        }
    }
    if is_empty {
        warn(words!("{} has no positions", "{:#} 里没有局面", file_name(file)));
    }
    Ok(())
}
