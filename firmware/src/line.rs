//! Cutting the serial stream into lines.

use core::fmt;

use embedded_io::Read;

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

/// The text of a line.
pub type Line = heapless::String<MAX_LINE>;

/// Reads the next line that is not blank, or `None` at the end of input. CR and LF both end a
/// line. A bad line is read to its end, so that the next one starts clean.
pub fn read_line(port: &mut impl Read) -> Option<Result<Line, BadLine>> {
    let mut line = Line::new();
    let mut flaw = None;
    loop {
        let mut byte = [0];
        let new_flaw = match (port.read(&mut byte), byte[0]) {
            (Err(_), _) => Some(BadLine::Garbled),
            (Ok(count @ 0), _) | (Ok(count), b'\r' | b'\n') => match flaw {
                Some(flaw) => return Some(Err(flaw)),
                None if !line.trim_ascii().is_empty() => return Some(Ok(line)),
                None if count == 0 => return None,
                None => {
                    line.clear();
                    None
                }
            },
            (_, text @ (b'\t' | b' '..=b'~')) => {
                line.push(text.into()).err().map(|_| BadLine::TooLong)
            }
            _ => Some(BadLine::NotText),
        };
        flaw = flaw.or(new_flaw);
    }
}
