//! CSV and its kin: a row of column names, and then one record a row.

use std::io::Read;

use canju_text::language::{Words, words};
use canju_text::notation::position::resembles_position;
use canju_text::notation::text::fold;
use canju_text::notation::{ParseError, Ranks};
use canju_text::record::Record;
use csv::{ReaderBuilder, StringRecord};

use super::entry::{Entries, Entry};
use super::fields::{self, Field, Role, role};

/// A table's first row.
pub struct Header {
    delimiter: u8,
    names: Vec<(String, (Role, usize))>,
}

fn reader<R: Read>(delimiter: u8, input: R) -> csv::Reader<R> {
    ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(input)
}

fn is_position(cell: &str) -> bool {
    resembles_position(fold(cell).trim())
}

impl Header {
    /// A line of two or more names, one of them that of a position, a side to move or moves.
    pub fn parse(line: &str) -> Option<Self> {
        let with = |delimiter: u8| {
            let cells = reader(delimiter, line.trim_start_matches('\u{feff}').as_bytes())
                .into_records()
                .next()?
                .ok()?;
            let name = |cell: &str| (cell.trim_matches(['#', ' ']).to_owned(), role(cell));
            let header = Self { delimiter, names: cells.iter().map(name).collect() };
            let is_known =
                [Role::Position, Role::Side, Role::Moves].into_iter().any(|it| header.has(it));
            (is_known && cells.len() > 1).then_some(header)
        };
        b",\t;|".iter().copied().filter_map(with).max_by_key(|header| header.names.len())
    }

    fn has(&self, role: Role) -> bool {
        self.names.iter().any(|(_, (known, _))| *known == role)
    }

    /// Whether a row is blank, a comment, or the names again.
    fn passes_over(&self, row: &StringRecord) -> bool {
        let first = row.get(0).unwrap_or_default().trim_start_matches(['\u{feff}', ' ']);
        let is_marked = first.starts_with('#') || first.starts_with("//");
        row.iter().all(|cell| cell.trim().is_empty())
            // A mark at the start of an id is no comment.
            || is_marked && (is_position(first) || row.len() < self.names.len() && !row.iter().any(is_position))
            || row.iter().map(|cell| cell.trim_matches(['\u{feff}', '#', ' '])).eq(self.names.iter().map(|(name, _)| name))
    }

    fn record(
        &self,
        row: &StringRecord,
        line: usize,
        ranks: Option<Ranks>,
    ) -> Result<Record, ParseError> {
        if row.iter().any(|cell| cell.lines().skip(1).any(is_position)) {
            return Err(ParseError::new(words!(
                "a quotation mark is not closed, and swallows the rows after it",
                "有引号没有闭合，吞掉了后面的行"
            )));
        }
        let has_extra = row.iter().skip(self.names.len()).any(|cell| !cell.trim().is_empty());
        if has_extra && (self.has(Role::Side) || self.has(Role::Moves)) {
            return Err(ParseError::new(words!(
                "the row has more cells than the table has columns: quote any that holds the separator",
                "这一行的格数多于表格的列数：含分隔符的格子请加引号"
            )));
        }
        let unnamed = ("Remark".to_owned(), (Role::Other, 0));
        let names = self.names.iter().chain(std::iter::repeat(&unnamed));
        let field = |((name, role), text)| Field { name, role, text: Some(text) };
        let fields: Vec<_> =
            names.map(|(name, role)| (name.as_str(), *role)).zip(row).map(field).collect();
        fields::read(&fields, !self.has(Role::Position), Some(line), ranks)
    }

    /// The records of the rows, which `input` has with a line feed after each. They follow the
    /// line `header_line`.
    pub fn rows<'a>(
        self,
        input: impl Read + 'a,
        header_line: usize,
        ranks: Option<Ranks>,
    ) -> Entries<'a> {
        let mut rows = reader(self.delimiter, input);
        let mut row = StringRecord::new();
        let mut has_failed = false;
        Box::new(std::iter::from_fn(move || {
            while !has_failed {
                let read = rows.read_record(&mut row);
                // The row's own position would not count the blank lines before it.
                let own_lines = 1 + row.as_slice().matches('\n').count();
                let line = header_line
                    + (rows.position().line() as usize).saturating_sub(own_lines).max(1);
                match read {
                    Ok(false) => return None,
                    Ok(true) if self.passes_over(&row) => {}
                    Ok(true) => {
                        return Some(Entry::new(Some(line), self.record(&row, line, ranks)));
                    }
                    Err(error) => {
                        has_failed = true;
                        return Some(Entry::new(
                            Some(line),
                            Err(ParseError::new(Words::same(error))),
                        ));
                    }
                }
            }
            None
        }))
    }
}
