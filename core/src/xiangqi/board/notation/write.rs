//! Writing a move.

use core::fmt::{self, Write};

use super::Notation;
use super::relative::{NUMERALS, Relative};
use crate::xiangqi::{Color, Kind, Move, Position};

/// A move in some notation, ready to print. It has four characters, or in Vietnamese at times five.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveText {
    first: Option<char>,
    rest: [char; 4],
}

impl From<[char; 4]> for MoveText {
    fn from(rest: [char; 4]) -> Self {
        Self { first: None, rest }
    }
}

impl fmt::Display for MoveText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = heapless::String::<16>::new();
        self.first.iter().chain(&self.rest).try_for_each(|&letter| text.write_char(letter))?;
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

fn vietnamese(mv: &Relative) -> MoveText {
    let letter = char::from(b"gSTXMPB"[mv.piece.kind as usize]);
    let mark = match mv.place {
        1 => 't',
        place if place == mv.on_file => 's',
        _ if mv.on_file == 3 => 'g',
        place => digit(place),
    };
    let (first, second, third) = if !mv.needs_mark() {
        ((mv.piece.kind == Kind::King).then_some('T'), letter, digit(mv.file))
    } else if mv.two_files || mark.is_ascii_digit() {
        (Some(letter), mark, digit(mv.file))
    } else {
        (None, letter, mark)
    };
    MoveText {
        first,
        rest: [second, third, ['.', '/', '-'][mv.direction as usize], digit(mv.target)],
    }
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
        match (notation, Relative::new(self, mv)) {
            (Notation::Wxf, Some(relative)) => wxf(&relative).into(),
            (Notation::Chinese, Some(relative)) => chinese(&relative).into(),
            (Notation::Vietnamese, Some(relative)) => vietnamese(&relative),
            (Notation::Iccs, _) | (_, None) => iccs(mv).into(),
        }
    }
}
