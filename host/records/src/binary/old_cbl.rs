//! The libraries of CCBridge's first versions: one zlib stream of games.
//!
//! The format has no description. This follows two samples, and every move is held to the rules.

use canju_core::xiangqi::{Move, Square};
use canju_text::language::words;
use canju_text::notation::ParseError;
use canju_text::notation::dhtmlxq::{both_armies, set_up};
use canju_text::record::{MOST_MOVES, Record, too_many_moves};
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};

use super::bytes::{Bytes, gbk};
use super::cbr::square_by_digits;
use super::found::{self, Found};
use crate::depth_first::{StoredMove, read_tree};
use crate::entry::{Entries, only};
use crate::limits::{MOST_BYTES, too_large};

pub const MARK: &[u8] = b"CCBridge";
const STREAM: usize = 20;
/// When it was made and when it was last changed, as text.
const DATES_BYTES: usize = 38;
/// Its ply in 16 bits, its two squares, and two bytes that follow from those.
const MOVE_BYTES: usize = 6;

fn skip_texts(bytes: &mut Bytes<'_>, count: usize) -> Result<(), ParseError> {
    (0..count).try_for_each(|_| bytes.counted().map(drop))
}

/// The pieces' squares count files and ranks from 1, so that 0 is off the board.
fn piece_square(digits: u8) -> Option<Square> {
    square_by_digits(digits.checked_sub(0x11)?)
}

/// The moves are stored depth first, and a ply that goes back starts a variation.
fn tree(stored: &[u8]) -> Result<Vec<StoredMove>, ParseError> {
    let mut moves: Vec<StoredMove> = Vec::new();
    // The places of the moves that lead to the latest.
    let mut path: Vec<usize> = Vec::new();
    for mv in stored.chunks_exact(MOVE_BYTES) {
        let earlier = usize::from(u16::from_le_bytes([mv[0], mv[1]])).wrapping_sub(1);
        if let Some(&replaced) = path.get(earlier) {
            moves[replaced].has_alternative = true;
        } else if earlier > path.len() {
            return Err(ParseError::new(words!(
                "the game is damaged: its moves are numbered out of turn",
                "棋局已损坏：着法的编号错乱"
            )));
        } else if let Some(&last) = path.last() {
            moves[last].has_next = true;
        }
        path.truncate(earlier);
        path.push(moves.len());
        let squares = square_by_digits(mv[2]).zip(square_by_digits(mv[3]));
        moves.push(StoredMove {
            mv: squares.map(|(from, to)| Move { from, to }),
            comment: String::new(),
            has_next: false,
            has_alternative: false,
        });
    }
    Ok(moves)
}

/// `||` stands for a new line.
fn prose(text: &str) -> String {
    text.replace("||", "\n")
}

fn read_game(game: &[u8]) -> Result<Found, ParseError> {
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
    let annotator = bytes.counted()?;
    skip_texts(&mut bytes, 3)?;
    let introduction = bytes.counted()?;
    bytes.take(1 + DATES_BYTES)?;
    let count = bytes.number()?;
    if count > MOST_MOVES {
        return Err(too_many_moves());
    }
    if pieces.is_empty() && count == 0 {
        return Ok(Found::Heading { title: gbk(title), remark: prose(&gbk(introduction)) });
    }
    let mut moves = tree(bytes.take(count * MOVE_BYTES)?)?;

    let first = moves.first().and_then(|first| Some(first.mv?.from));
    let mut record = Record::new(set_up(&pieces, first, None)?, 0);
    for (name, text) in [("Title", title), ("Red", red), ("Black", black), ("Annotator", annotator)]
    {
        record.add_tag(name, &gbk(text));
    }
    record.add_numbered_result(result);
    record.add_comment(0, &prose(&gbk(introduction)));
    // A line for each move follows. If they do not match up, they all go with the start.
    let remarks = gbk(bytes.rest());
    if remarks.lines().count() == count {
        moves.iter_mut().zip(remarks.lines()).for_each(|(mv, text)| mv.comment = prose(text));
    } else {
        record.add_comment(0, &remarks);
    }
    if count > 0 {
        let mut moves = moves.into_iter();
        read_tree(&mut record, || {
            moves.next().ok_or_else(|| ParseError::new(words!("its moves are missing", "缺少着法")))
        })?;
    }
    Ok(Found::Game(record))
}

/// The unpacked library, its number of games, and the offset of the first.
fn unpack(file: &[u8]) -> Result<(Vec<u8>, usize, usize), ParseError> {
    let stream = Bytes::new(file, STREAM).rest();
    let library =
        decompress_to_vec_zlib_with_limit(stream, MOST_BYTES).map_err(|error| {
            match error.status {
                TINFLStatus::HasMoreOutput => {
                    too_large(words!("the unpacked library", "解压后的棋库"), MOST_BYTES)
                }
                _ => ParseError::new(words!(
                    "the library is cut short or damaged: it cannot be unpacked",
                    "棋库不完整或已损坏：无法解压"
                )),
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
        Some(found::entry(game.and_then(read_game)))
    }))
}
