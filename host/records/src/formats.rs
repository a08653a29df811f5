//! Choosing the reader of a file, by its first bytes. Within a text, each line can begin a game in
//! another format, so there [`Text`] chooses again.

use std::io::{self, Cursor, Read};

use canju_text::language::words;
use canju_text::notation::{LONGEST, Lines, Ranks, is_text};

use super::archive::{self, Wrapping};
use super::binary;
use super::entry::{Entries, failed, only};
use super::limits::{MOST_BINARY_BYTES, MOST_BYTES, too_large};
use super::pace::Pace;
use super::text::Text;
use super::unknown::{OneRefusal, unknown_format};

/// The bytes by which a file's format and encoding are told.
const SAMPLE: usize = 64 << 10;

/// The first bytes. From a pipe, only those that come at once or end the first line.
fn sample(input: &mut impl Read, pace: Pace) -> io::Result<Vec<u8>> {
    let mut start = Vec::new();
    if pace == Pace::Whole {
        return input.take(SAMPLE as u64).read_to_end(&mut start).map(|_| start);
    }
    let mut more = [0; 1024];
    while start.len() < 20 && !start.contains(&b'\n') && !start.contains(&b'\r') {
        match input.read(&mut more) {
            Ok(0) => break,
            Ok(count) => start.extend(&more[..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(start)
}

/// A file that a reader needs all of, of which `start` has been read.
fn whole(mut start: Vec<u8>, rest: impl Read) -> io::Result<Vec<u8>> {
    rest.take(MOST_BINARY_BYTES as u64).read_to_end(&mut start)?;
    match start.len() > MOST_BINARY_BYTES {
        true => Err(too_large(words!("the file", "文件"), MOST_BINARY_BYTES).into()),
        false => Ok(start),
    }
}

fn choose<'a>(
    mut input: Box<dyn Read + 'a>,
    ranks: Option<Ranks>,
    pace: Pace,
    wrapping: Wrapping,
) -> io::Result<Entries<'a>> {
    let start = sample(&mut input, pace)?;
    let read_inner = move |inner, wrapping| entries(inner, ranks, Pace::Whole, wrapping);
    if archive::is_gzip(&start) {
        return archive::gzip(Cursor::new(start).chain(input), wrapping, read_inner);
    } else if archive::is_zip(&start) {
        return archive::zip(whole(start, input)?, wrapping, read_inner);
    } else if let Some(format) = binary::format_of(&start) {
        return Ok(format(whole(start, input)?));
    }
    let lines = Lines::new(Cursor::new(start.clone()).chain(input))?.expecting(&start);
    if !is_text(&start[..start.len().min(1024) & !1]) {
        return Ok(only(None, Err(unknown_format())));
    }
    // A list that comes by a pipe is refused a long line without waiting for its end.
    let is_document = start.iter().take(8).any(|byte| b"[{<".contains(byte));
    let longest = if pace == Pace::Whole || is_document { MOST_BYTES } else { LONGEST };
    Ok(Box::new(OneRefusal::new(Text::new(lines.longest(longest), ranks, pace), pace)))
}

/// The entries of a stream. `wrapping` is the archives that it has come out of.
pub fn entries<'a>(
    input: Box<dyn Read + 'a>,
    ranks: Option<Ranks>,
    pace: Pace,
    wrapping: Wrapping,
) -> Entries<'a> {
    choose(input, ranks, pace, wrapping).unwrap_or_else(failed)
}
