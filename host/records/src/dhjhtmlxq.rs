//! DHJHtmlXQ, as the pages of 01xq.com have it: numbered tags in square brackets.

use std::collections::BTreeMap;

use canju_core::xiangqi::{Color, Kind, Move, Piece, Position, Square};
use canju_text::language::words;
use canju_text::notation::ParseError;
use canju_text::notation::dhtmlxq::set_up;
use canju_text::record::{MOST_MOVES, Record, too_many_moves};

use super::dhtmlxq::{digits, plain_text};
use super::entry::Entry;
use super::limits::{MOST_PAGE_GAMES, too_many_games};

pub const OPENING: &str = "[DHJHtmlXQ]";
pub const CLOSING: &str = "[/DHJHtmlXQ]";
const FIELD: &str = "[DHJHtmlXQ_";
const COMMENT: &str = "[game_comment_";

const BOARD: u8 = 31;
const BLACK_STARTS: u8 = 32;
/// The number of the first move, which a record does not keep.
const FIRST_NUMBER: u8 = 33;
const MOVES: u8 = 34;

/// The fields that PGN has names for.
const TAGS: [(u8, &str); 14] = [
    (10, "Title"),
    (11, "Event"),
    (13, "Date"),
    (14, "Site"),
    (15, "Round"),
    (16, "Table"),
    (17, "Red"),
    (18, "RedName"),
    (21, "Black"),
    (22, "BlackName"),
    (28, "Result"),
    (36, "Opening"),
    (40, "Annotator"),
    (41, "Author"),
];

pub fn is_mentioned(text: &str) -> bool {
    text.contains(OPENING) || text.contains(FIELD)
}

/// For each tag that starts in one way, the rest of its name, and its text if the tag is closed.
fn tags<'a>(
    text: &'a str,
    opening: &'a str,
    closing: &'a str,
) -> impl Iterator<Item = (&'a str, Option<&'a str>)> {
    let named = text.split(opening).skip(1).map(|part| part.split_once(']').unwrap_or((part, "")));
    named.map(move |(name, rest)| (name, rest.split_once(closing).map(|(value, _)| value.trim())))
}

/// A file and a rank, with rank 0 on Red's side.
fn square(digits: &[u8]) -> Option<Square> {
    let digit = |at: usize| digits.get(at)?.checked_sub(b'0');
    Square::new(digit(0)?, digit(1)?)
}

fn pieces(board: &str) -> Result<Vec<(Square, Piece)>, ParseError> {
    if board.is_empty() {
        return Ok(Position::opening().pieces().collect());
    }
    let placed = |(place, letter): (u8, char)| {
        let color = if letter.is_ascii_uppercase() { Color::Red } else { Color::Black };
        Some((
            Square::new(place % 9, 9 - place / 9)?,
            Piece::new(color, Kind::from_letter(letter)?),
        ))
    };
    let occupied = (0..90).zip(board.chars()).filter(|&(_, letter)| letter != '*');
    let pieces: Option<_> = occupied.map(placed).collect();
    pieces.filter(|_| board.len() == Square::COUNT).ok_or_else(|| {
        ParseError::new(words!(
            "a DHJHtmlXQ board is 90 characters, each the letter of a piece or *",
            "DHJHtmlXQ 的棋盘应有 90 个字符，每个是棋子的字母或 *"
        ))
    })
}

fn fields(text: &str) -> Result<BTreeMap<u8, &str>, ParseError> {
    let mut fields = BTreeMap::new();
    for (name, value) in tags(text, FIELD, "[/DHJHtmlXQ_") {
        let is_new = name
            .parse()
            .ok()
            .zip(value)
            .is_some_and(|(number, value)| fields.insert(number, value).is_none());
        if !is_new {
            let name: String = name.chars().take(8).collect();
            return Err(ParseError::new(words!(
                "the tag DHJHtmlXQ_{name} is not closed, or comes twice",
                "标签 DHJHtmlXQ_{name} 没有闭合，或者出现了两次"
            )));
        }
    }
    if !fields.contains_key(&BOARD) && !fields.contains_key(&MOVES) {
        return Err(ParseError::new(words!(
            "this DHJHtmlXQ has no board and no moves",
            "这段 DHJHtmlXQ 没有棋盘和着法"
        )));
    }
    Ok(fields)
}

fn add_comments(record: &mut Record, text: &str, line: usize) -> Result<(), ParseError> {
    for (count, (place, comment)) in tags(text, COMMENT, "[/").enumerate() {
        if count > MOST_MOVES {
            return Err(too_many_moves());
        }
        // There are no variations, so a node's place is its ply.
        let ply = place.strip_prefix("0_").and_then(|ply| ply.parse().ok());
        let node = ply.filter(|&ply| ply < record.nodes().len() && comment.is_some());
        if node.is_none() {
            let doubt = words!(
                "a comment is not closed, or has no move",
                "有注释没有闭合，或没有对应的着法"
            );
            record.add_doubt(Some(line), doubt);
        }
        record.add_comment(node.unwrap_or(0), &plain_text(comment.unwrap_or_default()));
    }
    Ok(())
}

fn record(text: &str, line: usize) -> Result<Record, ParseError> {
    let mut fields = fields(text)?;
    let [board, black_starts, _, moves] = [BOARD, BLACK_STARTS, FIRST_NUMBER, MOVES]
        .map(|number| digits(fields.remove(&number).unwrap_or_default()));
    let turn = if black_starts == "1" { Color::Black } else { Color::Red };
    let mut record =
        Record::new(set_up(&pieces(&board)?, square(moves.as_bytes()), Some(turn))?, 0);
    for (number, value) in fields {
        let name =
            TAGS.iter().find(|(known, _)| *known == number).map(|(_, name)| name.to_string());
        record.add_tag(&name.unwrap_or_else(|| format!("Field{number}")), &plain_text(value));
    }
    for (node, digits) in moves.as_bytes().chunks(4).enumerate() {
        let mv = square(digits)
            .zip(digits.get(2..).and_then(square))
            .map(|(from, to)| Move { from, to });
        if mv.map(|mv| record.add_move(node, mv)).transpose()?.flatten().is_none() {
            record.cut_by_move(node, Some(line), mv);
            break;
        }
    }
    add_comments(&mut record, text, line)?;
    Ok(record)
}

/// The games of a text that starts on this line of its file.
pub fn read(text: &str, mut line: usize) -> Vec<Entry> {
    let mut entries = Vec::new();
    for (place, part) in text.split(OPENING).enumerate() {
        if entries.len() >= MOST_PAGE_GAMES {
            return vec![Entry::new(Some(line), Err(too_many_games()))];
        } else if place > 0 || part.contains(FIELD) {
            entries.push(Entry::new(Some(line), record(part, line)));
        }
        line += part.matches('\n').count();
    }
    entries
}
