//! A table with a row for each move, as servers dump their games. A game's rows are together, and it
//! starts from the opening.

use std::collections::VecDeque;
use std::iter::Peekable;

use canju_core::xiangqi::{Position, Wdl};
use canju_text::language::{Words, words};
use canju_text::notation::text::{fold, quote};
use canju_text::notation::tokens::{Token, Tokens};
use canju_text::notation::word::read_word;
use canju_text::notation::{ParseError, Ranks};
use canju_text::record::{MOST_MOVES, Record, result_tag, too_many_moves};
use csv::StringRecord;

use crate::entry::{Entry, Sort};
use crate::fields::{Role, plain, role};
use crate::limits::MOST_BYTES;
use crate::movetext::add_moves;

/// The places of the columns that are read.
pub struct Columns {
    names: Vec<String>,
    mv: usize,
    game: Option<usize>,
    ply: Option<usize>,
    outcome: Option<usize>,
    comment: Option<usize>,
}

impl Columns {
    /// `None` unless there is a column for the move, and one that tells the games apart.
    pub fn of(names: Vec<String>) -> Option<Self> {
        let plain: Vec<_> = names.iter().map(|name| plain(name)).collect();
        let find =
            |known: &str| known.split(' ').find_map(|it| plain.iter().position(|name| name == it));
        let columns = Self {
            mv: find("move uci iccs")?,
            game: find("gameid game"),
            ply: find("moveindex ply plyindex"),
            outcome: find("outcome result winner"),
            comment: names.iter().position(|name| role(name).0 == Role::Comment),
            names,
        };
        columns.game.or(columns.ply).map(|_| columns)
    }

    fn is_read(&self, column: usize) -> bool {
        [Some(self.mv), self.ply, self.outcome, self.comment].contains(&Some(column))
    }
}

fn cell(row: &StringRecord, column: Option<usize>) -> &str {
    column.and_then(|column| row.get(column)).unwrap_or_default().trim()
}

/// A spreadsheet may have made `3` into `3.0`.
fn number(text: &str) -> Option<usize> {
    fold(text).trim_end_matches(".0").parse().ok()
}

/// PGN's spelling of an outcome such as `RED_WINS`.
fn result(outcome: &str) -> &str {
    match plain(outcome).trim_end_matches("wins") {
        "red" | "white" => result_tag(Some(Wdl::Win)),
        "black" => result_tag(Some(Wdl::Loss)),
        "draw" => result_tag(Some(Wdl::Draw)),
        _ => outcome,
    }
}

struct MoveRow {
    line: usize,
    ply: Option<usize>,
    text: String,
    comment: String,
}

/// The rows of one game.
struct Game {
    line: usize,
    first: StringRecord,
    /// For each column, whether a later row differs from the first.
    varies: Vec<bool>,
    outcome: String,
    moves: Vec<MoveRow>,
    bytes: usize,
}

impl Game {
    fn new(line: usize, first: &StringRecord, columns: &Columns) -> Self {
        let varies = vec![false; columns.names.len()];
        Self {
            line,
            first: first.clone(),
            varies,
            outcome: String::new(),
            moves: Vec::new(),
            bytes: 0,
        }
    }

    fn owns(&self, row: &StringRecord, columns: &Columns) -> bool {
        let ply = number(cell(row, columns.ply));
        match columns.game {
            Some(_) => cell(row, columns.game) == cell(&self.first, columns.game),
            None => self.moves.last().is_none_or(|last| ply.is_none() || ply > last.ply),
        }
    }

    fn is_overfull(&self) -> bool {
        self.moves.len() > MOST_MOVES || self.bytes > MOST_BYTES
    }

    fn add(&mut self, line: usize, row: &StringRecord, columns: &Columns) {
        if self.is_overfull() {
            return;
        }
        for (column, varies) in self.varies.iter_mut().enumerate() {
            *varies |= row.get(column) != self.first.get(column);
        }
        if self.outcome.is_empty() {
            self.outcome = cell(row, columns.outcome).to_owned();
        }
        let (text, comment) =
            (fold(cell(row, Some(columns.mv))), cell(row, columns.comment).to_owned());
        self.bytes += text.len() + comment.len();
        self.moves.push(MoveRow { line, ply: number(cell(row, columns.ply)), text, comment });
    }

