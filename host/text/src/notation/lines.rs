//! Lines of text from a stream in any of the encodings that xiangqi files come in.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{LONGEST, ParseError};
use crate::language::words;

/// The bytes of text after which the guess of its encoding stands.
const ENOUGH: usize = 64 << 10;

/// The detector is told what to expect by a domain. Singapore's stands for both kinds of Chinese.
const CHINESE: &[u8] = b"sg";

/// Splits at LF, CRLF or CR, and never holds more than its limit. It reads no further
/// than the line that it returns, so it can converse over a pipe.
pub struct Lines<'a> {
    /// In any encoding but UTF-16, so that a byte which looks like a line end is one.
    input: Box<dyn BufRead + 'a>,
    /// The bytes of the line in progress, and whether its end has been read.
    line: Vec<u8>,
    is_ended: bool,
    after_cr: bool,
    /// Whether the line in progress has been refused for its length already.
    skipping: bool,
    /// It has seen all that was not plainly UTF-8, up to [`ENOUGH`].
    detector: EncodingDetector,
    bytes_seen: usize,
    longest: usize,
}

/// UTF-16 without a byte-order mark shows by the zero halves of its ASCII.
fn utf16(start: &[u8]) -> Option<&'static Encoding> {
    let ascii = |zero: usize| {
        start.chunks_exact(2).filter(|unit| unit[zero] == 0 && unit[1 - zero] != 0).count()
    };
    match start {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if ascii(0).max(ascii(1)) * 16 <= start.len() => None,
        _ => Some(if ascii(1) > ascii(0) { UTF_16LE } else { UTF_16BE }),
    }
}

/// Whether the start of a file may be text in any of these encodings. Real games have a stray
/// control character now and then, where an editor has cut a Chinese one in half.
pub fn is_text(start: &[u8]) -> bool {
    let is_control = |unit: &u32| *unit < 9 || (14..26).contains(unit);
    let controls = match utf16(start) {
        None => start.iter().map(|&byte| byte.into()).filter(is_control).count(),
        Some(wide) => wide.decode(start).0.chars().map(u32::from).filter(is_control).count(),
    };
    controls * 32 <= start.len()
}

/// A short run of GBK can pass for UTF-8, but then as letters below the Chinese ones.
fn is_plain(text: &str) -> bool {
    text.is_ascii() || text.chars().any(|letter| letter >= '\u{800}')
}

/// Where some bytes can be cut in any of the encodings: after a sign that is part of no character.
fn last_safe_cut(bytes: &[u8]) -> Option<usize> {
    bytes.iter().rposition(|&byte| byte < b'0').map(|at| at + 1)
}

