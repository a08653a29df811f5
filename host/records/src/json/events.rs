//! The brackets, keys and values of some JSON, from a text that comes in pieces.

use canju_text::language::words;
use canju_text::notation::ParseError;
use json_event_parser::{JsonEvent, LowLevelJsonParser};

use crate::limits::{MOST_BYTES, too_large};

/// Lists and objects within each other.
const MOST_DEPTH: usize = 128;
/// What Python writes for an empty cell and for numbers out of range. They are not JSON.
const NOT_NUMBERS: [&[u8]; 3] = [b"NaN", b"Infinity", b"-Infinity"];

pub struct Events<I> {
    pieces: I,
    has_ended: bool,
    /// The text from about where the parser is, and that place in it.
    buffer: Vec<u8>,
    at: usize,
    parser: LowLevelJsonParser,
    depth: usize,
    line: usize,
    /// The bytes of that line that have been read.
    column: usize,
}

impl<I: Iterator<Item = Result<String, ParseError>>> Events<I> {
    pub fn new(pieces: I, line: usize) -> Self {
        let (buffer, parser) = (Vec::new(), LowLevelJsonParser::new());
        Self { pieces, has_ended: false, buffer, at: 0, parser, depth: 0, line, column: 0 }
    }

    /// The line that has been reached.
    pub fn line(&self) -> usize {
        self.line
    }

    /// At least doubles what is unread, so that a long string is not scanned again and again.
    fn refill(&mut self) -> Result<(), ParseError> {
        self.buffer.drain(..std::mem::take(&mut self.at));
        let unread = self.buffer.len();
        if unread > MOST_BYTES {
            return Err(too_large(words!("a string", "一个字符串"), MOST_BYTES));
        }
        while !self.has_ended && self.buffer.len() <= 2 * unread {
            match self.pieces.next() {
                Some(piece) => self.buffer.extend(piece?.as_bytes()),
                None => self.has_ended = true,
            }
        }
        Ok(())
    }

    fn advance(&mut self, bytes: usize) {
        for &byte in &self.buffer[self.at..][..bytes] {
            self.line += usize::from(byte == b'\n');
            self.column = if byte == b'\n' { 0 } else { self.column + 1 };
        }
        self.at += bytes;
    }

    /// If the next value is one of [`NOT_NUMBERS`], makes it an empty string of the same length.
    fn blank_non_number(&mut self) {
        let unread = &mut self.buffer[self.at..];
        let gap = unread.iter().take_while(|byte| b" \t\n\r,:".contains(byte)).count();
        if let Some(word) = NOT_NUMBERS.iter().find(|word| unread[gap..].starts_with(word)) {
            unread[gap..][..word.len()].fill(b' ');
            unread[gap..][..2].fill(b'"');
        }
    }

    /// Skips the space between two documents, and says whether another follows.
    fn find_document(&mut self) -> Result<bool, ParseError> {
        loop {
            let unread = &self.buffer[self.at..];
            self.advance(unread.len() - unread.trim_ascii_start().len());
            if self.at < self.buffer.len() || self.has_ended {
                self.parser = LowLevelJsonParser::new();
                return Ok(self.at < self.buffer.len());
            }
            self.refill()?;
        }
    }

    /// Gives the next event to `take`. `None` at the end of the text.
    pub fn with_next(
        &mut self,
        take: impl FnOnce(JsonEvent<'_>) -> Result<(), ParseError>,
    ) -> Option<Result<(), ParseError>> {
        match if self.depth == 0 { self.find_document() } else { Ok(true) } {
            Ok(true) => Some(self.parse(take)),
            Ok(false) => None,
            Err(error) => Some(Err(error)),
        }
    }

    fn parse(
        &mut self,
        take: impl FnOnce(JsonEvent<'_>) -> Result<(), ParseError>,
    ) -> Result<(), ParseError> {
        loop {
            self.blank_non_number();
            let parsed = self.parser.parse_next(&self.buffer[self.at..], self.has_ended);
            let consumed = parsed.consumed_bytes;
            let cause = match parsed.event {
                Some(Ok(event)) => {
                    match event {
                        JsonEvent::StartArray | JsonEvent::StartObject => self.depth += 1,
                        JsonEvent::EndArray | JsonEvent::EndObject => self.depth -= 1,
                        _ => {}
                    }
                    let taken = take(event);
                    self.advance(consumed);
                    return if self.depth > MOST_DEPTH { Err(too_deep()) } else { taken };
                }
                Some(Err(error)) => Some(error.message().to_owned()),
                None => self.has_ended.then(|| "it ends too soon".to_owned()),
            };
            self.advance(consumed);
            if let Some(cause) = cause {
                return Err(ParseError::new(words!(
                    "the JSON is broken at column {}: {cause}",
                    "JSON 在第 {} 列有错：{cause}",
                    self.column
                )));
            }
            self.refill()?;
        }
    }
}

fn too_deep() -> ParseError {
    ParseError::new(words!(
        "lists and objects are nested over {MOST_DEPTH} deep",
        "列表和对象嵌套超过 {MOST_DEPTH} 层"
    ))
}
