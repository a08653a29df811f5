//! Reading a move. The text becomes a description, and the legal moves are held against it.

use core::fmt;
use core::str::FromStr;

use super::relative::{Direction, NUMERALS, Relative};
use crate::xiangqi::{Kind, Move, Position, Square};

/// How the ranks are numbered in moves such as `h2e2` and `Che2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ranks {
    /// 0-9, as in ICCS, UCCI, Pikafish and chessdb.
    FromZero,
    /// 1-10, as in Fairy-Stockfish and pychess.
    FromOne,
}

/// Why a text does not name one legal move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveError {
    /// It is in no known notation.
    Unreadable,
    /// No legal move fits it.
    Illegal,
    /// Both of these legal moves fit it.
    Ambiguous(Move, Move),
}

impl fmt::Display for MoveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable => f.write_str("is not a move such as h2e2, C2=5 or 炮二平五"),
            Self::Illegal => f.write_str("is not a legal move"),
            Self::Ambiguous(a, b) => write!(f, "is ambiguous: it can be {a} or {b}"),
        }
    }
}

impl core::error::Error for MoveError {}

/// Which of several like pieces is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Front,
    Middle,
    Rear,
    /// Counted from the front: on the file if one is named, or else over all doubled files.
    Nth(u8),
}

/// A move by its squares, with the ranks as written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct BySquares {
    /// Given in SAN alone.
    kind: Option<Kind>,
    from: (Option<u8>, Option<u8>),
    to: (u8, u8),
}

/// A move as WXF and Chinese notation give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct ByFiles {
    kind: Option<Kind>,
    file: Option<u8>,
    mark: Option<Mark>,
    direction: Direction,
    target: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Exact(Move),
    Squares(BySquares),
    Files(ByFiles),
}

/// A move in any notation, before it is held against a position.
///
/// ```
/// use canju_core::xiangqi::{Position, Ranks, WrittenMove};
///
/// let position: Position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse()?;
/// for text in ["f7d6", "F7-D6", "H4-6", "傌四退六", "Nd6", "5233"] {
///     let mv = text.parse::<WrittenMove>()?.resolve(&position, Ranks::FromZero)?;
///     assert_eq!(mv.to_string(), "f7d6");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrittenMove(Form);

fn number(letter: char) -> Option<u8> {
    match letter {
        '1'..='9' => Some(letter as u8 - b'0'),
        '１'..='９' => Some((letter as u32 - '０' as u32) as u8),
        _ => NUMERALS.iter().position(|&numeral| numeral == letter).map(|at| at as u8 + 1),
    }
}

/// DhtmlXQ's `7747` and CBF's `77-47`: x then y, from the top left.
fn by_digits(text: &[char]) -> Option<Move> {
    let (&[a, b, c, d] | &[a, b, '-', c, d]) = text else { return None };
    let square = |x: char, y: char| Square::new(x.to_digit(10)? as u8, 9 - y.to_digit(10)? as u8);
    Some(Move { from: square(a, b)?, to: square(c, d)? })
}

fn by_files(text: &[char]) -> Option<ByFiles> {
    let &[ref who @ .., direction, target] = text else { return None };
    let direction = match direction {
        '+' | '进' | '進' => Direction::Forward,
        '-' | '退' => Direction::Back,
        '=' | '.' | '平' => Direction::Across,
        _ => return None,
    };
    let mut mv = ByFiles { kind: None, file: None, mark: None, direction, target: number(target)? };
    if !(2..=3).contains(&who.len()) {
        return None;
    }
    // The parts come in many orders (H+, +H, 前兵九, 前九, 二兵, 25), but each only once, and a
    // number that comes first counts pieces.
    for (at, &letter) in who.iter().enumerate() {
        let repeated = match (letter, number(letter)) {
            ('+' | '前', _) => mv.mark.replace(Mark::Front).is_some(),
            ('=' | '.' | '中', _) => mv.mark.replace(Mark::Middle).is_some(),
            ('-' | '后' | '後', _) => mv.mark.replace(Mark::Rear).is_some(),
            (_, Some(place)) if at == 0 => mv.mark.replace(Mark::Nth(place)).is_some(),
            (_, Some(file)) => mv.file.replace(file).is_some(),
            _ => mv.kind.replace(Kind::from_letter(letter).or(Kind::from_glyph(letter))?).is_some(),
        };
        if repeated {
            return None;
        }
    }
    Some(mv)
}

/// Takes a rank off the end of a text.
fn take_rank(text: &mut &[char]) -> Option<u8> {
    let (rest, rank) = match **text {
        [ref rest @ .., '1', '0'] => (rest, 10),
        [ref rest @ .., digit @ '0'..='9'] => (rest, digit as u8 - b'0'),
        _ => return None,
    };
    *text = rest;
    Some(rank)
}

