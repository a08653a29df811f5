//! The numbered lines of a text, some of which can be put back.

use std::collections::VecDeque;
use std::io;

use canju_text::language::{Translate, words};
use canju_text::notation::text::fold;
use canju_text::notation::{LONGEST, Lines, ParseError};

use crate::limits::{MOST_BYTES, too_large};

#[derive(Clone)]
pub struct Line {
    pub number: usize,
    /// As it was written.
    pub text: String,
    /// Folded and trimmed.
    pub plain: String,
}

/// A line that cannot be had: its number, and the reason.
pub type BadLine = (usize, ParseError);

/// How far the lines that have not come yet are looked at.
const MOST_AHEAD: usize = 200;

fn unreadable(error: io::Error) -> ParseError {
    ParseError::new(words!("it cannot be read: {}", "无法读取：{:#}", error.words()))
}

impl Line {
    fn new(number: usize, text: String) -> Self {
        let mut plain = fold(&text);
        plain.truncate(plain.trim_end().len());
        plain.drain(..plain.len() - plain.trim_start().len());
        Self { number, text, plain }
    }
}

pub struct Source<'a> {
    /// `None` once it has ended or failed.
    lines: Option<Lines<'a>>,
    count: usize,
    put_back: VecDeque<Result<Line, BadLine>>,
}

impl<'a> Source<'a> {
    pub fn new(lines: Lines<'a>) -> Self {
        Self { lines: Some(lines), count: 0, put_back: VecDeque::new() }
    }

    /// Has these lines come next, in their order.
    pub fn put_back(&mut self, lines: Vec<Line>) {
        lines.into_iter().rev().for_each(|line| self.put_back.push_front(Ok(line)));
    }

    /// The first verdict that `judge` gives on the next lines that are not blank, which stay to be
    /// read. It is asked of none that is far off or very long.
    pub fn look_ahead<T>(&mut self, mut judge: impl FnMut(&str) -> Option<T>) -> Option<T> {
        for place in 0..MOST_AHEAD {
            if place == self.put_back.len() {
                if self.start_of_long_line().is_some() {
                    return judge(&self.start_of_long_line()?);
                }
                let line = self.read()?;
                self.put_back.push_back(line);
            }
            let plain = &self.put_back[place].as_ref().ok()?.plain;
            if let Some(verdict) =
                (!plain.is_empty() && plain.len() <= LONGEST).then(|| judge(plain)).flatten()
            {
                return Some(verdict);
            }
        }
        None
    }

    /// The start of the first line that has not been read, folded, if that line is very long.
    fn start_of_long_line(&mut self) -> Option<String> {
        match self.lines.as_mut()?.start_of_long_line() {
            Ok(start) => Some(fold(&start?).trim().to_owned()),
            Err(error) => {
                self.lines = None;
                self.put_back.push_back(Err((self.count + 1, unreadable(error))));
                None
            }
        }
    }

    /// The number and the start of the next line, if it is very long.
    pub fn long_line(&mut self) -> Option<(usize, String)> {
        self.put_back.is_empty().then(|| Some((self.count + 1, self.start_of_long_line()?)))?
    }

    /// A line and all after it, as one text.
    pub fn rest(&mut self, first: Line) -> Result<String, ParseError> {
        let mut text = first.text;
        while let Some(line) = self.next() {
            let line = line.map_err(|(_, error)| error)?;
            text.extend(["\n", &line.text]);
            if text.len() > MOST_BYTES {
                *self = Self { lines: None, count: line.number, put_back: VecDeque::new() };
                return Err(too_large(words!("the file", "文件"), MOST_BYTES));
            }
        }
        Ok(text)
    }

    /// The text that is left, in lines with their line feeds or in parts of long ones. This source is
    /// then empty.
    pub fn take_pieces(&mut self) -> impl Iterator<Item = Result<String, ParseError>> + use<'a> {
        let held = std::mem::take(&mut self.put_back).into_iter();
        let held = held.map(|line| line.map(|line| line.text + "\n").map_err(|(_, error)| error));
        let mut lines = self.lines.take();
        held.chain(std::iter::from_fn(move || {
            lines.as_mut()?.next_piece().map_err(unreadable).transpose()
        }))
    }

    fn read(&mut self) -> Option<Result<Line, BadLine>> {
        let read = self.lines.as_mut()?.next_line();
        if !matches!(read, Ok(Some(_))) {
            self.lines = None;
        }
        self.count += 1;
        let number = self.count;
        let text = read.unwrap_or_else(|error| Some(Err(unreadable(error))))?;
        Some(text.map(|text| Line::new(number, text)).map_err(|error| (number, error)))
    }
}

impl Iterator for Source<'_> {
    type Item = Result<Line, BadLine>;

    fn next(&mut self) -> Option<Self::Item> {
        self.put_back.pop_front().or_else(|| self.read())
    }
}
