//! One error for a text in no known format, in place of one for each of its lines.

use std::collections::VecDeque;

use canju_text::language::{Words, words};
use canju_text::notation::ParseError;

use super::entry::{Content, Entry, Sort};
use super::limits::MOST_FRUITLESS;
use super::pace::Pace;

/// The most lines before the first game that each get an error of their own.
const MOST_LISTED: usize = 20;
/// The most other errors and notes that wait while the format is in doubt.
const MOST_HELD: usize = 1000;

fn formats() -> Words {
    words!(
        "canju reads XQF, CCBridge, Pengfei, PGN, WXF, DhtmlXQ, DHJHtmlXQ, dpxq's text, diagrams in \
         text, and positions or moves in a list, in CSV or in JSON; also within zip or gzip",
        "canju 可以读取 XQF、象棋桥、鹏飞、PGN、WXF、DhtmlXQ、DHJHtmlXQ、东萍文本、文字棋盘，以及列表、\
         CSV 或 JSON 里的局面和着法；也可以是 zip 或 gzip 压缩包"
    )
}

/// The refusal of a file that is in none of the formats.
pub fn unknown_format() -> ParseError {
    ParseError::new(words!("no format was recognised: {}", "无法识别文件的格式：{:#}", formats()))
}

/// Holds back a text's errors until a game shows that it is a file of games at all.
pub struct OneRefusal<I> {
    /// `None` once the text has been given up.
    entries: Option<I>,
    pace: Pace,
    held: VecDeque<Entry>,
    is_decided: bool,
    /// The entries that are nothing like xiangqi, and the lines of the first and the last.
    strays: usize,
    lines: [Option<usize>; 2],
    /// The errors about what does look like it.
    failures: usize,
}

impl<I: Iterator<Item = Entry>> OneRefusal<I> {
    pub fn new(entries: I, pace: Pace) -> Self {
        let held = VecDeque::new();
        let entries = Some(entries);
        Self { entries, pace, held, is_decided: false, strays: 0, lines: [None; 2], failures: 0 }
    }

    /// Whoever writes to a pipe may wait for the answer to a row, though not to a title.
    fn is_stray(&self, entry: &Entry) -> bool {
        entry.sort == Sort::Prose || entry.sort == Sort::Fruitless && self.pace == Pace::Whole
    }

    fn hold(&mut self, entry: Entry) {
        if self.is_stray(&entry) {
            self.strays += 1;
            self.lines = [self.lines[0].or(entry.line), entry.line];
            self.held.extend((self.strays <= MOST_LISTED).then_some(entry));
            if self.strays > MOST_FRUITLESS {
                let reason = words!(
                    "no format was recognised in the first {MOST_FRUITLESS} lines: {}",
                    "前 {MOST_FRUITLESS} 行里没有可以识别的格式：{:#}",
                    formats()
                );
                self.refuse(ParseError::new(reason));
            }
            return;
        }
        let is_game = matches!(entry.content, Content::Record(_));
        let is_failure = matches!(entry.content, Content::Unreadable(_));
        self.failures += usize::from(is_failure);
        self.held.push_back(entry);
        if is_game || is_failure && self.pace != Pace::Whole || self.held.len() > MOST_HELD {
            self.release();
        }
    }

    fn release(&mut self) {
        self.is_decided = true;
        let Some(first) = self.held.iter().position(|entry| self.is_stray(entry)) else { return };
        if self.strays > MOST_LISTED {
            let count = self.strays;
            let reason = match self.lines[1] {
                Some(last) => words!(
                    "{count} lines from here to line {last} have no position and no game",
                    "从这里到第 {last} 行，有 {count} 行既不是局面，也不是棋局"
                ),
                None => words!("{count} items have no position", "有 {count} 项没有局面"),
            };
            let mut held = std::mem::take(&mut self.held);
            held[first] = Entry::new(self.lines[0], Err(ParseError::new(reason)));
            held.retain(|entry| !self.is_stray(entry));
            self.held = held;
        }
    }

    fn refuse(&mut self, error: ParseError) {
        self.held = VecDeque::from([Entry::new(self.lines[0], Err(error))]);
        self.entries = None;
        self.is_decided = true;
    }

    /// At the end of a text that has had no game. A few lines of any text look like a position,
    /// and a file of one bad game has a few lines of prose.
    fn decide(&mut self) {
        let is_unknown = self.strays > MOST_LISTED * self.failures;
        if is_unknown { self.refuse(unknown_format()) } else { self.release() }
    }
}

impl<I: Iterator<Item = Entry>> Iterator for OneRefusal<I> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        while !self.is_decided {
            match self.entries.as_mut()?.next() {
                Some(entry) => self.hold(entry),
                None => self.decide(),
            }
        }
        self.held.pop_front().or_else(|| self.entries.as_mut()?.next())
    }
}
