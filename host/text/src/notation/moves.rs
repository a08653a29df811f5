//! Lists of moves, with the numbers, comments and results that stand between them.

use canju_core::xiangqi::{Color, Move, Position, WrittenMove};

use super::text::quote;
use super::tokens::{Token, Tokens, read_word};
use super::{ParseError, Ranks};
use crate::Game;
use crate::language::{Translate, Words, words};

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

/// Why the move that follows so many plies cannot be played.
pub fn refusal(ply: usize, text: &str, reason: Words) -> ParseError {
    ParseError::new(words!("move {}, {}, {reason}", "第 {} 着 {} {reason:#}", ply + 1, quote(text)))
}

/// The one legal move that a text names. `ply` counts the moves before it.
pub fn resolve(
    position: &Position,
    ply: usize,
    &(text, written): &(&str, WrittenMove),
    ranks: Ranks,
) -> Result<Move, ParseError> {
    written.resolve(position, ranks).map_err(|error| {
        refusal(
            ply,
            text,
            words!(
                "{} for {} in {position}",
                "{:#}（{:#}走，局面 {position}）",
                error.words(),
                position.turn().words()
            ),
        )
    })
}

/// A list of moves, as far as it can be played.
pub struct Played {
    /// The moves that are legal.
    pub moves: Vec<Move>,
    /// How they were taken to number the ranks.
    pub ranks: Ranks,
    /// Why the next cannot be played.
    pub failure: Option<ParseError>,
}

impl Played {
    fn fail_at(mut self, ply: usize, error: ParseError) -> Self {
        self.moves.truncate(ply);
        Self { failure: Some(error), ..self }
    }
}

fn replay(mut position: Position, written: &[(&str, WrittenMove)], ranks: Ranks) -> Played {
    let mut moves = Vec::new();
    let played = written.iter().try_for_each(|written| {
        let mv = resolve(&position, moves.len(), written, ranks)?;
        position = position.after(mv);
        moves.push(mv);
        Ok(())
    });
    Played { moves, ranks, failure: played.err() }
}

/// Unless `ranks` is given, a rank 0 or 10 anywhere in the list settles the numbering; failing
/// that coordinates are ICCS, and SAN is whichever is legal.
fn play_written(start: Position, moves: &[(&str, WrittenMove)], ranks: Option<Ranks>) -> Played {
    let proof = |ranks| moves.iter().find(|(_, mv)| mv.ranks() == Some(ranks)).map(|mv| mv.0);
    let ranks = match (proof(Ranks::FromZero), proof(Ranks::FromOne)) {
        (Some(zero), Some(ten)) => {
            let reason = words!(
                "{} counts ranks 0-9, but {} counts 1-10",
                "{} 的横线按 0-9 计，{} 却按 1-10 计",
                quote(zero),
                quote(ten)
            );
            return replay(start, &[], Ranks::FromZero).fail_at(0, ParseError::new(reason));
        }
        (Some(_), None) => ranks.or(Some(Ranks::FromZero)),
        (None, Some(_)) => ranks.or(Some(Ranks::FromOne)),
        (None, None) => ranks,
    };
    let zero = replay(start, moves, ranks.unwrap_or(Ranks::FromZero));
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
    let one = replay(start, moves, Ranks::FromOne);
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

/// Plays the main line of some tokens.
pub fn play_main_line(start: Position, tokens: &Tokens, ranks: Option<Ranks>) -> Played {
    let mut moves = Vec::new();
    let mut unreadable = None;
    for token in main_tokens(tokens) {
        let Token::Word(word) = token else { continue };
        let says_black = word.ends_with("...") || word.starts_with("1...") || word.ends_with('…');
        let found = match read_word(word) {
            // Chinese and WXF moves do not say whose they are, and may be legal for either side.
            Ok(_) if says_black && moves.is_empty() && start.turn() == Color::Red => {
                Err(ParseError::new(words!(
                    "the moves start with Black's, but it is Red's turn",
                    "着法从黑方开始，但现在轮到红方走"
                )))
            }
            found => found.map_err(|error| refusal(moves.len(), word, error.words())),
        };
        match found {
            Ok(found) => moves.extend(found),
            Err(error) => {
                unreadable = Some(error);
                break;
            }
        }
    }
    let mut played = play_written(start, &moves, ranks);
    played.failure = played.failure.or(unreadable);
    played
}

/// Plays a list of moves that has no room for remarks on what was not understood.
pub(super) fn play(mut game: Game, text: &str, ranks: Option<Ranks>) -> Result<Game, ParseError> {
    let tokens = Tokens::of(text);
    let played = play_main_line(*game.position(), &tokens, ranks);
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
