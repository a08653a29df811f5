//! Finding a position in a line of text: a FEN in its dialects, a URL, a PGN tag, DhtmlXQ.
//!
//! Words around the position are let pass, unless they could change what it is.

use canju_core::xiangqi::{Color, Kind, Position};
use percent_encoding::percent_decode_str;

use super::glyphs::with_letters;
use super::moves::play;
use super::text::{fold, quote, strip_word};
use super::word::is_move;
use super::{LONGEST, ParseError, Ranks, dhtmlxq};
use crate::Game;
use crate::language::{Translate, words};

/// Reads a position. If `moves ...` follow it, the result is the position after them.
///
/// ```
/// let position = canju::notation::parse_position("3k5/9/5N3/9/2b6/9/9/9/4K4/9 w moves f7d6")?;
/// assert_eq!(position.to_string(), "3k5/9/9/3N5/2b6/9/9/9/4K4/9 b");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn parse_position(text: &str) -> Result<Position, ParseError> {
    parse_game(text).map(|game| *game.position())
}

/// Reads a position and the `moves ...` that may follow it.
pub fn parse_game(text: &str) -> Result<Game, ParseError> {
    parse_game_with(text, None)
}

/// As [`parse_game`], for a caller who may know how the moves number the ranks.
pub fn parse_game_with(text: &str, ranks: Option<Ranks>) -> Result<Game, ParseError> {
    if text.len() > LONGEST {
        return Err(ParseError::too_long(LONGEST));
    }
    read_game(text, ranks, None)
}

/// As [`parse_game_with`], for a text of any length. `turn` is the side to move, if that is given
/// apart from the text.
pub fn read_game(
    text: &str,
    ranks: Option<Ranks>,
    turn: Option<Color>,
) -> Result<Game, ParseError> {
    // The ends of lines stay, since comments run up to them.
    let text = with_letters(text.lines().map(fold).collect::<Vec<_>>().join(" \n "));
    let game = read_folded(text.trim(), ranks, turn)?;
    match turn.filter(|&turn| turn != game.start().turn()) {
        None => Ok(game),
        Some(turn) => Err(ParseError::new(words!(
            "the side to move is ambiguous: the position says {}, and the field beside it {}",
            "走子方有歧义：局面里是{:#}，旁边的字段却是{:#}",
            (!turn).words(),
            turn.words()
        ))),
    }
}

fn read_folded(text: &str, ranks: Option<Ranks>, turn: Option<Color>) -> Result<Game, ParseError> {
    let binit = dhtmlxq::field(text, "binit").or(Some(text).filter(|text| dhtmlxq::is_binit(text)));
    if let Some(binit) = binit {
        let movelist = dhtmlxq::field(text, "movelist").unwrap_or_default();
        let fen = dhtmlxq::field(text, "fen").and_then(|fen| fen.parse::<Position>().ok());
        return dhtmlxq::start(binit, movelist, turn.or(fen.map(|fen| fen.turn()))).map(Game::new);
    }
    let ranks = ranks.or(text.contains("pychess.org").then_some(Ranks::FromOne));
    if let Some(tail) = after_startpos(text) {
        return play(Game::new(Position::opening()), move_list(tail)?, ranks);
    }
    let text = unescape(text);
    let (head, board, tail) = split_board(&text)?;
    let (turn, tail) = side_to_move(head, tail, turn)?;
    let fen = format!("{board} {}", if turn == Color::Red { 'w' } else { 'b' });
    let start = fen.parse::<Position>()?;
    let start = Game::new(start).with_clock(clock(tail));
    play(start, move_list(tail)?, ranks)
}

/// The FEN's count of plies without a capture: the first number after its dashes, or the first of
/// two numbers.
fn clock(tail: &str) -> u32 {
    let number = |word: &str| {
        let digits = word.split(|letter: char| !letter.is_ascii_digit()).next()?;
        (!digits.is_empty()).then(|| digits.parse().unwrap_or(u32::MAX))
    };
    let fields: Vec<_> = tail.split(' ').filter(|word| !word.is_empty()).take(3).collect();
    match fields[..] {
        ["-", "-", plies] | ["-", plies, ..] => number(plies),
        [plies, moves, ..] if plies.parse::<u32>().is_ok() => number(moves).and(number(plies)),
        _ => None,
    }
    .unwrap_or(0)
}

/// Whether a text with a position names the side to move itself.
pub fn names_side(text: &str) -> bool {
    let text = unescape(&with_letters(fold(text)));
    split_board(&text).map_or(true, |(.., tail)| stated_side(tail).is_some())
}

fn after_startpos(text: &str) -> Option<&str> {
    strip_word(strip_word(text, "position").unwrap_or(text).trim_start(), "startpos")
}

