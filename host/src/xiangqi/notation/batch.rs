//! The positions of a file: a list, EPD, PGN, DhtmlXQ or WXF, or any mixture, a line at a time.

use std::collections::VecDeque;
use std::io::{self, Read};

use super::lines::Lines;
use super::position::resembles_position;
use super::records::{Dhtml, Pgn, Record};
use super::text::{fold, strip_word};
use super::{ParseError, Ranks, parse_game_with};
use crate::{Game, Position};

/// The most lines of prose that are taken for a list's title and column names.
const HEADINGS: usize = 3;

/// Which positions of a game record are wanted.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum At {
    /// The position that it starts from
    Start,
    /// The position after its last move
    End,
    /// The start, and the position after each move
    Every,
}

/// What was found, and on which line.
pub(crate) enum Entry {
    Position(usize, Result<Position, ParseError>),
    /// A line that was taken for a title.
    Title(usize),
}

pub(crate) struct Batch<'a> {
    lines: Lines<'a>,
    at: At,
    ranks: Option<Ranks>,
    number: usize,
    ready: VecDeque<Entry>,
    /// The prose so far, while no position has come. It is a title only if one does.
    headings: Option<Vec<(usize, ParseError)>>,
    /// Whether game records have been met, whose files have all manner of text between them.
    is_document: bool,
    pgn: Option<Pgn>,
    dhtml: Dhtml,
}

fn is_comment(line: &str) -> bool {
    ["#", ";", "//", "%", "--", "<!--"].iter().any(|start| line.starts_with(start))
        || !line.contains(|letter: char| letter.is_alphanumeric() || "/?*".contains(letter))
}

impl<'a> Batch<'a> {
    pub fn new(input: impl Read + 'a, at: At, ranks: Option<Ranks>) -> io::Result<Self> {
        Ok(Self {
            lines: Lines::new(input)?,
            at,
            ranks,
            number: 0,
            ready: VecDeque::new(),
            headings: Some(Vec::new()),
            is_document: false,
            pgn: None,
            dhtml: Dhtml::default(),
        })
    }

    /// The next entry, as soon as the lines that decide it have been read.
    pub fn next_entry(&mut self) -> io::Result<Option<Entry>> {
        while self.ready.is_empty() {
            self.number += 1;
            match self.lines.next_line()? {
                Some(Ok(line)) => self.read(fold(&line).trim()),
                Some(Err(error)) => self.push(self.number, Err(error)),
                None => {
                    self.end_records();
                    self.refuse_headings();
                    break;
                }
            }
        }
        Ok(self.ready.pop_front())
    }

    fn push(&mut self, line: usize, game: Result<Game, ParseError>) {
        let titles = self.headings.take().unwrap_or_default();
        self.ready.extend(titles.into_iter().map(|(line, _)| Entry::Title(line)));
        match game {
            Ok(game) if self.at == At::Every => {
                self.ready.extend(game.positions().map(|found| Entry::Position(line, Ok(found))));
            }
            _ => self.ready.push_back(Entry::Position(line, game.map(|game| *game.position()))),
        }
    }

    fn refuse_headings(&mut self) {
        let prose = self.headings.take().unwrap_or_default();
        self.ready.extend(prose.into_iter().map(|(line, error)| Entry::Position(line, Err(error))));
    }

    fn push_record(&mut self, record: Option<Record>) {
        if let Some(record) = record {
            let line = record.line;
            self.push(line, record.game(self.at != At::Start, self.ranks));
        }
    }

    fn end_records(&mut self) {
        let pgn = self.pgn.take().and_then(Pgn::finish);
        let dhtml = self.dhtml.finish();
        self.push_record(pgn);
        self.push_record(dhtml);
    }

    /// Gives a line to the record that it belongs to, if any.
    fn read_record(&mut self, line: &str) -> bool {
        let in_comment = self.pgn.as_ref().is_some_and(Pgn::in_comment);
        if !in_comment && self.dhtml.wants(line) {
            let pgn = self.pgn.take().and_then(Pgn::finish);
            self.push_record(pgn);
            for record in self.dhtml.read(self.number, line) {
                self.push_record(Some(record));
            }
        } else if !in_comment && Pgn::is_tag(line) {
            if self.pgn.as_ref().is_none_or(|pgn| pgn.ends_before(line)) {
                self.end_records();
            }
            let pgn = self.pgn.get_or_insert_with(|| Pgn::new(self.number));
            pgn.read_tags(self.number, line);
            let start = if self.at == At::Start { pgn.take_start() } else { None };
            self.push_record(start);
        } else {
            let is_moves = self.pgn.as_mut().is_some_and(|pgn| pgn.read_moves(line));
            if self.pgn.as_ref().is_some_and(Pgn::is_over) {
                self.end_records();
            }
            return is_moves;
        }
        true
    }

    fn read(&mut self, line: &str) {
        let is_wxf = strip_word(line, "FORMAT").is_some_and(|rest| rest.trim() == "WXF");
        let is_record = self.read_record(line) || is_wxf;
        self.is_document |= is_record;
        if is_record || is_comment(line) {
            return;
        }
        let is_position = resembles_position(line);
        if self.is_document && !is_position {
            return;
        }
        self.end_records();
        match (parse_game_with(line, self.ranks), &mut self.headings) {
            (Err(error), Some(headings)) if !is_position => {
                headings.push((self.number, error));
                if headings.len() > HEADINGS {
                    self.refuse_headings();
                }
            }
            (game, _) => self.push(self.number, game),
        }
    }
}
