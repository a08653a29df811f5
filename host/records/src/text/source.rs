//! The numbered lines of a text, some of which can be put back.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};

use canju_text::language::{Translate, words};
use canju_text::notation::text::fold;
use canju_text::notation::{Lines, ParseError};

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

    /// The next line that is not blank, which stays to be read.
    pub fn peek(&mut self) -> Option<String> {
        let line = self.find(|line| !line.as_ref().is_ok_and(|line| line.plain.is_empty()))?;
        self.put_back.push_front(line.clone());
        Some(line.ok()?.plain)
    }

    /// A line and all after it, as one text in which each keeps its place.
    pub fn rest(&mut self, first: &Line) -> Result<String, ParseError> {
        let mut text = first.text.clone();
        let mut last = first.number;
        while let Some(line) = self.next() {
            let line = line.map_err(|(_, error)| error)?;
            text.extend(std::iter::repeat_n('\n', line.number - last));
            text += &line.text;
            last = line.number;
            if text.len() > MOST_BYTES {
                *self = Self { lines: None, count: last, put_back: VecDeque::new() };
                return Err(too_large(words!("the file", "文件"), MOST_BYTES));
            }
        }
        Ok(text)
    }

    /// The lines that are left, as UTF-8 with a line feed after each. This source is then empty.
    pub fn take_bytes(&mut self) -> impl Read + use<'a> {
        let source = Self {
            lines: self.lines.take(),
            count: self.count,
            put_back: std::mem::take(&mut self.put_back),
        };
        AsBytes { source, line: Cursor::default(), quoted_bytes: 0 }
    }
}

impl Iterator for Source<'_> {
    type Item = Result<Line, BadLine>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(line) = self.put_back.pop_front() {
            return Some(line);
        }
        let read = self.lines.as_mut()?.next_line();
        if !matches!(read, Ok(Some(_))) {
            self.lines = None;
        }
        self.count += 1;
        let number = self.count;
        let text = read.unwrap_or_else(|error| {
            Some(Err(ParseError::new(words!(
                "it cannot be read: {}",
                "无法读取：{:#}",
                error.words()
            ))))
        })?;
        let line = |text: String| Line { number, plain: fold(&text).trim().to_owned(), text };
        Some(text.map(line).map_err(|error| (number, error)))
    }
}

struct AsBytes<'a> {
    source: Source<'a>,
    line: Cursor<String>,
    /// The bytes since a line left a quotation mark open.
    quoted_bytes: usize,
}

impl Read for AsBytes<'_> {
    /// It reads no further than one line, so that a conversation over a pipe goes on.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.position() >= self.line.get_ref().len() as u64 {
            let Some(line) = self.source.next() else { return Ok(0) };
            let text = line.map_err(|(_, error)| io::Error::from(error))?.text + "\n";
            let is_open = (self.quoted_bytes > 0) != (text.matches('"').count() % 2 == 1);
            self.quoted_bytes = if is_open { self.quoted_bytes + text.len() } else { 0 };
            if self.quoted_bytes > MOST_BYTES {
                return Err(io::Error::from(too_large(
                    words!("a quoted cell", "引号里的一格"),
                    MOST_BYTES,
                )));
            }
            self.line = Cursor::new(text);
        }
        self.line.read(buffer)
    }
}
