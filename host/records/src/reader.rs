//! The games of one file, numbered.

use std::collections::BTreeSet;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use canju_text::notation::Ranks;

use super::archive::Wrapping;
use super::entry::{Content, Entries, Entry, Sort, failed};
use super::formats::entries;
use super::pace::Pace;

/// The general notes that are remembered, so as not to give them again.
const MOST_REMEMBERED: usize = 100;

/// The entries of one file, in any format. Whatever goes wrong is one of them.
pub struct Reader<'a> {
    entries: Entries<'a>,
    games: usize,
    general_notes: BTreeSet<String>,
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("games", &self.games).finish_non_exhaustive()
    }
}

impl<'a> Reader<'a> {
    fn of(entries: Entries<'a>) -> Self {
        Self { entries, games: 0, general_notes: BTreeSet::new() }
    }

    /// Reads a stream. `ranks` is how its moves number the ranks, if the caller knows.
    pub fn new(input: impl Read + 'a, ranks: Option<Ranks>) -> Self {
        Self::at_pace(input, ranks, Pace::Whole)
    }

    /// Reads a file.
    pub fn open(path: impl AsRef<Path>, ranks: Option<Ranks>) -> Self {
        match File::open(path) {
            Ok(file) => Self::new(file, ranks),
            Err(error) => Self::of(failed(error)),
        }
    }

    /// As [`new`](Self::new), for a stream that may be a pipe whose other end waits for answers.
    pub fn at_pace(input: impl Read + 'a, ranks: Option<Ranks>, pace: Pace) -> Self {
        Self::of(entries(Box::new(input), ranks, pace, Wrapping::default()))
    }
}

impl Iterator for Reader<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let said = &mut self.general_notes;
        let entry = self.entries.find(|entry| match &entry.content {
            Content::Note(note) if entry.sort == Sort::General => {
                !said.contains(note) && (said.len() >= MOST_REMEMBERED || said.insert(note.clone()))
            }
            _ => true,
        })?;
        let is_game = entry.sort == Sort::Heading || !matches!(entry.content, Content::Note(_));
        self.games += usize::from(is_game);
        Some(Entry { game: self.games, ..entry })
    }
}
