//! Lists of moves, with the numbers, comments and results that stand between them.

use canju_core::xiangqi::{Color, Move, Position};

pub use super::readings::Played;
use super::readings::{refusal, replay};
use super::text::quote;
use super::tokens::{Token, Tokens};
use super::word::{Written, read_word};
use super::{Letters, ParseError, Ranks};
use crate::Game;
use crate::language::{Translate, words};
use crate::record::{MOST_MOVES, too_many_moves};

/// What the caller, or a file's format, says of how some moves are written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spelling {
    /// How they number the ranks.
    pub ranks: Option<Ranks>,
    /// Whose letters they have, where the moves themselves do not show it.
    pub letters: Option<Letters>,
}

impl From<Option<Ranks>> for Spelling {
    fn from(ranks: Option<Ranks>) -> Self {
        Self { ranks, letters: None }
    }
}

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
pub fn parse_move_with(
    position: &Position,
    text: &str,
    ranks: Option<Ranks>,
) -> Result<Move, ParseError> {
    match *play(Game::new(*position), text, ranks)?.moves() {
        [mv] => Ok(mv),
        _ => Err(ParseError::new(words!("{} is not one move", "{} 不是一步棋", quote(text)))),
    }
}

/// Unless `ranks` is given, a rank 0 or 10 anywhere in the list settles the numbering; failing
/// that coordinates are ICCS, and SAN is whichever is legal. `hint` is the numbering that the list's
/// variations prove, which holds if the list can be played in it.
fn choose_ranks(
    moves: &[Written<'_>],
    ranks: Option<Ranks>,
    hint: Option<Ranks>,
    replay: impl Fn(Ranks) -> Played,
) -> Played {
    let proof = |ranks| moves.iter().find(|(_, mv)| mv.ranks() == Some(ranks)).map(|mv| mv.0);
    let ranks = match (proof(Ranks::FromZero), proof(Ranks::FromOne)) {
        (Some(zero), Some(ten)) => {
            let reason = words!(
                "{} counts ranks 0-9, but {} counts 1-10",
                "{} 的横线按 0-9 计，{} 却按 1-10 计",
                quote(zero),
                quote(ten)
            );
            return replay(Ranks::FromZero).fail_at(0, ParseError::new(reason));
        }
        (Some(_), None) => ranks.or(Some(Ranks::FromZero)),
        (None, Some(_)) => ranks.or(Some(Ranks::FromOne)),
        (None, None) => ranks,
    };
    let hinted = hint.filter(|_| ranks.is_none()).map(&replay);
    if let Some(played) = hinted.filter(|played| played.failure.is_none()) {
        return played;
    }
    let zero = replay(ranks.unwrap_or(Ranks::FromZero));
    let san = moves.iter().any(|(_, mv)| mv.is_san());
    if ranks.is_some() || zero.failure.is_none() && !san {
        return zero;
    }
    let advice = || {
        words!(
            "say which with --ranks 0-9 or --ranks 1-10, or write ICCS",
            "请用 --ranks 0-9 或 --ranks 1-10 指明，或者改用 ICCS 记法"
        )
    };
    let one = replay(Ranks::FromOne);
    match (&zero.failure, &one.failure) {
        (None, None) => {
            let mut pairs = zero.moves.iter().zip(&one.moves).enumerate();
            let Some((ply, (a, b))) = pairs.find(|(_, (a, b))| a != b) else { return zero };
            let reason = words!(
                "is ambiguous: {a} with ranks 0-9, {b} with 1-10; {}",
                "有歧义：横线按 0-9 是 {a}，按 1-10 是 {b}；{:#}",
                advice()
            );
            zero.fail_at(ply, refusal(ply, moves[ply].0, reason))
        }
        (Some(_), None) if san => one,
        // A slip in ICCS can be legal one rank down, so this is no proof of the other numbering.
        (Some(_), None) => {
            let ply = zero.moves.len();
            let reason = words!(
                "is ambiguous: it is illegal with ranks 0-9, and with ranks 1-10 it is {}; {}",
                "有歧义：横线按 0-9 不合法，按 1-10 是 {}；{:#}",
                one.moves[ply],
                advice()
            );
            zero.fail_at(ply, refusal(ply, moves[ply].0, reason))
        }
        (Some(_), Some(_)) if san && one.moves.len() > zero.moves.len() => one,
        (_, Some(_)) => zero,
    }
}

/// The main line's tokens: none that is in a variation.
fn main_tokens(tokens: &Tokens) -> impl Iterator<Item = &Token> {
    let mut depth = 0_usize;
    tokens.list().iter().map(|(_, token)| token).filter(move |token| {
        match token {
            Token::Open => depth += 1,
            Token::Close => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    })
}

/// The moves of one line, up to the first word that is none, and the refusal of that word.
fn read_line<'a>(
    first_ply: usize,
    tokens: impl Iterator<Item = &'a Token>,
) -> (Vec<Written<'a>>, Option<ParseError>) {
    let mut moves = Vec::new();
    for token in tokens {
        let Token::Word(word) = token else { continue };
        match read_word(word) {
            Ok(found) => moves.extend(found),
            Err(error) => {
                let error = refusal(first_ply + moves.len(), word, error.words());
                return (moves, Some(error));
            }
        }
        if moves.len() > MOST_MOVES {
            return (Vec::new(), Some(too_many_moves()));
        }
    }
    (moves, None)
}

/// What the moves of a whole game, with its variations, show of how they are written.
fn evidence(tokens: &Tokens) -> Spelling {
    let words = tokens.list().iter().filter_map(|(_, token)| match token {
        Token::Word(word) => read_word(word).ok(),
        _ => None,
    });
    let (mut ranks, mut vietnamese_lead) = (None, 0_isize);
    let mut has_letters = false;
    for (_, mv) in words.flatten().take(MOST_MOVES) {
        ranks = ranks.or(mv.ranks());
        if let Some(letters) = mv.letters() {
            has_letters = true;
            vietnamese_lead += if letters == Letters::Vietnamese { 1 } else { -1 };
        }
    }
    // The majority decides, so that one slip does not change the meaning of the other moves.
    let letters = if vietnamese_lead > 0 { Letters::Vietnamese } else { Letters::Wxf };
    Spelling { ranks, letters: has_letters.then_some(letters) }
}

/// Whether the first words say that Black starts, as `1...` does. Chinese and WXF moves do not say
/// whose they are, and may be legal for either side.
pub fn starts_with_black(tokens: &Tokens) -> bool {
    let words = main_tokens(tokens).filter_map(|token| match token {
        Token::Word(word) => Some(word),
        _ => None,
    });
    for word in words {
        let moves = read_word(word);
        let dots = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
        if moves.is_ok()
            && (dots.starts_with("...") || dots.trim_start_matches('.').starts_with('…'))
        {
            return true;
        } else if !moves.is_ok_and(|moves| moves.is_empty()) {
            break;
        }
    }
    false
}

/// Plays the main line of some tokens.
pub fn play_main_line(start: Position, tokens: &Tokens, given: Spelling) -> Played {
    let (mut moves, mut unreadable) = read_line(0, main_tokens(tokens));
    if start.turn() == Color::Red && starts_with_black(tokens) {
        moves.clear();
        unreadable = Some(ParseError::new(words!(
            "the moves start with Black's, but it is Red's turn",
            "着法从黑方开始，但现在轮到红方走"
        )));
    }
    let shown = evidence(tokens);
    let letters = shown.letters.or(given.letters);
    let in_ranks = |ranks| replay(start, 0, &moves, ranks, letters);
    let mut played = choose_ranks(&moves, given.ranks, shown.ranks, in_ranks);
    played.failure = played.failure.or(unreadable);
    played
}

/// Plays a variation, which is written as its main line is. `tokens` has none of the variations
/// within it, and `first_ply` counts the moves before it.
pub fn play_variation<'a>(
    start: Position,
    first_ply: usize,
    tokens: impl Iterator<Item = &'a Token>,
    main: &Played,
) -> Played {
    let (moves, unreadable) = read_line(first_ply, tokens);
    let mut played = replay(start, first_ply, &moves, main.ranks, main.letters);
    played.failure = played.failure.or(unreadable);
    played
}

/// Plays a list of moves that has no room for remarks on what was not understood.
pub(super) fn play(mut game: Game, text: &str, ranks: Option<Ranks>) -> Result<Game, ParseError> {
    let tokens = Tokens::of(text);
    if tokens.is_overfull() {
        return Err(too_many_moves());
    }
    let played = play_main_line(*game.position(), &tokens, ranks.into());
    if let Some(error) = played.failure {
        return Err(error);
    } else if tokens.is_nested() {
        return Err(ParseError::new(words!(
            "a comment or a variation is not closed",
            "注释或变着的括号没有闭合"
        )));
    }
    for token in main_tokens(&tokens) {
        if let Token::Doubt(moves) = token {
            return Err(ParseError::new(words!(
                "{} is ambiguous: drop the mark before it to play it, or put # to make it a comment",
                "{} 有歧义：要走这步棋，请去掉前面的符号；要当作注释，请加 #",
                quote(moves.trim())
            )));
        }
    }
    played
        .moves
        .into_iter()
        .try_for_each(|mv| game.play(mv))
        .map_err(|it| ParseError::new(it.words()))?;
    Ok(game)
}
