//! CBR, one game of CCBridge: fixed fields, a board, and a tree of moves.

use canju_core::xiangqi::{Color, Kind, Move, Piece, Square};
use canju_text::language::words;
use canju_text::notation::ParseError;
use canju_text::notation::dhtmlxq::set_up;
use canju_text::record::Record;

use super::bytes::{Bytes, utf16};
use super::found::Found;
use crate::depth_first::{StoredMove, read_tree};

pub const MARK: &[u8] = b"CCBridge Record";
const VERSION: usize = 19;

const ENDS_LINE: u8 = 1;
const HAS_ALTERNATIVE: u8 = 2;
const HAS_COMMENT: u8 = 4;

/// Where one version keeps things.
struct Layout {
    board: usize,
    result: Option<usize>,
    /// Each tag's name, offset and bytes. The title is first.
    tags: &'static [(&'static str, usize, usize)],
    square: fn(u8) -> Option<Square>,
}

/// Of its fields, only these are known.
const VERSION_1: Layout =
    Layout { board: 1864, result: None, tags: &[("Title", 52, 64)], square: square_by_digits };

const VERSION_2: Layout = Layout {
    board: 2120,
    result: Some(2076),
    tags: &[
        ("Title", 180, 128),
        ("Event", 692, 64),
        ("Round", 756, 64),
        ("Date", 884, 64),
        ("Site", 948, 64),
        ("Red", 1076, 64),
        ("RedTeam", 1140, 64),
        ("Black", 1300, 64),
        ("BlackTeam", 1364, 64),
        ("Annotator", 1652, 64),
        ("Author", 1780, 64),
    ],
    square: square_by_number,
};

/// Counted along the ranks, from a9.
fn square_by_number(number: u8) -> Option<Square> {
    Square::new(number % 9, 9_u8.checked_sub(number / 9)?)
}

/// The file in the high half of the byte, and the rank from the top in the low half.
pub fn square_by_digits(digits: u8) -> Option<Square> {
    Square::new(digits >> 4, 9_u8.checked_sub(digits & 15)?)
}

fn pieces(board: &[u8]) -> Result<Vec<(Square, Piece)>, ParseError> {
    let placed = |(number, &code): (u8, &u8)| {
        let color = *Color::ALL.get(usize::from(code >> 4).checked_sub(1)?)?;
        let letter = "RNBAKCP".chars().nth(usize::from(code & 15).checked_sub(1)?)?;
        Some((square_by_number(number)?, Piece::new(color, Kind::from_letter(letter)?)))
    };
    let occupied = (0..).zip(board).filter(|&(_, &code)| code != 0);
    let pieces: Option<_> = occupied.map(placed).collect();
    pieces.ok_or_else(|| {
        ParseError::new(words!(
            "its board has something that is not a piece",
            "棋盘上有不是棋子的东西"
        ))
    })
}

fn comment(bytes: &mut Bytes<'_>, flags: u8) -> Result<String, ParseError> {
    Ok(if flags & HAS_COMMENT == 0 { String::new() } else { utf16(bytes.counted()?) })
}

fn next_move(bytes: &mut Bytes<'_>, layout: &Layout) -> Result<StoredMove, ParseError> {
    let [flags, _, from, to] = bytes.array()?;
    Ok(StoredMove {
        mv: (layout.square)(from).zip((layout.square)(to)).map(|(from, to)| Move { from, to }),
        comment: comment(bytes, flags)?,
        has_next: flags & ENDS_LINE == 0,
        has_alternative: flags & HAS_ALTERNATIVE != 0,
    })
}

pub fn read(file: &[u8]) -> Result<Found, ParseError> {
    let layout = match Bytes::new(file, VERSION).array()? {
        [1] => &VERSION_1,
        [2] => &VERSION_2,
        [other] => {
            return Err(ParseError::new(words!(
                "it is CBR version {other}, and canju reads 1 and 2",
                "它是 CBR 第 {other} 版，而 canju 只读第 1、2 版"
            )));
        }
    };
    // Before the board come the side to move and the number of the first move.
    let mut bytes = Bytes::new(file, layout.board - 8);
    let [side, ..] = bytes.array::<8>()?;
    let pieces = pieces(bytes.take(Square::COUNT)?)?;
    let _move_last_shown = bytes.number()?;
    // The first record is no move, but has the comment on the whole game.
    let [flags, ..] = bytes.array::<4>()?;
    let introduction = comment(&mut bytes, if flags & !ENDS_LINE == 0 { 0 } else { HAS_COMMENT })?;
    let has_moves = flags & ENDS_LINE == 0 && bytes.rest().iter().take(4).any(|&byte| byte != 0);
    let first = has_moves.then(|| next_move(&mut bytes.clone(), layout).ok()?.mv).flatten();
    let turn = if side == 2 { Color::Black } else { Color::Red };
    if pieces.is_empty() && !has_moves {
        let (_, at, room) = layout.tags[0];
        return Ok(Found::Heading { title: utf16(&file[at..at + room]), remark: introduction });
    }

    let mut record = Record::new(set_up(&pieces, first.map(|mv| mv.from), Some(turn))?, 0);
    for &(name, at, room) in layout.tags {
        record.add_tag(name, &utf16(&file[at..at + room]));
    }
    record.add_numbered_result(layout.result.map_or(0, |at| file[at]));
    record.add_comment(0, &introduction);
    if has_moves {
        read_tree(&mut record, || next_move(&mut bytes, layout))?;
    }
    Ok(Found::Game(record))
}
