//! The libraries of CCBridge's first versions: one zlib stream, of games without variations.
//!
//! The format has no description. This follows a sample, and every move is held to the rules.

use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::bytes::{Bytes, gbk};
use super::cbr::square_by_digits;
use crate::xiangqi::notation::ParseError;
use crate::xiangqi::notation::dhtmlxq::{both_armies, set_up};
use crate::xiangqi::records::depth_first::{StoredMove, read_tree};
use crate::xiangqi::records::entry::{Entries, Entry, only};
use crate::xiangqi::records::limits::{MOST_BYTES, too_large};
use crate::xiangqi::records::record::Record;
use crate::{Move, Square};

pub const MARK: &[u8] = b"CCBridge";
const STREAM: usize = 20;
/// When it was made and when it was last changed, as text.
const DATES_BYTES: usize = 38;
/// Its number, its two squares, and two bytes that follow from those.
const MOVE_BYTES: usize = 6;

fn skip_texts(bytes: &mut Bytes<'_>, count: usize) -> Result<(), ParseError> {
    (0..count).try_for_each(|_| bytes.counted().map(drop))
}

/// The pieces' squares count files and ranks from 1, so that 0 is off the board.
fn piece_square(digits: u8) -> Option<Square> {
    square_by_digits(digits.checked_sub(0x11)?)
}

fn read_game(game: &[u8]) -> Result<Record, ParseError> {
    let mut bytes = Bytes::new(game, 0);
    let placed = bytes.array::<32>()?.into_iter().zip(both_armies());
    let pieces: Vec<_> =
        placed.filter_map(|(at, piece)| Some((piece_square(at)?, piece))).collect();
    bytes.take(12)?;
    let title = bytes.counted()?;
    skip_texts(&mut bytes, 4)?;
    let red = bytes.counted()?;
    let black = bytes.counted()?;
    let [result, ..] = bytes.array::<4>()?;
    skip_texts(&mut bytes, 5)?;
    bytes.take(1 + DATES_BYTES)?;
    let count = bytes.number()?;
    let stored = bytes.take(count.saturating_mul(MOVE_BYTES))?.chunks_exact(MOVE_BYTES);
    let moves = stored
        .map(|mv| Some(Move { from: square_by_digits(mv[2])?, to: square_by_digits(mv[3])? }));

    let first = moves.clone().next().flatten().map(|mv| mv.from);
    let mut record = Record::new(set_up(&pieces, first, None)?, 0);
    for (name, text) in [("Title", title), ("Red", red), ("Black", black)] {
        record.add_tag(name, &gbk(text));
    }
    record.add_numbered_result(result);
    // A line for each move follows. If they do not match up, they all go with the start.
    let remarks = gbk(bytes.rest());
    let is_aligned = remarks.lines().count() == count;
    if !is_aligned {
        record.add_comment(0, &remarks);
    }
    let mut remarks = remarks.lines().filter(|_| is_aligned);
    let mut moves = moves.peekable();
    if count > 0 {
        read_tree(&mut record, || {
            Ok(StoredMove {
                mv: moves.next().flatten(),
                comment: remarks.next().unwrap_or_default().to_owned(),
                has_next: moves.peek().is_some(),
                has_alternative: false,
            })
        })?;
    }
    Ok(record)
}

/// The unpacked library, its number of games, and the offset of the first.
fn unpack(file: &[u8]) -> Result<(Vec<u8>, usize, usize), ParseError> {
    let stream = Bytes::new(file, STREAM).rest();
    let library =
        decompress_to_vec_zlib_with_limit(stream, MOST_BYTES).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => too_large("the unpacked library", MOST_BYTES),
                _ => ParseError::new("the library is cut short or damaged: it cannot be unpacked"),
            }
        })?;
    let mut bytes = Bytes::new(&library, 0);
    skip_texts(&mut bytes, 5)?;
    bytes.take(DATES_BYTES)?;
    let games = bytes.number()?;
    skip_texts(&mut bytes, 1)?;
    let first = bytes.offset();
    Ok((library, games, first))
}

pub fn read(file: Vec<u8>) -> Entries<'static> {
    let (library, games, first) = match unpack(&file) {
        Ok(unpacked) => unpacked,
        Err(error) => return only(None, Err(error)),
    };
    let mut next = Some(first);
    Box::new((0..games).map_while(move |_| {
        let mut bytes = Bytes::new(&library, next?);
        // A game's length counts its own four bytes.
        let game = bytes.number().and_then(|length| bytes.take(length.saturating_sub(4)));
        // Without a sound length, the next game cannot be found.
        next = game.as_ref().is_ok_and(|game| !game.is_empty()).then(|| bytes.offset());
        Some(Entry::new(None, game.and_then(read_game)))
    }))
}
