//! The rows of a table, from a text that comes in pieces.

use std::io::{self, Cursor, Read};

use canju_text::language::{Translate, words};
use canju_text::notation::ParseError;
use canju_text::record::MOST_MOVES;
use csv::{ErrorKind, ReaderBuilder, StringRecord};

use crate::limits::{MOST_BYTES, MOST_FIELDS, too_large, too_many_fields};

/// The separators in one row, with those that are quoted, as between moves.
const MOST_SEPARATORS: usize = 2 * MOST_MOVES;

pub type Pieces<'a> = Box<dyn Iterator<Item = Result<String, ParseError>> + 'a>;

pub fn reader<R: Read>(delimiter: u8, input: R) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(input)
}

/// The text, which ends in an error once the present row is beyond the limits.
struct Bounded<'a> {
    pieces: Pieces<'a>,
    piece: Cursor<String>,
    delimiter: u8,
    bytes: usize,
    separators: usize,
}

impl Read for Bounded<'_> {
    /// It reads no further than one line, so that a conversation over a pipe goes on.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.piece.position() >= self.piece.get_ref().len() as u64 {
            let Some(piece) = self.pieces.next().transpose()? else { return Ok(0) };
            self.bytes += piece.len();
            self.separators += piece.bytes().filter(|&byte| byte == self.delimiter).count();
            if self.bytes > MOST_BYTES {
                return Err(too_large(words!("a row", "一行"), MOST_BYTES).into());
            } else if self.separators > MOST_SEPARATORS {
                return Err(too_many_fields().into());
            }
            self.piece = Cursor::new(piece);
        }
        self.piece.read(buffer)
    }
}

/// Each row with its line of the file.
pub struct Rows<'a> {
    /// `None` once it has failed.
    reader: Option<csv::Reader<Bounded<'a>>>,
    header_line: usize,
}

impl<'a> Rows<'a> {
    pub fn new(pieces: Pieces<'a>, delimiter: u8, header_line: usize) -> Self {
        let text = Bounded { pieces, piece: Cursor::default(), delimiter, bytes: 0, separators: 0 };
        Self { reader: Some(reader(delimiter, text)), header_line }
    }
}

impl Iterator for Rows<'_> {
    type Item = (usize, Result<StringRecord, ParseError>);

    fn next(&mut self) -> Option<Self::Item> {
        let reader = self.reader.as_mut()?;
        let mut row = StringRecord::new();
        let read = reader.read_record(&mut row);
        (reader.get_mut().bytes, reader.get_mut().separators) = (0, 0);
        // The row's own position would not count the blank lines before it.
        let own_lines = usize::from(read.is_ok()) + row.as_slice().matches('\n').count();
        let line =
            self.header_line + (reader.position().line() as usize).saturating_sub(own_lines).max(1);
        let row = match read {
            Ok(false) => return None,
            Ok(true) if row.len() > MOST_FIELDS => Err(too_many_fields()),
            Ok(true) => Ok(row),
            Err(error) => {
                self.reader = None;
                let cause = match error.into_kind() {
                    ErrorKind::Io(error) => error.words(),
                    _ => words!("it is not CSV", "不是 CSV"),
                };
                Err(ParseError::new(words!(
                    "the table is not read from here on: {cause}",
                    "表格从这里起没有读取：{cause:#}"
                )))
            }
        };
        Some((line, row))
    }
}
