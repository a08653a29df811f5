//! Game records that span lines: PGN and DhtmlXQ.

use super::moves::play;
use super::position::resembles_position;
use super::text::strip_word;
use super::{LONGEST, ParseError, Ranks, dhtmlxq, parse_position};
use crate::{Game, Position};

/// A game as found, with its moves not yet read.
pub(super) struct Record {
    pub line: usize,
    start: Result<Position, ParseError>,
    moves: String,
    ranks: Option<Ranks>,
}

impl Record {
    pub fn game(self, with_moves: bool, ranks: Option<Ranks>) -> Result<Game, ParseError> {
        if with_moves && self.moves.len() > LONGEST {
            return Err(ParseError::new("the game's moves are over 64 KiB long"));
        }
        play(self.start?, if with_moves { &self.moves } else { "" }, ranks.or(self.ranks))
    }
}

/// Adds to a text until it is too long to be accepted.
fn append(text: &mut String, more: &str) {
    if text.len() <= LONGEST {
        text.push_str(more);
    }
}

/// A PGN game in progress.
pub(super) struct Pgn {
    /// `None` once it has been given out.
    record: Option<Record>,
    has_fen: bool,
    has_moves: bool,
    in_comment: bool,
    is_over: bool,
}

impl Pgn {
    pub fn new(line: usize) -> Self {
        let record = Record { line, start: Ok(Game::opening()), moves: String::new(), ranks: None };
        let record = Some(record);
        Self { record, has_fen: false, has_moves: false, in_comment: false, is_over: false }
    }

    pub fn is_tag(line: &str) -> bool {
        let Some(tag) = line.strip_prefix('[') else { return false };
        let value = tag.trim_start().trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        value.len() < tag.len() && value.trim_start().starts_with('"')
    }

    fn fen(line: &str) -> Option<&str> {
        let value = line.split('[').find_map(|tag| strip_word(tag.trim_start(), "FEN"))?;
        value.trim_start().strip_prefix('"')?.split('"').next()
    }

    /// Whether a line of tags belongs to the next game.
    pub fn ends_before(&self, line: &str) -> bool {
        self.has_moves || self.has_fen && Self::fen(line).is_some()
    }

    pub fn in_comment(&self) -> bool {
        self.in_comment
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    pub fn read_tags(&mut self, number: usize, line: &str) {
        let Some(record) = &mut self.record else { return };
        if line.contains("pychess.org") {
            record.ranks = Some(Ranks::FromOne);
        }
        if let Some(fen) = Self::fen(line).filter(|fen| !fen.trim().is_empty()) {
            (record.line, record.start, self.has_fen) = (number, parse_position(fen), true);
        }
        // A whole game can stand on one line.
        if let Some((_, moves)) = line.rsplit_once("\"]") {
            self.read_moves(moves);
        }
    }

    /// The record, once its FEN tag has been read, for a reader that wants none of its moves.
    pub fn take_start(&mut self) -> Option<Record> {
        self.record.take_if(|_| self.has_fen)
    }

    /// Takes a line as moves and comments, unless it is a position of its own.
    pub fn read_moves(&mut self, line: &str) -> bool {
        let mut moves = String::new();
        for letter in line.chars() {
            match letter {
                '{' | '}' => {
                    self.in_comment = letter == '{';
                    moves.push(' ');
                }
                _ if self.in_comment => {}
                ';' => break,
                _ => moves.push(letter),
            }
        }
        let moves = moves.trim();
        if moves.is_empty() || moves.starts_with(['#', '%']) || moves.starts_with("//") {
            return true;
        }
        if resembles_position(moves) {
            return false;
        }
        self.has_moves = true;
        self.is_over = matches!(moves.rsplit(' ').next(), Some("1-0" | "0-1" | "1/2-1/2" | "*"));
        if let Some(record) = &mut self.record {
            append(&mut record.moves, &format!(" {moves}"));
        }
        true
    }

    pub fn finish(self) -> Option<Record> {
        self.record
    }
}

/// A DhtmlXQ game in progress.
#[derive(Default)]
pub(super) struct Dhtml {
    line: usize,
    /// The `binit` and the `movelist`, as far as they have come.
    fields: [Option<String>; 2],
    /// The field whose closing tag is awaited.
    filling: Option<usize>,
    /// Whether `[DhtmlXQ]` has opened a block, in which titles and comments can span lines.
    in_block: bool,
}

impl Dhtml {
    pub fn wants(&self, line: &str) -> bool {
        self.in_block || self.filling.is_some() || line.contains("DhtmlXQ") && line.contains('[')
    }

    fn fill(&mut self, text: &str) {
        if let Some(field) = self.filling.and_then(|field| self.fields[field].as_mut()) {
            append(field, text.trim());
        }
    }

    /// Reads a line, and returns the games that it completes.
    pub fn read(&mut self, number: usize, line: &str) -> Vec<Record> {
        let mut done = Vec::new();
        let mut parts = line.split('[');
        self.fill(parts.next().unwrap_or_default());
        for (tag, text) in parts.filter_map(|part| part.split_once(']')) {
            let field = ["DhtmlXQ_binit", "DhtmlXQ_movelist"].iter().position(|name| *name == tag);
            let is_bound = matches!(tag, "DhtmlXQ" | "/DhtmlXQ");
            let is_whole = self.fields.iter().all(Option::is_some);
            if is_bound || is_whole || field.is_some_and(|field| self.fields[field].is_some()) {
                done.extend(self.finish());
            }
            self.in_block = if is_bound { tag == "DhtmlXQ" } else { self.in_block };
            self.filling = field;
            if let Some(field) = field {
                if field == 0 || self.fields[0].is_none() {
                    self.line = number;
                }
                self.fields[field] = Some(String::new());
                self.fill(text);
            }
        }
        done
    }

    pub fn finish(&mut self) -> Option<Record> {
        let fields = std::mem::take(&mut self.fields);
        let [binit, moves] = fields.iter().any(Option::is_some).then_some(fields)?;
        let moves = moves.unwrap_or_default();
        let start = dhtmlxq::start(&binit.unwrap_or_default(), &moves);
        Some(Record { line: self.line, start, moves, ranks: None })
    }
}
