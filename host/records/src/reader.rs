//! Telling a file's format, and numbering its games.

use std::fmt;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use canju_text::language::{Translate, words};
use canju_text::notation::{LONGEST, Lines, ParseError, Ranks, is_text};

use super::binary;
use super::entry::{Content, Entries, Entry, only};
use super::limits::{MOST_BINARY_BYTES, MOST_BYTES, too_large};
use super::pace::Pace;
use super::text::Text;

/// The bytes by which a file's format and encoding are told.
const SAMPLE: usize = 64 << 10;

/// The entries of one file, in any format. Whatever goes wrong is one of them.
pub struct Reader<'a> {
    entries: Entries<'a>,
    games: usize,
}

impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("games", &self.games).finish_non_exhaustive()
    }
}

/// The first bytes. From a pipe, only those that come at once or end the first line.
fn sample(input: &mut impl Read, pace: Pace) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    if pace == Pace::Whole {
        return input.take(SAMPLE as u64).read_to_end(&mut start).map(|_| start);
    }
    let mut more = [0; 1024];
    while start.len() < 20 && !start.contains(&b'\n') && !start.contains(&b'\r') {
        match input.read(&mut more) {
            Ok(0) => break,
            Ok(count) => start.extend(&more[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(start)
}

fn entries<'a>(
    mut input: impl Read + 'a,
    ranks: Option<Ranks>,
    pace: Pace,
) -> io::Result<Entries<'a>> {
    let mut start = sample(&mut input, pace)?;
    if let Some(format) = binary::format_of(&start) {
        input.take(MOST_BINARY_BYTES as u64).read_to_end(&mut start)?;
        return Ok(match start.len() > MOST_BINARY_BYTES {
            true => only(None, Err(too_large(words!("the file", "文件"), MOST_BINARY_BYTES))),
            false => format(start),
        });
    }
    let lines = Lines::new(Cursor::new(start.clone()).chain(input))?.expecting(&start);
    if !is_text(&start[..start.len().min(1024) & !1]) {
        return Err(io::Error::other(words!(
            "it is neither text nor XQF, CBR or CBL",
            "它既不是文本，也不是 XQF、CBR 或 CBL"
        )));
    }
    // A list that comes by a pipe is refused a long line without waiting for its end.
    let is_document = start.iter().take(8).any(|byte| b"[{<".contains(byte));
    let longest = if pace == Pace::Whole || is_document { MOST_BYTES } else { LONGEST };
    Ok(Box::new(Text::new(lines.longest(longest), ranks, pace)))
}

fn failed<'a>(error: io::Error) -> Entries<'a> {
    only(
        None,
        Err(ParseError::new(words!(
            "the file cannot be read: {}",
            "无法读取文件：{:#}",
            error.words()
        ))),
    )
}

impl<'a> Reader<'a> {
    /// Reads a stream. `ranks` is how its moves number the ranks, if the caller knows.
    pub fn new(input: impl Read + 'a, ranks: Option<Ranks>) -> Self {
        Self::at_pace(input, ranks, Pace::Whole)
    }

    /// Reads a file.
    pub fn open(path: impl AsRef<Path>, ranks: Option<Ranks>) -> Self {
        match File::open(path) {
            Ok(file) => Self::new(file, ranks),
            Err(error) => Self { entries: failed(error), games: 0 },
        }
    }

    /// As [`new`](Self::new), for a stream that may be a pipe whose other end waits for answers.
    pub fn at_pace(input: impl Read + 'a, ranks: Option<Ranks>, pace: Pace) -> Self {
        Self { entries: entries(input, ranks, pace).unwrap_or_else(failed), games: 0 }
    }
}

impl Iterator for Reader<'_> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let entry = self.entries.next()?;
        self.games += usize::from(!matches!(entry.content, Content::Note(_)));
        Some(Entry { game: self.games, ..entry })
    }
}
