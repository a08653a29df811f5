//! Cutting the serial stream into lines.

use core::fmt;

/// The longest line, without its ending. A command and any FEN fit.
pub const MAX_LINE: usize = 160;

/// Why a line is not looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadLine {
    TooLong,
    NotText,
    /// The port reported an error, such as an overrun, so bytes may be missing.
    Garbled,
}

impl fmt::Display for BadLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLong => write!(f, "the line is longer than {MAX_LINE} characters"),
            Self::NotText => f.write_str("the line is not printable ASCII"),
            Self::Garbled => f.write_str("the serial port lost part of the line"),
        }
    }
}

/// What comes from a serial port.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Received {
    /// A byte.
    Byte(u8),
    /// A sign that bytes have been lost or damaged here.
    Damage,
}

pub const fn ends_line(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

/// The line that is coming in. A bad one is followed to its end, so that the next starts clean.
#[derive(Default)]
pub struct Line {
    text: heapless::String<MAX_LINE>,
    flaw: Option<BadLine>,
    has_ended: bool,
}

impl Line {
    /// Gives the line once it has ended, unless it is blank.
    pub fn add(&mut self, received: Received) -> Option<Result<&str, BadLine>> {
        if core::mem::take(&mut self.has_ended) {
            self.text.clear();
        }
        let flaw = match received {
            Received::Byte(byte) if ends_line(byte) => {
                self.has_ended = true;
                let text = Some(self.text.trim_ascii()).filter(|text| !text.is_empty());
                return self.flaw.take().map(Err).or(text.map(Ok));
            }
            Received::Byte(text @ (b'\t' | b' '..=b'~')) => {
                self.text.push(text.into()).err().map(|_| BadLine::TooLong)
            }
            Received::Byte(_) => Some(BadLine::NotText),
            Received::Damage => Some(BadLine::Garbled),
        };
        self.flaw = self.flaw.or(flaw);
        None
    }
}
