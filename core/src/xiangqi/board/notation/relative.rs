//! What WXF, Chinese and Vietnamese notation share: a move as its own side sees it.

use crate::xiangqi::{Color, Kind, Move, Piece, Position, Square, Squares, geometry};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Back,
    Across,
}

/// Everything that these notations can say of a move.
pub struct Relative {
    pub piece: Piece,
    /// 1-9, from the mover's right.
    pub file: u8,
    /// How many like pieces stand on that file, this one included.
    pub on_file: u8,
    /// Its place among them, 1 for the front.
    pub place: u8,
    /// Its place among all like pieces that share a file with another: the right file first,
    /// and on each the front first.
    pub serial: u8,
    /// Whether another file holds two like pieces as well, as only pawns can.
    pub two_files: bool,
    pub direction: Direction,
    /// The distance of a move along a file, and otherwise the file that it reaches.
    pub target: u8,
}

fn file_number(color: Color, square: Square) -> u8 {
    if color == Color::Red { 9 - square.file() } else { square.file() + 1 }
}

fn advance(color: Color, square: Square) -> u8 {
    if color == Color::Red { square.rank() } else { 9 - square.rank() }
}

impl Relative {
    /// `None` if no piece stands on the move's first square.
    pub fn new(position: &Position, mv: Move) -> Option<Self> {
        let piece = position.piece_at(mv.from)?;
        let color = piece.color;
        let like: Squares =
            position.pieces().filter(|&(_, other)| other == piece).map(|(at, _)| at).collect();
        let column = like & geometry::file_of(mv.from);
        let doubled: Squares =
            like.filter(|&at| (like & geometry::file_of(at)).len() > 1).collect();
        let file = file_number(color, mv.from);
        let from = advance(color, mv.from);
        let to = advance(color, mv.to);
        let place = column.filter(|&at| advance(color, at) >= from).count() as u8;
        Some(Self {
            piece,
            file,
            on_file: column.len() as u8,
            place,
            serial: place + doubled.filter(|&at| file_number(color, at) < file).count() as u8,
            two_files: !doubled.without(column).is_empty(),
            direction: match to.cmp(&from) {
                core::cmp::Ordering::Greater => Direction::Forward,
                core::cmp::Ordering::Less => Direction::Back,
                core::cmp::Ordering::Equal => Direction::Across,
            },
            target: if mv.from.file() == mv.to.file() {
                from.abs_diff(to)
            } else {
                file_number(color, mv.to)
            },
        })
    }

    /// Whether the file alone fails to say which piece moves. Of two advisors or elephants on a
    /// file only one can go forward and only one back, so they take no mark.
    pub fn needs_mark(&self) -> bool {
        self.on_file > 1 && !matches!(self.piece.kind, Kind::Advisor | Kind::Elephant)
    }
}

pub const NUMERALS: [char; 9] = ['一', '二', '三', '四', '五', '六', '七', '八', '九'];

impl Kind {
    /// Reads a Chinese character of either side, simplified or traditional.
    pub const fn from_glyph(glyph: char) -> Option<Self> {
        Some(match glyph {
            '帅' | '帥' | '将' | '將' => Self::King,
            '仕' | '士' => Self::Advisor,
            '相' | '象' => Self::Elephant,
            '车' | '車' | '俥' | '伡' | '硨' | '砗' => Self::Rook,
            '马' | '馬' | '傌' | '㐷' | '碼' | '码' => Self::Horse,
            '炮' | '砲' | '包' => Self::Cannon,
            '兵' | '卒' => Self::Pawn,
            _ => return None,
        })
    }
}

impl Piece {
    /// The simplified character that Chinese notation writes this piece with.
    pub const fn glyph(self) -> char {
        const GLYPHS: [[char; 7]; 2] = [
            ['帅', '仕', '相', '车', '马', '炮', '兵'],
            ['将', '士', '象', '车', '马', '炮', '卒'],
        ];
        GLYPHS[self.color as usize][self.kind as usize]
    }
}
