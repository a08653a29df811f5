//! Writing a move.

use core::fmt::{self, Write};

use super::Notation;
use super::relative::{NUMERALS, Relative};
use crate::xiangqi::{Color, Move, Position};

/// A move in some notation, ready to print. Every notation takes four characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveText([char; 4]);

impl fmt::Display for MoveText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = heapless::String::<16>::new();
        self.0.iter().try_for_each(|&letter| text.write_char(letter))?;
        f.pad(&text)
    }
}

fn digit(number: u8) -> char {
    char::from(b'0' + number)
}

fn iccs(mv: Move) -> [char; 4] {
    let file = |file: u8| char::from(b'a' + file);
    [file(mv.from.file()), digit(mv.from.rank()), file(mv.to.file()), digit(mv.to.rank())]
}

fn wxf(mv: &Relative) -> [char; 4] {
    let letter = char::from(b"KAERHCP"[mv.piece.kind as usize]);
    let [first, second] = if !mv.needs_mark() {
        [letter, digit(mv.file)]
    } else if mv.on_file > 2 || mv.two_files {
        [digit(mv.place), digit(mv.file)]
    } else {
        [letter, if mv.place == 1 { '+' } else { '-' }]
    };
    [first, second, ['+', '-', '='][mv.direction as usize], digit(mv.target)]
}

fn chinese(mv: &Relative) -> [char; 4] {
    const WIDE_DIGITS: [char; 9] = ['１', '２', '３', '４', '５', '６', '７', '８', '９'];
    let numbers = if mv.piece.color == Color::Red { NUMERALS } else { WIDE_DIGITS };
    let number = |number: u8| numbers[usize::from(number.max(1) - 1)];
    let mark = match mv.place {
        place if mv.on_file > 3 => NUMERALS[usize::from(place - 1)],
        1 => '前',
        place if place == mv.on_file => '后',
        _ => '中',
    };
    let [first, second] = if !mv.needs_mark() {
        [mv.piece.glyph(), number(mv.file)]
    } else if mv.two_files {
        [mark, number(mv.file)]
    } else {
        [mark, mv.piece.glyph()]
    };
    [first, second, ['进', '退', '平'][mv.direction as usize], number(mv.target)]
}

impl Position {
    /// Writes a legal move.
    ///
    /// ```
    /// use canju_core::xiangqi::{Move, Notation, Position};
    ///
    /// let position: Position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
    /// let mv = Move::from_iccs("f7d6").unwrap();
    /// assert_eq!(position.write_move(mv, Notation::Wxf).to_string(), "H4-6");
    /// assert_eq!(position.write_move(mv, Notation::Chinese).to_string(), "马四退六");
    /// # Ok::<(), canju_core::xiangqi::FenError>(())
    /// ```
    pub fn write_move(&self, mv: Move, notation: Notation) -> MoveText {
        MoveText(match (notation, Relative::new(self, mv)) {
            (Notation::Wxf, Some(relative)) => wxf(&relative),
            (Notation::Chinese, Some(relative)) => chinese(&relative),
            (Notation::Iccs, _) | (_, None) => iccs(mv),
        })
    }
}
