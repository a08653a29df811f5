//! Games with no tags: a position on one line or in a diagram, moves on the next ones, or both.

use canju_core::xiangqi::Position;
use canju_text::Game;
use canju_text::language::words;
use canju_text::notation::position::read_game;
use canju_text::notation::text::{quote, strip_word};
use canju_text::notation::tokens::{Token, Tokens};
use canju_text::notation::word::{is_result, leading_words, read_word};
use canju_text::notation::{ParseError, Ranks};
use canju_text::record::Record;

use super::diagram::Diagram;
use super::dpxq;
use super::draft::{Draft, Finished, Fit};
use super::kind::Kind;
use super::source::Line;
use crate::entry::Entry;
use crate::movetext::add_moves;
use crate::pace::Pace;

/// The most lines of prose that are held in case moves follow them.
const MOST_PROSE: usize = 200;

enum Start {
    Opening,
    /// The text of a line that has a position.
    Line(String),
    Diagram(Diagram),
}

pub struct Loose {
    line: usize,
    start: Start,
    tokens: Tokens,
    /// It is a comment if more moves come, and otherwise not this game's.
    prose: Vec<Line>,
    /// The prose that stood between its moves.
    doubts: Vec<Line>,
    pace: Pace,
    is_given: bool,
}

impl Loose {
    pub fn at_position(line: Line, pace: Pace) -> Self {
        let draft = Self::at_opening(&line, pace);
        Self { start: Start::Line(line.text), ..draft }
    }

    /// `title` is the last line of prose before the diagram.
    pub fn at_diagram(line: &Line, title: &str, pace: Pace) -> Self {
        Self { start: Start::Diagram(Diagram::new(title)), ..Self::at_opening(line, pace) }
    }

    pub fn at_opening(line: &Line, pace: Pace) -> Self {
        let tokens = Tokens::default();
        Self {
            line: line.number,
            start: Start::Opening,
            tokens,
            prose: Vec::new(),
            doubts: Vec::new(),
            pace,
            is_given: false,
        }
    }

    fn feed(&mut self, line: &Line) -> Fit {
        for prose in std::mem::take(&mut self.prose) {
            self.tokens.push(prose.number, Token::Comment(prose.text.clone()));
            self.doubts.extend(self.tokens.has_moves().then_some(prose));
        }
        let moves =
            strip_word(&line.plain, "moves").filter(|_| self.tokens.open_comment().is_none());
        self.tokens.feed(line.number, moves.unwrap_or(&line.text));
        if self.tokens.is_over() { Fit::Last } else { Fit::Taken }
    }

    /// Whether a line that starts with no move still belongs among the moves.
    fn goes_with_moves(&self, plain: &str) -> bool {
        let says_nothing = |word| read_word(word).is_ok_and(|moves| moves.is_empty());
        let is_result = leading_words(plain).next().is_some_and(is_result);
        let is_bracketed = plain.starts_with(['{', '}', '(', ')']) || plain.starts_with("/*");
        match self.tokens.has_moves() {
            true => {
                is_bracketed
                    || leading_words(plain).all(says_nothing)
                    || is_result && plain.len() < 12
            }
            false => plain.starts_with('{') && !self.is_given,
        }
    }

    fn record(&self, ranks: Option<Ranks>) -> Result<Record, ParseError> {
        let game = match &self.start {
            Start::Opening => Game::new(Position::opening()),
            Start::Line(text) => read_game(text, ranks, None)?,
            Start::Diagram(diagram) => Game::new(diagram.position(&self.tokens, ranks)?),
        };
        let mut record = Record::from(&game);
        if let Start::Diagram(diagram) = &self.start {
            record.add_comment(0, &diagram.remarks.join("\n"));
        }
        add_moves(&mut record, &self.tokens, ranks.into())?;
        record.lead_on();
        for prose in &self.doubts {
            record.add_doubt(
                Some(prose.number),
                words!("{} is taken for a comment", "{} 已当作注释", quote(&prose.plain)),
            );
        }
        // Without a position or a first move, nothing shows that these were a game at all.
        match record
            .cut()
            .filter(|_| matches!(self.start, Start::Opening) && record.nodes().len() == 1)
        {
            Some(problem) => Err(ParseError::new(words!(
                "there is no position, and {}",
                "没有局面，而且{:#}",
                problem.words
            ))),
            None => Ok(record),
        }
    }
}

impl Draft for Loose {
    fn offer(&mut self, line: &Line) -> Fit {
        if let Start::Diagram(diagram) = &mut self.start
            && self.tokens.list().is_empty()
            && self.prose.is_empty()
            && diagram.take(line)
        {
            return Fit::Taken;
        }
        let kind = Kind::of(&line.plain);
        let is_next_game = kind.is_marked()
            || matches!(kind, Kind::Position | Kind::Diagram | Kind::Json)
            || dpxq::is_main_mark(&line.plain);
        if self.tokens.is_nested() && (!is_next_game || line.plain.contains('}')) {
            return self.feed(line);
        }
        let starts_again = line.plain.starts_with("1.")
            && !line.plain.starts_with("1...")
            && !line.plain.starts_with("1. ...");
        match kind {
            _ if is_next_game => Fit::Foreign,
            Kind::Moves if starts_again && self.tokens.has_moves() => Fit::Foreign,
            Kind::Moves => self.feed(line),
            Kind::Nothing if line.plain.starts_with('(') && self.tokens.has_moves() => {
                self.feed(line)
            }
            Kind::Nothing => Fit::Taken,
            _ if self.goes_with_moves(&line.plain) => self.feed(line),
            _ if self.pace == Pace::Whole && self.prose.len() < MOST_PROSE => {
                self.prose.push(line.clone());
                Fit::Taken
            }
            _ => Fit::Foreign,
        }
    }

    fn early(&mut self, ranks: Option<Ranks>) -> Option<Entry> {
        let is_due =
            self.pace != Pace::Whole && matches!(self.start, Start::Line(_)) && !self.is_given;
        self.is_given |= is_due;
        is_due.then(|| Entry::new(Some(self.line), self.record(ranks)))
    }

    fn finish(self: Box<Self>, ranks: Option<Ranks>) -> Finished {
        let is_game = self.tokens.has_moves() || matches!(self.start, Start::Diagram(_));
        let is_wanted = !self.is_given || is_game && self.pace == Pace::PromptWithMoves;
        let entries =
            Vec::from_iter(is_wanted.then(|| Entry::new(Some(self.line), self.record(ranks))));
        Finished { entries, unused: self.prose, is_game }
    }
}