/// Whether a folded line was meant as a position, however badly it is written.
pub fn resembles_position(text: &str) -> bool {
    let is_board = |run: &str| {
        let slashes = run.matches('/').count();
        let has_number = run.as_bytes().windows(2).any(|pair| pair.iter().all(u8::is_ascii_digit));
        let only_pieces = run
            .chars()
            .all(|letter| matches!(letter, '/' | '1'..='9') || Kind::from_letter(letter).is_some());
        let has_digit = run.contains(|letter: char| letter.is_ascii_digit());
        let has_ranks =
            slashes >= 7 || slashes > 0 && only_pieces && has_digit && !has_number && run.len() > 3;
        // Vietnamese moves have slashes too.
        has_ranks && !is_move(run)
    };
    after_startpos(text).is_some()
        || dhtmlxq::is_binit(text)
        || unescape(text).split(is_delimiter).any(is_board)
}

fn slashes(word: &str) -> usize {
    word.matches('/').count() + word.matches("%2F").count() + word.matches("%2f").count()
}

/// The first of the parts with the most slashes, where nine are as good as any more.
fn most_slashes<'a>(parts: impl Iterator<Item = &'a str>) -> &'a str {
    parts.min_by_key(|part| 9_usize.saturating_sub(slashes(part))).unwrap_or_default()
}

/// What stands before and after a part of a text.
fn around<'a>(text: &'a str, part: &str) -> (&'a str, &'a str) {
    let start = part.as_ptr().addr().saturating_sub(text.as_ptr().addr()).min(text.len());
    (&text[..start], &text[start + part.len()..])
}

/// Decodes the word that holds the board as a URL, or as a piece of one.
fn unescape(text: &str) -> String {
    let is_path_only = |word: &&str| word.contains("://") && slashes(word) < 11;
    let word = most_slashes(text.split([' ', '\t']).filter(|word| !is_path_only(word)));
    if word.is_empty() {
        return text.to_owned();
    }
    let decode = |part: &str| {
        // Where the spaces are %20, a plus belongs to a WXF move.
        let spaces: &[char] = if part.contains("%20") { &['_'] } else { &['_', '+'] };
        fold(&percent_decode_str(&part.replace(spaces, " ")).decode_utf8_lossy())
    };
    let mut decoded = decode(most_slashes(word.split('&')));
    let mut parameters = word.split(['&', '?']).filter_map(|parameter| parameter.split_once('='));
    if let Some((_, moves)) = parameters.find(|(name, _)| matches!(*name, "moves" | "movelist")) {
        decoded = format!("{decoded} moves {}", decode(moves));
    }
    let (before, after) = around(text, word);
    format!("{before}{decoded}{after}")
}

fn is_delimiter(letter: char) -> bool {
    " \t\n\"'`=?#:,;|&()[]<>{}".contains(letter)
}

/// The board, with what stands before and after it.
fn split_board(text: &str) -> Result<(&str, &str, &str), ParseError> {
    let run = most_slashes(text.split(is_delimiter));
    let mut board = run.trim_matches(|letter: char| !letter.is_ascii_alphanumeric());
    if !board.contains('/') {
        return Err(ParseError::new(if text.is_empty() {
            words!(
                "the position is empty: give a FEN such as \"3k5/9/5N3/9/2b6/9/9/9/4K4/9 w\"",
                "局面是空的：请给出 FEN，如 \"3k5/9/5N3/9/2b6/9/9/9/4K4/9 w\""
            )
        } else {
            words!(
                "{} is not a position: a FEN has 10 ranks separated by '/'",
                "{} 不是局面：FEN 应有 10 行，以 / 分隔",
                quote(text)
            )
        }));
    }
    // In a URL's path the host and the folders run into the board.
    if run.starts_with("//")
        && let Some((slash, _)) = board.rmatch_indices('/').nth(9)
    {
        board = &board[slash + 1..];
    }
    let (head, tail) = around(text, board);
    if tail.starts_with('/') && slashes(board) < 9 {
        return Ok((head, run, ""));
    }
    let tail = tail.trim_start_matches('/');
    let tail = tail.strip_prefix("[]").or(tail.strip_prefix("[-]")).unwrap_or(tail);
    if tail.starts_with('[') {
        return Err(ParseError::new(words!(
            "xiangqi has no pieces in hand: only [] may follow the board",
            "象棋没有手中的棋子：棋盘之后只能跟 []"
        )));
    }
    Ok((head, board, tail))
}

/// What may stand between the fields when they are columns of a table.
const SEPARATORS: [char; 8] = [' ', '\t', '\n', ',', ';', '|', '"', '\''];

