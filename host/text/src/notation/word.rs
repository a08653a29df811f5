//! What one word of a list of moves holds.

use canju_core::xiangqi::{MoveError, WrittenMove};

use super::limits::MOST_MOVES;

/// What stands between the moves and says nothing.
pub(super) const SEPARATORS: &str = " \t,|\"'`";
/// What follows a move's number.
const DOTS: [char; 3] = ['.', '…', '。'];
const MARKS: [char; 2] = ['!', '?'];

/// A move with the text that it was read from.
pub type Written<'a> = (&'a str, WrittenMove);

/// Whether a word gives the game's result, which ends it.
pub fn is_result(word: &str) -> bool {
    let chinese = "红胜 紅勝 黑胜 黑勝 红先胜 紅先勝 红先负 紅先負 红先和 紅先和 和棋 和局 和";
    matches!(word, "*" | "1-0" | "0-1" | "1/2-1/2" | "½-½" | "END")
        || chinese.split(' ').any(|result| result == word)
}

/// The text after the move's number that it starts with, if it does.
fn after_number(text: &str) -> Option<&str> {
    let digits = text.bytes().take(5).take_while(u8::is_ascii_digit).count();
    let rest = text[digits..].strip_prefix(DOTS)?.trim_start_matches(DOTS);
    // WXF's `25.4` is a move.
    let is_move = digits == 2 && rest.starts_with(|letter: char| letter.is_ascii_digit());
    (digits > 0 && !text.starts_with('0') && !is_move).then_some(rest)
}

/// The ways in which a text starts with a move of four to six characters, each with what follows.
fn leading_moves(text: &str) -> impl Iterator<Item = (Written<'_>, &str)> {
    let ends = text.char_indices().map(|(at, letter)| at + letter.len_utf8()).skip(3).take(3);
    ends.filter_map(|end| {
        let (mv, rest) = text.split_at(end);
        let rest = rest.trim_start_matches(MARKS);
        Some(((mv, mv.parse().ok()?), after_number(rest).unwrap_or(rest)))
    })
}

/// Moves that run together, as in DhtmlXQ and in Chinese, perhaps with their numbers.
fn run_together(mut text: &str) -> Result<Vec<Written<'_>>, MoveError> {
    let mut moves: Vec<Written<'_>> = Vec::new();
    while !text.is_empty() && moves.len() <= MOST_MOVES {
        // The number of the next move may end the word, where its dot is a comma or a space.
        let is_last_number = |rest: &str| {
            moves.last().is_some_and(|(before, _)| !before.is_ascii())
                && rest.parse::<u8>().is_ok()
                && !rest.starts_with(['0', '+'])
        };
        let goes_on = |rest: &str| rest.is_empty() || leading_moves(rest).next().is_some();
        let mut ways = leading_moves(text);
        let (mv, rest) = ways
            .find(|(_, rest)| goes_on(rest) || is_last_number(rest))
            .ok_or(MoveError::Unreadable)?;
        text = if is_last_number(rest) { "" } else { rest };
        moves.push(mv);
    }
    Ok(moves)
}

/// The moves in a word: none in a move number or a result, and several where they run together.
/// It stops at one more than a game may have.
pub fn read_word(word: &str) -> Result<Vec<Written<'_>>, MoveError> {
    if let Ok(mv) = word.parse() {
        return Ok(vec![(word, mv)]);
    }
    let word = word.trim_start_matches(MARKS);
    let unnumbered = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let is_number = unnumbered.is_empty() && word.len() < 4;
    let word = if is_number || unnumbered.starts_with(['.', '…']) { unnumbered } else { word };
    let word = word.trim_start_matches(DOTS);
    let bare = word.trim_end_matches(DOTS);
    if is_result(bare) || bare.starts_with('$') || !bare.contains(char::is_alphanumeric) {
        return Ok(Vec::new());
    }
    match bare.parse() {
        Ok(mv) => Ok(vec![(bare, mv)]),
        Err(_) => run_together(word).or_else(|_| run_together(bare)),
    }
}

/// Whether a word holds a move that no one would take for prose or a number.
pub fn is_move(word: &str) -> bool {
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte));
    !is_number && word.len() > 3 && read_word(word).is_ok_and(|moves| !moves.is_empty())
}

/// The words of a folded text, up to its first comment or bracket.
pub fn leading_words(text: &str) -> impl Iterator<Item = &str> {
    let text = text.split([';', '{', '(', '#']).next().unwrap_or_default();
    let words = text.split(|letter| SEPARATORS.contains(letter));
    words.filter(|word| !word.is_empty()).take_while(|word| !word.starts_with("//"))
}
