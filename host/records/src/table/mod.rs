//! CSV and its kin: a row of column names, and then one record a row, or one move a row.

mod move_rows;
mod rows;

use canju_text::language::words;
use canju_text::notation::position::resembles_position;
use canju_text::notation::text::fold;
use canju_text::notation::{LONGEST, ParseError, Ranks};
use csv::StringRecord;
use move_rows::{Columns, Games};
use rows::{Pieces, Rows, reader};

use super::entry::{Entries, Entry, only};
use super::fields::{self, Field, Role, role};
use super::limits::{MOST_FIELDS, too_many_fields};

/// The bytes of a first row that are looked at.
const LONGEST_HEADER: usize = 16 * LONGEST;

/// A table's first row.
pub struct Header {
    delimiter: u8,
    names: Vec<(String, (Role, usize))>,
    is_too_long: bool,
}

fn is_position(cell: &str) -> bool {
    resembles_position(fold(cell).trim())
}

impl Header {
    /// A line of two or more names, one of them that of a position, a side to move or moves.
    pub fn parse(line: &str) -> Option<Self> {
        let line = line.trim_start_matches('\u{feff}');
        let end = line.char_indices().map(|(at, _)| at).find(|&at| at >= LONGEST_HEADER);
        let start = &line[..end.unwrap_or(line.len())];
        let with = |delimiter: u8| {
            let cells = reader(delimiter, start.as_bytes()).into_records().next()?.ok()?;
            let name = |cell: &str| (cell.trim_matches(['#', ' ']).to_owned(), role(cell));
            let names = cells.iter().take(MOST_FIELDS).map(name).collect();
            let header =
                Self { delimiter, names, is_too_long: end.is_some() || cells.len() > MOST_FIELDS };
            let is_known =
                [Role::Position, Role::Side, Role::Moves].into_iter().any(|it| header.has(it));
            (cells.len() > 1 && (is_known || header.has_move_rows())).then_some(header)
        };
        let delimiters = b",\t;|".iter().copied().filter(|&it| start.as_bytes().contains(&it));
        delimiters.filter_map(with).max_by_key(|header| header.names.len())
    }

    fn move_columns(&self) -> Option<Columns> {
        let has_games = self.has(Role::Position) || self.has(Role::Moves);
        Columns::of(self.names.iter().map(|(name, _)| name.clone()).collect())
            .filter(|_| !has_games)
    }

    /// Whether its names are those of a table with a row for each move.
    pub fn has_move_rows(&self) -> bool {
        self.move_columns().is_some()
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

    fn check(&self, row: &StringRecord) -> Result<(), ParseError> {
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
        Ok(())
    }

    fn entry(&self, row: &StringRecord, line: usize, ranks: Option<Ranks>) -> Entry {
        let unnamed = ("Remark".to_owned(), (Role::Other, 0));
        let names = self.names.iter().chain(std::iter::repeat(&unnamed));
        let field = |((name, role), text)| Field { name, role, text: Some(text) };
        let fields: Vec<_> =
            names.map(|(name, role)| (name.as_str(), *role)).zip(row).map(field).collect();
        fields::entry(&fields, !self.has(Role::Position), Some(line), ranks)
    }

    /// The records of the rows that follow the line `header_line`. `has_positions` is whether the
    /// first of them has one.
    pub fn read<'a>(
        self,
        pieces: Pieces<'a>,
        header_line: usize,
        has_positions: bool,
        ranks: Option<Ranks>,
    ) -> Entries<'a> {
        if self.is_too_long {
            return only(Some(header_line), Err(too_many_fields()));
        }
        let rows = Rows::new(pieces, self.delimiter, header_line);
        if let Some(columns) = self.move_columns().filter(|_| !has_positions) {
            let rows =
                rows.filter(move |(_, row)| !row.as_ref().is_ok_and(|row| self.passes_over(row)));
            return Box::new(Games::new(rows, columns, ranks));
        }
        Box::new(rows.filter_map(move |(line, row)| match row {
            Ok(row) if self.passes_over(&row) => None,
            Ok(row) => Some(match self.check(&row) {
                Ok(()) => self.entry(&row, line, ranks),
                Err(error) => Entry::new(Some(line), Err(error)),
            }),
            Err(error) => Some(Entry::new(Some(line), Err(error))),
        }))
    }
}