fn leading_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter: char| !letter.is_ascii_alphabetic()).unwrap_or(text.len()))
}

/// The side that a word or a cell names.
pub fn side_named(word: &str) -> Option<Color> {
    let word = word.to_ascii_lowercase();
    match word.trim_end_matches(['先', '走', '方', '棋']) {
        "w" | "r" | "red" | "white" | "红" | "紅" => Some(Color::Red),
        "b" | "black" | "黑" => Some(Color::Black),
        _ => None,
    }
}

/// The side to move, if it follows the board, and the text after it.
fn stated_side(tail: &str) -> Option<(Color, &str)> {
    let field = tail.trim_start_matches(SEPARATORS);
    let (word, rest) = leading_word(field);
    // A column such as "Black wins" or "b2e2" is a remark, not a side.
    let is_field = word.len() == 1 && !rest.starts_with(|letter: char| letter.is_ascii_digit())
        || leading_word(rest.trim_start_matches(' ')).0.is_empty() && word.len() > 1
        || [" to move", " to play", " moves"].iter().any(|verb| strip_word(rest, verb).is_some());
    if let Some(color) = side_named(word).filter(|_| is_field) {
        return Some((color, rest));
    }
    let whole_word = field.split(SEPARATORS).next().filter(|word| !word.is_ascii());
    let mut names = whole_word.into_iter().chain(["红先", "紅先", "黑先", "黑走"]);
    names.find_map(|name| Some((side_named(name)?, field.strip_prefix(name)?)))
}

/// The side to move, and the text after it.
fn side_to_move<'a>(
    head: &str,
    tail: &'a str,
    given: Option<Color>,
) -> Result<(Color, &'a str), ParseError> {
    if let Some(stated) = stated_side(tail) {
        return Ok(stated);
    }
    let next = tail.trim_start_matches(' ');
    let word = leading_word(next).0;
    if !word.is_empty() && !word.eq_ignore_ascii_case("moves") {
        let field = quote(next.split(' ').next().unwrap_or_default());
        return Err(ParseError::new(words!(
            "the side to move is w (Red) or b (Black), not {field}",
            "走子方应为 w（红方）或 b（黑方），不能是 {field}"
        )));
    }
    let remarks = format!("{head} {tail}").to_ascii_lowercase();
    let hints_at_black = remarks.contains("black")
        || remarks.contains('黑')
        || remarks.split(is_delimiter).any(|word| word == "b");
    if hints_at_black && given.is_none() {
        return Err(ParseError::new(words!(
            "the side to move is unclear: put w or b after the board",
            "不清楚哪一方走：请在棋盘之后写 w 或 b"
        )));
    }
    Ok((given.unwrap_or(Color::Red), tail))
}

/// The moves that follow the side to move, after any dashes and counters.
fn move_list(tail: &str) -> Result<&str, ParseError> {
    let is_filler = |letter: char| matches!(letter, ' ' | '\n' | '-' | '0'..='9');
    let field = tail.trim_start_matches(|letter| is_filler(letter) || SEPARATORS.contains(&letter));
    if let Some(moves) = strip_word(field, "moves") {
        return Ok(moves.trim_start_matches([':', '=']));
    }
    let remark = tail.split(['#', ';']).next().unwrap_or_default();
    if remark.split(is_delimiter).any(|run| run.matches('/').count() == 9) {
        return Err(ParseError::new(words!(
            "there are two positions: give one a line",
            "这里有两个局面：请每行写一个"
        )));
    }
    // Further columns, comments and EPD's operations may name moves without playing them.
    let prose = remark.split(['\t', ',', '|', '"', '(', '{', '[']).next().unwrap_or_default();
    let prose = ["//", "/*", " /"]
        .iter()
        .fold(prose, |text, mark| text.split(mark).next().unwrap_or_default());
    let first = prose.trim_start_matches(is_filler).split(' ').next().unwrap_or_default();
    let is_epd = matches!(first, "bm" | "am" | "pm" | "sm" | "pv" | "id" | "dm" | "ce" | "c0")
        || tail.trim_end().ends_with(';') && !is_move(first);
    if matches!(first, "w" | "r" | "b") {
        return Err(ParseError::new(words!("the side to move is given twice", "走子方写了两次")));
    }
    match prose.split(' ').find(|word| !is_epd && is_move(word)) {
        None => Ok(""),
        Some(word) => Err(ParseError::new(words!(
            "{} after the position is ambiguous: put \"moves\" before it to play it, or # to \
             make it a comment",
            "局面之后的 {} 有歧义：要走这步棋，请在前面加 moves；要当作注释，请加 #",
            quote(word)
        ))),
    }
}