    /// Why a row cannot be the one after so many, in a game whose first has the number `first`.
    fn flaw(row: &MoveRow, place: usize, first: Option<usize>) -> Option<Words> {
        if first.is_some_and(|first| row.ply != Some(first + place)) {
            Some(words!(
                "the row of move {} is missing or doubled: keep each game's rows together",
                "第 {} 着所在的行缺失或重复：同一局棋的各行应排在一起",
                place + 1
            ))
        } else if !read_word(&row.text).is_ok_and(|moves| moves.len() == 1) {
            Some(words!(
                "move {}, {}, is not one move",
                "第 {} 着 {} 不是一步棋",
                place + 1,
                quote(&row.text)
            ))
        } else {
            None
        }
    }

    fn record(&mut self, columns: &Columns, ranks: Option<Ranks>) -> Result<Record, ParseError> {
        if self.is_overfull() {
            return Err(too_many_moves());
        }
        if self.moves.iter().all(|row| row.ply.is_some()) {
            self.moves.sort_by_key(|row| row.ply);
        }
        let first = columns.ply.map(|_| self.moves[0].ply.unwrap_or(0).min(1));
        let mut tokens = Tokens::default();
        let mut flaw = None;
        for (place, row) in self.moves.iter().enumerate() {
            flaw = Self::flaw(row, place, first).map(|flaw| (row.line, flaw));
            if flaw.is_some() {
                break;
            }
            tokens.push(row.line, Token::Word(row.text.clone()));
            tokens.push(row.line, Token::Comment(row.comment.clone()));
        }
        let mut record = Record::new(Position::opening(), 0);
        record.add_tag("Result", result(&self.outcome));
        for (column, name) in columns.names.iter().enumerate() {
            if !columns.is_read(column) && !self.varies[column] {
                record.add_tag(name, cell(&self.first, Some(column)));
            }
        }
        add_moves(&mut record, &tokens, ranks.into())?;
        match flaw.filter(|_| record.cut().is_none()) {
            Some((_, reason)) if record.nodes().len() == 1 => return Err(ParseError::new(reason)),
            Some((line, reason)) => record.cut_after(record.end(), Some(line), reason),
            None => {}
        }
        Ok(record)
    }

    fn entries(mut self, columns: &Columns, ranks: Option<Ranks>) -> Vec<Entry> {
        let has_moves =
            self.moves.iter().any(|row| read_word(&row.text).is_ok_and(|it| !it.is_empty()));
        let game = Entry::new(Some(self.line), self.record(columns, ranks));
        if !has_moves {
            return vec![game.of_sort(Sort::Fruitless)];
        }
        let unread = (0..columns.names.len()).filter(|&it| self.varies[it] && !columns.is_read(it));
        let note = |column: usize| {
            let name = quote(&columns.names[column]);
            let note = words!("the column {name} is passed over", "{name} 列已略过");
            Entry::note(self.line, note).of_sort(Sort::General)
        };
        std::iter::once(game).chain(unread.map(note)).collect()
    }
}

pub struct Games<I: Iterator> {
    rows: Peekable<I>,
    columns: Columns,
    ranks: Option<Ranks>,
    ready: VecDeque<Entry>,
}

impl<I: Iterator> Games<I> {
    pub fn new(rows: I, columns: Columns, ranks: Option<Ranks>) -> Self {
        Self { rows: rows.peekable(), columns, ranks, ready: VecDeque::new() }
    }
}

impl<I: Iterator<Item = (usize, Result<StringRecord, ParseError>)>> Iterator for Games<I> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        if self.ready.is_empty() {
            let (line, row) = match self.rows.next()? {
                (line, Ok(row)) => (line, row),
                (line, Err(error)) => return Some(Entry::new(Some(line), Err(error))),
            };
            let columns = &self.columns;
            let mut game = Game::new(line, &row, columns);
            game.add(line, &row, columns);
            while let Some((line, Ok(row))) =
                self.rows.next_if(|(_, row)| row.as_ref().is_ok_and(|row| game.owns(row, columns)))
            {
                game.add(line, &row, columns);
            }
            self.ready.extend(game.entries(columns, self.ranks));
        }
        self.ready.pop_front()
    }
}
