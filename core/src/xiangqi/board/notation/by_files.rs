//! Moves that name a piece, its file, a direction and a target: WXF, Chinese and Vietnamese.

use super::relative::{Direction, NUMERALS, Relative};
use crate::xiangqi::Kind;

/// Which of several like pieces is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Front,
    Middle,
    Rear,
    /// Counted from the front: on the file if one is named, or else over all doubled files.
    Nth(u8),
}

/// A move as these notations give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ByFiles {
    kind: Option<Kind>,
    file: Option<u8>,
    mark: Option<Mark>,
    direction: Direction,
    target: u8,
}

fn number(letter: char) -> Option<u8> {
    match letter {
        '1'..='9' => Some(letter as u8 - b'0'),
        '１'..='９' => Some((letter as u32 - '０' as u32) as u8),
        _ => NUMERALS.iter().position(|&numeral| numeral == letter).map(|at| at as u8 + 1),
    }
}

/// WXF or Chinese.
pub fn wxf_or_chinese(text: &[char]) -> Option<ByFiles> {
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

/// The piece that a Vietnamese move starts with, and the rest of the text.
fn vietnamese_piece(text: &[char]) -> Option<(Kind, &[char])> {
    if let ['T' | 't', 'g' | 'G', rest @ ..] = text {
        return Some((Kind::King, rest));
    }
    let (letter, rest) = text.split_first()?;
    let kind = match letter.to_ascii_uppercase() {
        'S' => Kind::Advisor,
        'T' | 'V' => Kind::Elephant,
        'X' => Kind::Rook,
        'M' => Kind::Horse,
        'P' => Kind::Cannon,
        'B' | 'C' => Kind::Pawn,
        _ => return None,
    };
    Some((kind, rest))
}

/// `P2-5`, `Xt.1`; and for pawns also `Bt3.1`, `B3t.1` and `B23-4`, the second on file 3.
pub fn vietnamese(text: &[char]) -> Option<ByFiles> {
    let (kind, &[ref which @ .., direction, target]) = vietnamese_piece(text)? else { return None };
    let direction = match direction {
        '.' => Direction::Forward,
        '/' => Direction::Back,
        '-' => Direction::Across,
        _ => return None,
    };
    let mark = |letter: char| match letter.to_ascii_lowercase() {
        't' => Some(Mark::Front),
        'g' => Some(Mark::Middle),
        's' => Some(Mark::Rear),
        _ => number(letter).map(Mark::Nth),
    };
    let (mark, file) = match *which {
        [file] if number(file).is_some() => (None, number(file)),
        [place] => (Some(mark(place)?), None),
        [place, file] if number(file).is_some() => (Some(mark(place)?), number(file)),
        [file, place] => (Some(mark(place)?), Some(number(file)?)),
        _ => return None,
    };
    Some(ByFiles { kind: Some(kind), file, mark, direction, target: number(target)? })
}

impl ByFiles {
    /// Whether its piece moves in that way at all.
    pub fn is_possible(&self) -> bool {
        let spans = |files: u8| self.file.is_none_or(|file| file.abs_diff(self.target) == files);
        match (self.kind.unwrap_or(Kind::Pawn), self.direction) {
            (Kind::Rook | Kind::Cannon, _) => true,
            (Kind::King | Kind::Pawn, Direction::Across) => spans(1),
            (Kind::Pawn, Direction::Back) | (_, Direction::Across) => false,
            (Kind::King | Kind::Pawn, _) => self.target == 1,
            (Kind::Advisor, _) => spans(1),
            (Kind::Elephant, _) => spans(2),
            (Kind::Horse, _) => spans(1) || spans(2),
        }
    }

    pub fn kind(&self) -> Option<Kind> {
        self.kind
    }

    pub fn fits(&self, mv: &Relative) -> bool {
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
