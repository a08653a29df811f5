//! Conditions on where a piece stands, such as `P@5-7`.

use canju_core::xiangqi::study::Place;
use canju_core::xiangqi::{Color, Kind, Piece, Squares};

use super::ParseError;
use super::text::{fold, quote};
use crate::language::words;

/// A file, a rank or both.
fn corner(text: &str) -> Option<(Option<u8>, Option<u8>)> {
    match *text.trim().to_ascii_lowercase().as_bytes() {
        [file @ b'a'..=b'i'] => Some((Some(file - b'a'), None)),
        [rank @ b'0'..=b'9'] => Some((None, Some(rank - b'0'))),
        [file @ b'a'..=b'i', rank @ b'0'..=b'9'] => Some((Some(file - b'a'), Some(rank - b'0'))),
        _ => None,
    }
}

/// The squares between two corners of one kind, or those of a single one.
fn area(text: &str) -> Option<Squares> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let [first, last] = [corner(first)?, corner(last)?];
    let span = |ends| match ends {
        (None, None) => Some(0..=9),
        (Some(a), Some(b)) => Some(u8::min(a, b)..=u8::max(a, b)),
        _ => None,
    };
    let files = span((first.0, last.0))?;
    let ranks = span((first.1, last.1))?;
    Some(
        Squares::ALL
            .filter(|at| files.contains(&at.file()) && ranks.contains(&at.rank()))
            .collect(),
    )
}

/// Reads a piece's FEN letter, `@`, and a list of squares, ranks, files or ranges of those.
///
/// ```
/// let place = canju::notation::parse_place("k@e9,d7-f7")?;
/// assert_eq!((place.piece.to_string(), place.squares.len()), ("Black king".into(), 4));
/// # Ok::<(), canju::notation::ParseError>(())
/// ```
pub fn parse_place(text: &str) -> Result<Place, ParseError> {
    let read = |text: &str| {
        let (letter, areas) = text.split_once('@')?;
        let letter: char = letter.trim().parse().ok()?;
        let color = if letter.is_ascii_uppercase() { Color::Red } else { Color::Black };
        let squares = areas.split(',').try_fold(Squares::EMPTY, |all, it| Some(all | area(it)?))?;
        Some(Place { piece: Piece::new(color, Kind::from_letter(letter)?), squares })
    };
    read(&fold(text)).ok_or_else(|| {
        ParseError::new(words!(
            "{} is not a place: write P@5-7 for ranks, R@a-c for files or k@e9,d8 for squares, \
             with capitals for Red",
            "{} 不是位置条件：横线写作 P@5-7，直线写作 R@a-c，点位写作 k@e9,d8，红方用大写",
            quote(text)
        ))
    })
}
