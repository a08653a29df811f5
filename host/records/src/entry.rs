//! What a reader finds.

use std::io;

use canju_text::language::{Translate, Words, words};
use canju_text::notation::ParseError;
use canju_text::record::Record;

/// One thing in a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Which of the file's games it is, from 1. Those that cannot be read count too, and so do
    /// chapter headings. Any other [note](Content::Note) has the number of the last before it.
    pub game: usize,
    /// The file within a zip file that it is from.
    pub member: Option<String>,
    /// Its line, from 1, in a format that has lines.
    pub line: Option<usize>,
    /// What it is.
    pub content: Content,
    /// For a note, that in each language.
    pub words: Words,
    pub(super) sort: Sort,
}

/// What an [`Entry`] is.
#[derive(Clone, Debug)]
pub enum Content {
    /// A game, a study or a single position.
    Record(Record),
    /// What should have been one, and why it is not.
    Unreadable(ParseError),
    /// A sentence for the user about something that was passed over, such as a title.
    Note(String),
}

/// What the steps after a format's reader need to know of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sort {
    Usual,
    /// The refusal of a line that is nothing like a position or a game.
    Prose,
    /// The same of a table's row or a JSON value.
    Fruitless,
    /// A note that takes a game's place in a library.
    Heading,
    /// A note that is true of many games, and is given once.
    General,
}

impl Entry {
    /// The [`Reader`](super::Reader) numbers it later.
    pub(super) fn new(line: Option<usize>, record: Result<Record, ParseError>) -> Self {
        let content = record.map_or_else(Content::Unreadable, Content::Record);
        Self { game: 0, member: None, line, content, words: Words::default(), sort: Sort::Usual }
    }

    pub(super) fn note(line: impl Into<Option<usize>>, words: Words) -> Self {
        let content = Content::Note(words.to_string());
        Self { game: 0, member: None, line: line.into(), content, words, sort: Sort::Usual }
    }

    pub(super) fn of_sort(self, sort: Sort) -> Self {
        Self { sort, ..self }
    }
}

/// The entries of a file, or of a part of one, as they are read.
pub(super) type Entries<'a> = Box<dyn Iterator<Item = Entry> + 'a>;

pub(super) fn only<'a>(line: Option<usize>, record: Result<Record, ParseError>) -> Entries<'a> {
    Box::new(std::iter::once(Entry::new(line, record)))
}

pub(super) fn failed<'a>(error: io::Error) -> Entries<'a> {
    let reason = words!("the file cannot be read: {}", "无法读取文件：{:#}", error.words());
    only(None, Err(ParseError::new(reason)))
}