impl<'a> Lines<'a> {
    /// Reads as far as it must to see whether the stream is UTF-16, or no text at all.
    pub fn new(mut input: impl Read + 'a) -> io::Result<Self> {
        let (mut start, mut filled) = (vec![0; 1024], 0);
        while filled < 4 && !start[..filled].contains(&b'\n') {
            match input.read(&mut start[filled..]) {
                Ok(0) => break,
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        start.truncate(filled);
        let refusal = match start[..] {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => {
                Some(words!("it is UTF-32: save it as UTF-8", "它是 UTF-32 编码：请另存为 UTF-8"))
            }
            [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] => {
                Some(words!("it is compressed: unpack it first", "它是压缩文件：请先解压"))
            }
            _ => None,
        };
        if let Some(refusal) = refusal {
            return Err(io::Error::new(io::ErrorKind::InvalidData, refusal));
        }
        let wide = utf16(&start);
        let input = Cursor::new(start).chain(input);
        let input: Box<dyn BufRead> = match wide {
            None => Box::new(BufReader::new(input)),
            Some(_) => Box::new(BufReader::new(
                DecodeReaderBytesBuilder::new().encoding(wide).build(input),
            )),
        };
        Ok(Self {
            input,
            line: Vec::new(),
            is_ended: false,
            after_cr: false,
            skipping: false,
            detector: EncodingDetector::new(Iso2022JpDetection::Deny),
            bytes_seen: 0,
            longest: LONGEST,
        })
    }

    /// Sets the most bytes of a line.
    pub fn longest(self, longest: usize) -> Self {
        Self { longest, ..self }
    }

    /// Lets a sample of what is to come help to guess the encoding, so that a short title is read
    /// like the moves after it.
    pub fn expecting(mut self, sample: &[u8]) -> Self {
        // The sample may end in half a character.
        let lines = sample.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
        for line in lines.filter(|line| line.ends_with(b"\n") || line.ends_with(b"\r")) {
            self.decode(line);
        }
        self
    }

    fn decode(&mut self, line: &[u8]) -> String {
        if let Some(text) = str::from_utf8(line).ok().filter(|text| is_plain(text)) {
            return text.to_owned();
        }
        // One character that an editor has cut in half would rule the right encoding out for good.
        let is_sound_in =
            |encoding: &'static Encoding| !encoding.decode_without_bom_handling(line).1;
        if self.bytes_seen < ENOUGH && [GBK, BIG5, UTF_8].into_iter().any(is_sound_in) {
            self.bytes_seen += line.len();
            self.detector.feed(line, false);
            self.detector.feed(b"\n", false);
        }
        let encoding = self.detector.guess(Some(CHINESE), Utf8Detection::Allow);
        encoding.decode_without_bom_handling(line).0.into_owned()
    }

    /// Reads on until the line ends, or has more than so many bytes, or the stream ends.
    fn fill(&mut self, most: usize) -> io::Result<()> {
        while !self.is_ended && self.line.len() <= most {
            let buffer = match self.input.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                buffer => buffer?,
            };
            if buffer.is_empty() {
                self.is_ended = !self.line.is_empty();
                break;
            }
            if std::mem::take(&mut self.after_cr) && buffer[0] == b'\n' {
                self.input.consume(1);
                continue;
            }
            let end = buffer.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
            let length = end.unwrap_or(buffer.len());
            self.after_cr = end.is_some_and(|end| buffer[end] == b'\r');
            if !self.skipping {
                self.line.extend_from_slice(&buffer[..length]);
            }
            self.input.consume(length + usize::from(end.is_some()));
            self.is_ended = end.is_some() && !std::mem::take(&mut self.skipping);
        }
        Ok(())
    }

    /// The next line, or its refusal if it is too long. `None` at the end.
    pub fn next_line(&mut self) -> io::Result<Option<Result<String, ParseError>>> {
        self.fill(self.longest)?;
        let (line, is_ended) = (std::mem::take(&mut self.line), std::mem::take(&mut self.is_ended));
        if line.len() > self.longest {
            self.skipping = !is_ended;
            return Ok(Some(Err(ParseError::too_long(self.longest))));
        }
        Ok(is_ended.then(|| match String::from_utf8(line) {
            Ok(text) if is_plain(&text) => Ok(text),
            Ok(text) => Ok(self.decode(text.as_bytes())),
            Err(error) => Ok(self.decode(error.as_bytes())),
        }))
    }

    /// The start of the next line, if that is longer than [`LONGEST`]. The line stays to be read.
    pub fn start_of_long_line(&mut self) -> io::Result<Option<String>> {
        self.fill(LONGEST)?;
        let start = self.line.get(..LONGEST).map(<[u8]>::to_vec);
        Ok(start.map(|start| self.decode(&start[..last_safe_cut(&start).unwrap_or(0)])))
    }

    /// The next line with a line feed after it, or if that is long then a part of it. `None` at the
    /// end.
    pub fn next_piece(&mut self) -> io::Result<Option<String>> {
        let mut most = LONGEST;
        loop {
            self.fill(most)?;
            if self.is_ended || self.line.is_empty() {
                return Ok(self.next_line()?.transpose()?.map(|line| line + "\n"));
            } else if let Some(cut) = last_safe_cut(&self.line) {
                let piece: Vec<_> = self.line.drain(..cut).collect();
                return Ok(Some(self.decode(&piece)));
            } else if most >= self.longest {
                return Err(ParseError::too_long(self.longest).into());
            }
            most *= 2;
        }
    }
}
