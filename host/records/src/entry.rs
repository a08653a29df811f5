//! What a reader finds.

use canju_text::language::Words;
use canju_text::notation::ParseError;
use canju_text::record::Record;

/// One thing in a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// Which of the file's games it is, from 1. Those that cannot be read count too, and a
    /// [note](Content::Note) has the number of the last before it.
    pub game: usize,
    /// Its line, from 1, in a format that has lines.
    pub line: Option<usize>,
    /// What it is.
    pub content: Content,
    /// For a note, that in each language.
    pub words: Words,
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

impl Entry {
    /// The [`Reader`](super::Reader) numbers it later.
    pub(super) fn new(line: Option<usize>, record: Result<Record, ParseError>) -> Self {
        let content = record.map_or_else(Content::Unreadable, Content::Record);
        Self { game: 0, line, content, words: Words::default() }
    }

    pub(super) fn note(line: usize, words: Words) -> Self {
        Self { game: 0, line: Some(line), content: Content::Note(words.to_string()), words }
    }
}

/// The entries of a file, or of a part of one, as they are read.
pub(super) type Entries<'a> = Box<dyn Iterator<Item = Entry> + 'a>;

pub(super) fn only<'a>(line: Option<usize>, record: Result<Record, ParseError>) -> Entries<'a> {
    Box::new(std::iter::once(Entry::new(line, record)))
}