fn file_letter(letter: char) -> Option<u8> {
    let letter = letter.to_ascii_lowercase();
    ('a'..='i').contains(&letter).then(|| letter as u8 - b'a')
}

/// ICCS, and SAN with as much of the first square as its writer thought needed.
fn by_squares(mut text: &[char]) -> Option<BySquares> {
    if let [rest @ .., '+' | '#'] = text {
        text = rest;
    }
    let to_rank = take_rank(&mut text)?;
    let (&to_file, mut text) = text.split_last()?;
    if let [rest @ .., '-' | 'x' | 'X' | ':'] = text {
        text = rest;
    }
    let to = (file_letter(to_file)?, to_rank);
    let rank = take_rank(&mut text);
    let capital = |letter: char| Kind::from_letter(letter).filter(|_| letter.is_ascii_uppercase());
    let (kind, file) = match *text {
        [] => (Some(Kind::Pawn), None),
        // `C2e2` is SAN for a cannon on rank 2, where `c2e2` and `C2E2` are ICCS.
        [letter] if capital(letter).is_some() && to_file.is_ascii_lowercase() => {
            (capital(letter), None)
        }
        [file] => (rank.is_none().then_some(Kind::Pawn), Some(file_letter(file)?)),
        [letter, file] => (Some(capital(letter)?), Some(file_letter(file)?)),
        _ => return None,
    };
    Some(BySquares { kind, from: (file, rank), to })
}

impl FromStr for WrittenMove {
    type Err = MoveError;

    fn from_str(text: &str) -> Result<Self, MoveError> {
        let mut letters = heapless::Vec::<char, 10>::new();
        for letter in text.trim_end_matches(['!', '?']).chars() {
            letters.push(letter).map_err(|_| MoveError::Unreadable)?;
        }
        (by_digits(&letters).map(Form::Exact))
            .or_else(|| by_squares(&letters).map(Form::Squares))
            .or_else(|| by_files(&letters).map(Form::Files))
            .map(Self)
            .ok_or(MoveError::Unreadable)
    }
}

impl BySquares {
    fn fits(&self, position: &Position, mv: Move, ranks: Ranks) -> bool {
        let rank = |square: Square| square.rank() + u8::from(ranks == Ranks::FromOne);
        let kind = position.piece_at(mv.from).map(|piece| piece.kind);
        // A capital such as that of `H2e2` may be a file after all.
        let capital_is_file = matches!(self.from, (None, Some(_)))
            && self.kind.is_some()
            && self.kind == Kind::from_letter(char::from(b'a' + mv.from.file()));
        self.to == (mv.to.file(), rank(mv.to))
            && self.from.0.is_none_or(|file| file == mv.from.file())
            && self.from.1.is_none_or(|from| from == rank(mv.from))
            && (self.kind.is_none() || self.kind == kind || capital_is_file)
    }
}

impl ByFiles {
    fn fits(&self, mv: &Relative) -> bool {
        let marked = |mark: Mark| match mark {
            Mark::Front => mv.place == 1,
            Mark::Middle => mv.on_file % 2 == 1 && mv.place == mv.on_file / 2 + 1,
            Mark::Rear => mv.place == mv.on_file,
            Mark::Nth(place) if self.file.is_some() => mv.place == place,
            Mark::Nth(serial) => mv.serial == serial,
        };
        (self.direction, self.target) == (mv.direction, mv.target)
            && self.kind.unwrap_or(Kind::Pawn) == mv.piece.kind
            && self.file.is_none_or(|file| file == mv.file)
            && self.mark.is_none_or(|mark| mv.on_file > 1 && marked(mark))
    }
}

impl WrittenMove {
    /// The numbering that the text itself proves, by a rank 0 or 10.
    pub fn ranks(&self) -> Option<Ranks> {
        let Form::Squares(mv) = self.0 else { return None };
        [mv.from.1, Some(mv.to.1)].into_iter().find_map(|rank| match rank? {
            0 => Some(Ranks::FromZero),
            10 => Some(Ranks::FromOne),
            _ => None,
        })
    }

    /// Whether it is SAN, as `Che2` is, whose ranks have no standard numbering.
    pub fn is_san(&self) -> bool {
        matches!(self.0, Form::Squares(mv) if mv.kind.is_some())
    }

    /// The one legal move that fits.
    pub fn resolve(&self, position: &Position, ranks: Ranks) -> Result<Move, MoveError> {
        let mut fitting = position.moves().into_iter().filter(|&mv| match self.0 {
            Form::Exact(exact) => mv == exact,
            Form::Squares(squares) => squares.fits(position, mv, ranks),
            Form::Files(files) => Relative::new(position, mv).is_some_and(|mv| files.fits(&mv)),
        });
        match (fitting.next(), fitting.next()) {
            (None, _) => Err(MoveError::Illegal),
            (Some(mv), None) => Ok(mv),
            (Some(a), Some(b)) => Err(MoveError::Ambiguous(a, b)),
        }
    }
}
