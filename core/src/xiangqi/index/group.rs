//! The other digits of the index: like pieces, numbered as a combination of their squares.

use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// The squares that a piece can stand on, numbered in ascending order.
pub struct Domain {
    len: u8,
    ordinals: [u8; 128],
    /// The ordinal of each square's mirror image.
    images: [u8; 128],
    squares: [Square; 128],
}

impl Domain {
    const fn new(color: Color, kind: Kind) -> Self {
        Self::of_squares(Piece::new(color, kind).domain())
    }

    /// The squares of a set that is its own mirror image.
    const fn of_squares(squares: Squares) -> Self {
        let mut domain =
            Self { len: 0, ordinals: [0; 128], images: [0; 128], squares: [Square(0); 128] };
        let mut square = Square(0);
        while square.index() < Square::COUNT {
            if squares.contains(square) {
                domain.ordinals[square.index()] = domain.len;
                domain.images[square.mirrored().index()] = domain.len;
                domain.squares[domain.len as usize] = square;
                domain.len += 1;
            }
            square.0 += 1;
        }
        domain
    }

    fn of(piece: Piece) -> &'static Self {
        static BOARD: Domain = Domain::new(Color::Red, Kind::Rook);
        static ELEPHANTS: [Domain; 2] =
            [Domain::new(Color::Red, Kind::Elephant), Domain::new(Color::Black, Kind::Elephant)];
        static PAWNS: [Domain; 2] =
            [Domain::new(Color::Red, Kind::Pawn), Domain::new(Color::Black, Kind::Pawn)];
        match piece.kind {
            Kind::Elephant => &ELEPHANTS[piece.color as usize],
            Kind::Pawn => &PAWNS[piece.color as usize],
            _ => &BOARD,
        }
    }
}

/// `n` choose `k`, for the at most five pawns of a side.
#[inline(always)]
const fn choose(n: u32, k: usize) -> u32 {
    let mut product = 1;
    let mut i = 0;
    while i < k as u32 {
        product = product * n.saturating_sub(i) / (i + 1);
        i += 1;
    }
    product
}

/// The higher ordinal of each numbered pair.
static PAIR_HIGH: [u8; 4005] = {
    let mut high = [0; 4005];
    let mut number = 0;
    let mut n = 1;
    while number < high.len() {
        n += (choose(n + 1, 2) == number as u32) as u32;
        high[number] = n as u8;
        number += 1;
    }
    high
};

/// The like pieces that make one digit.
#[derive(Clone, Copy)]
pub struct Group {
    pub piece: Piece,
    /// Where the pieces start in a placement.
    pub first: u8,
    pub count: u8,
    pub radix: u32,
    /// The rows between one value of this digit and the next.
    pub stride: u64,
    domain: &'static Domain,
}

impl Group {
    pub fn new(piece: Piece, first: u8, count: u8) -> Self {
        let domain = Domain::of(piece);
        Self {
            piece,
            first,
            count,
            radix: choose(domain.len.into(), count.into()),
            stride: 0,
            domain,
        }
    }

    /// A lone pawn's group, kept to the rank that lies so many steps before its last.
    pub fn on_rank(&self, steps_left: usize) -> Self {
        static RANKS: [[Domain; 7]; 2] = {
            const NONE: Domain = Domain::of_squares(Squares::EMPTY);
            let (mut ranks, mut i) = ([[NONE; 7], [NONE; 7]], 0);
            while i < 7 {
                let [red, black] =
                    [Piece::new(Color::Red, Kind::Pawn), Piece::new(Color::Black, Kind::Pawn)];
                ranks[0][i] = Domain::of_squares(Squares(red.domain().0 & 0x1ff << (9 * (9 - i))));
                ranks[1][i] = Domain::of_squares(Squares(black.domain().0 & 0x1ff << (9 * i)));
                i += 1;
            }
            ranks
        };
        let domain = &RANKS[self.piece.color as usize][steps_left];
        Self { domain, radix: domain.len.into(), ..*self }
    }

    /// The square with an ordinal.
    #[inline(always)]
    pub fn square(&self, ordinal: u32) -> Square {
        self.domain.squares[ordinal as usize & 127]
    }

    /// The squares that its pieces can stand on.
    pub fn squares(&self) -> Squares {
        self.domain.squares[..self.domain.len.into()].iter().copied().collect()
    }

    /// Whether a square is one of those.
    #[inline(always)]
    pub fn has(&self, square: Square) -> bool {
        self.square(self.ordinal(square)) == square
    }

    #[inline(always)]
    pub fn places(&self) -> core::ops::Range<usize> {
        usize::from(self.first)..usize::from(self.first + self.count)
    }

    #[inline(always)]
    pub fn ordinal(&self, square: Square) -> u32 {
        self.domain.ordinals[square.index() & 127].into()
    }

    /// The digit for these squares, in any order, or for their mirror images.
    #[inline(always)]
    pub fn digit(&self, squares: &[Square], mirror: bool) -> u32 {
        let table = if mirror { &self.domain.images } else { &self.domain.ordinals };
        let ordinal = |square: Square| u32::from(table[square.index() & 127]);
        match *squares {
            [only] => ordinal(only),
            [a, b] => Self::pair(ordinal(a), ordinal(b)),
            _ => Self::many(squares, table),
        }
    }

    #[inline(always)]
    pub fn pair(a: u32, b: u32) -> u32 {
        choose(a.max(b), 2) + a.min(b)
    }

    fn many(squares: &[Square], table: &[u8; 128]) -> u32 {
        let ordinals = || squares.iter().map(|square| table[square.index() & 127]);
        ordinals().map(|n| choose(n.into(), ordinals().filter(|&other| other <= n).count())).sum()
    }

    /// The squares of a digit, ascending.
    #[inline(always)]
    pub fn place(&self, mut digit: u32, squares: &mut [Square]) {
        let square = |ordinal: u32| self.domain.squares[ordinal as usize & 127];
        match squares {
            [only] => *only = square(digit),
            [low, high] => {
                let ordinal = u32::from(PAIR_HIGH[digit as usize]);
                (*low, *high) = (square(digit - choose(ordinal, 2)), square(ordinal));
            }
            _ => {
                let mut ordinal = u32::from(self.domain.len);
                for k in (1..=squares.len()).rev() {
                    while choose(ordinal, k) > digit {
                        ordinal -= 1;
                    }
                    digit -= choose(ordinal, k);
                    squares[k - 1] = square(ordinal);
                }
            }
        }
    }
}
