//! Lists of moves, with the numbers, comments and results that stand between them.

use canju_core::xiangqi::{MoveError, WrittenMove};

use super::text::{fold, quote};
use super::{ParseError, Ranks};
use crate::{Game, Move, Position};

/// Reads one legal move in any notation.
///
/// ```
/// let position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
/// assert_eq!(canju::notation::parse_move(&position, "马四退六")?.to_string(), "f7d6");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn parse_move(position: &Position, text: &str) -> Result<Move, ParseError> {
    parse_move_with(position, text, None)
}

/// As [`parse_move`], for a caller who may know how the move numbers the ranks.
pub(crate) fn parse_move_with(
    position: &Position,
    text: &str,
    ranks: Option<Ranks>,
) -> Result<Move, ParseError> {
    match *play(*position, &fold(text), ranks)?.moves() {
        [mv] => Ok(mv),
        _ => Err(ParseError(format!("{} is not one move", quote(text)))),
    }
}

/// The main line's words: no `{comments}`, no `(variations)`, and nothing after `;` or `#`.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    let mut start = 0;
    let mut in_comment = false;
    let mut variations = 0_usize;
    for (at, letter) in text.char_indices().chain([(text.len(), ' ')]) {
        if !(letter.is_whitespace() || ",|\"'`{}();".contains(letter)) {
            continue;
        }
        let word = &text[start..at];
        start = at + letter.len_utf8();
        if !in_comment && variations == 0 {
            if word.starts_with('#') || word.starts_with("//") {
                break;
            }
            words.extend(Some(word).filter(|word| !word.is_empty()));
        }
        match letter {
            '{' | '}' => in_comment = letter == '{',
            _ if in_comment => {}
            '(' => variations += 1,
            ')' => variations = variations.saturating_sub(1),
            ';' if variations == 0 => break,
            _ => {}
        }
    }
    words
}

/// The moves in a word: none in a move number or a result, and several where four-character
/// moves run together, as in DhtmlXQ and in Chinese.
fn read_word(word: &str) -> Result<Vec<(&str, WrittenMove)>, MoveError> {
    if let Ok(mv) = word.parse() {
        return Ok(vec![(word, mv)]);
    }
    let unnumbered = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let word = if unnumbered.starts_with(['.', '…']) { unnumbered } else { word };
    let word = word.trim_matches(['.', '…', '。']);
    if matches!(word, "" | "*" | "1-0" | "0-1" | "1/2-1/2") || word.starts_with('$') {
        return Ok(Vec::new());
    }
    if let Ok(mv) = word.parse() {
        return Ok(vec![(word, mv)]);
    }
    let starts = || word.char_indices().step_by(4).map(|(at, _)| at);
    let parts = starts().zip(starts().skip(1).chain([word.len()])).map(|(a, b)| &word[a..b]);
    parts.map(|part| Ok((part, part.parse()?))).collect()
}

/// Whether a word holds a move that no one would take for prose or a number.
pub(super) fn is_move(word: &str) -> bool {
    let is_number = word.bytes().all(|byte| byte.is_ascii_digit() || b"-.".contains(&byte));
    !is_number && word.len() > 3 && read_word(word).is_ok_and(|moves| !moves.is_empty())
}

fn refusal(ply: usize, text: &str, reason: impl std::fmt::Display) -> ParseError {
    ParseError(format!("move {}, {}, {reason}", ply + 1, quote(text)))
}

/// Plays the moves with one numbering of the ranks; a failure gives its ply.
fn replay(
    start: Position,
    moves: &[(&str, WrittenMove)],
    ranks: Ranks,
) -> Result<Game, (usize, ParseError)> {
    let mut game = Game::new(start);
    for (ply, (text, written)) in moves.iter().enumerate() {
        let position = *game.position();
        let played = written.resolve(&position, ranks).and_then(|mv| game.play(mv));
        played.map_err(|error| {
            (ply, refusal(ply, text, format!("{error} for {} in {position}", position.turn())))
        })?;
    }
    Ok(game)
}

/// Plays a folded list of moves. Unless `ranks` is given, a rank 0 or 10 anywhere in the list
/// settles the numbering; failing that coordinates are ICCS, and SAN is whichever is legal.
pub(super) fn play(start: Position, text: &str, ranks: Option<Ranks>) -> Result<Game, ParseError> {
    let mut moves = Vec::new();
    for word in words(text) {
        moves.extend(read_word(word).map_err(|error| refusal(moves.len(), word, error))?);
    }
    let proof = |ranks| moves.iter().find(|(_, mv)| mv.ranks() == Some(ranks)).map(|mv| mv.0);
    let ranks = match (proof(Ranks::FromZero), proof(Ranks::FromOne)) {
        (Some(zero), Some(ten)) => {
            let zero = quote(zero);
            let ten = quote(ten);
            return Err(ParseError(format!("{zero} counts ranks 0-9, but {ten} counts 1-10")));
        }
        (Some(_), None) => ranks.or(Some(Ranks::FromZero)),
        (None, Some(_)) => ranks.or(Some(Ranks::FromOne)),
        (None, None) => ranks,
    };
    if let Some(ranks) = ranks {
        return replay(start, &moves, ranks).map_err(|(_, error)| error);
    }
    let standard = replay(start, &moves, Ranks::FromZero);
    let san = moves.iter().any(|(_, mv)| mv.is_san());
    if standard.is_ok() && !san {
        return standard.map_err(|(_, error)| error);
    }
    const ADVICE: &str = "say which with --ranks 0-9 or --ranks 1-10, or write ICCS";
    match (standard, replay(start, &moves, Ranks::FromOne)) {
        (Ok(zero), Ok(one)) => {
            let mut pairs = zero.moves().iter().zip(one.moves()).enumerate();
            let Some((ply, (a, b))) = pairs.find(|(_, (a, b))| a != b) else { return Ok(zero) };
            let reason = format!("is ambiguous: {a} with ranks 0-9, {b} with 1-10; {ADVICE}");
            Err(refusal(ply, moves[ply].0, reason))
        }
        (Ok(game), Err(_)) => Ok(game),
        (Err(_), Ok(game)) if san => Ok(game),
        // A slip in ICCS can be legal one rank down, so this is no proof of the other numbering.
        (Err((ply, _)), Ok(one)) => {
            let meant = one.moves()[ply];
            let reason = format!(
                "is ambiguous: it is illegal with ranks 0-9, and with ranks 1-10 it is {meant}; \
                 {ADVICE}"
            );
            Err(refusal(ply, moves[ply].0, reason))
        }
        (Err((zero, _)), Err((one, error))) if san && one > zero => Err(error),
        (Err((_, error)), Err(_)) => Err(error),
    }
}
