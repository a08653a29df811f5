//! The inner piece's quiet moves, which stay within a row: shifts and fills of all cells at once.

use core::ops::{BitAnd, BitOr};

use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::{Color, Kind, Piece, Squares};

/// A set of cells as two words. The compiler makes vectors of these, but not of a `u128`.
#[derive(Clone, Copy)]
pub struct Halves {
    low: u64,
    high: u64,
}

impl Halves {
    const LOW: usize = cfg!(target_endian = "big") as usize;

    #[inline(always)]
    pub const fn new(bits: u128) -> Self {
        Self { low: bits as u64, high: (bits >> 64) as u64 }
    }

    /// From the two words of a `u128`, as they lie in memory.
    #[inline(always)]
    pub const fn load(words: [u64; 2]) -> Self {
        Self { low: words[Self::LOW], high: words[1 - Self::LOW] }
    }

    #[inline(always)]
    pub const fn store(self) -> [u64; 2] {
        if Self::LOW == 0 { [self.low, self.high] } else { [self.high, self.low] }
    }

    #[inline(always)]
    const fn squares(self) -> Squares {
        Squares((self.high as u128) << 64 | self.low as u128)
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.low | self.high == 0
    }

    #[inline(always)]
    pub const fn without(self, other: Self) -> Self {
        Self { low: self.low & !other.low, high: self.high & !other.high }
    }

    /// These cells, or none.
    #[inline(always)]
    pub const fn only_if(self, keep: bool) -> Self {
        let mask = (keep as u64).wrapping_neg();
        Self { low: self.low & mask, high: self.high & mask }
    }

    /// The cells `by` squares higher.
    #[inline(always)]
    const fn up(self, by: u32) -> Self {
        if by < 64 {
            Self { low: self.low << by, high: self.high << by | self.low >> (64 - by) }
        } else {
            Self { low: 0, high: self.low << (by - 64) }
        }
    }

    /// The cells `by` squares lower.
    #[inline(always)]
    const fn down(self, by: u32) -> Self {
        if by < 64 {
            Self { low: self.low >> by | self.high << (64 - by), high: self.high >> by }
        } else {
            Self { low: self.high >> (by - 64), high: 0 }
        }
    }

    #[inline(always)]
    fn east(self) -> Self {
        (self & NOT_FILE_I).up(1)
    }

    #[inline(always)]
    fn west(self) -> Self {
        (self & NOT_FILE_A).down(1)
    }

    /// The cells across the middle file: the outer thirds of each rank change places, and then
    /// the outer files of each third.
    #[inline(always)]
    pub fn mirrored(self) -> Self {
        #[inline(always)]
        fn swap(cells: Halves, first: u128, by: u32) -> Halves {
            let outer = Halves::new(Squares::FILE_A * first);
            let middle = Halves::new((Squares::FILE_A * first) << (by / 2));
            (cells & outer).up(by) | cells & middle | cells.down(by) & outer
        }
        swap(swap(self, 0b111, 6), 0b001_001_001, 2)
    }
}

impl BitAnd for Halves {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self { low: self.low & other.low, high: self.high & other.high }
    }
}

impl BitOr for Halves {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { low: self.low | other.low, high: self.high | other.high }
    }
}

const NOT_FILE_A: Halves = Halves::new(Squares::ALL.0 & !Squares::FILE_A);
const NOT_FILE_I: Halves = Halves::new(Squares::ALL.0 & !(Squares::FILE_A << 8));

/// The squares reached by one to nine steps over `free` ones, doubling the stride each round.
#[inline(always)]
fn fill(cells: Halves, free: Halves, shift: impl Fn(Halves, u32) -> Halves) -> Halves {
    let one = shift(cells, 1) & free;
    let two = one | shift(one, 1) & free;
    let free_two = free & shift(free, 1);
    let four = two | shift(two, 2) & free_two;
    let free_four = free_two & shift(free_two, 2);
    let eight = four | shift(four, 4) & free_four;
    eight | shift(eight, 1) & free
}

#[inline(always)]
fn rank_slides(cells: Halves, empty: Halves) -> Halves {
    fill(cells, empty & NOT_FILE_A, Halves::up) | fill(cells, empty & NOT_FILE_I, Halves::down)
}

#[inline(always)]
fn file_slides(cells: Halves, empty: Halves) -> Halves {
    fill(cells, empty, |x, ranks| x.up(9 * ranks))
        | fill(cells, empty, |x, ranks| x.down(9 * ranks))
}

/// The squares that a rook or a cannon joins to `cells`.
#[inline(always)]
pub fn slides(cells: Halves, empty: Halves) -> Halves {
    rank_slides(cells, empty) | file_slides(cells, empty)
}

/// The squares from which a horse gets to `cells`: one diagonal step back to the leg, which must
/// be empty, and then a straight one.
#[inline(always)]
pub fn horse_origins(cells: Halves, empty: Halves) -> Halves {
    let sides = cells.east() | cells.west();
    let ends = cells.up(9) | cells.down(9);
    let along_files = (sides.up(9) & empty).up(9) | (sides.down(9) & empty).down(9);
    (along_files | (ends.east() & empty).east() | (ends.west() & empty).west()) & empty
}

/// The squares to which a horse gets from `cells`.
#[inline(always)]
pub fn horse_targets(cells: Halves, empty: Halves) -> Halves {
    let along_files = (cells.up(9) & empty).up(9) | (cells.down(9) & empty).down(9);
    let along_ranks = (cells.east() & empty).east() | (cells.west() & empty).west();
    (along_files.east() | along_files.west() | along_ranks.up(9) | along_ranks.down(9)) & empty
}

/// How a pawn's steps are followed.
#[derive(Clone, Copy)]
pub struct PawnSteps {
    /// The squares on which it may step sideways.
    across: Halves,
    domain: Halves,
    towards_black: bool,
}

impl PawnSteps {
    #[inline(always)]
    pub fn new(piece: Piece, way: Way) -> Self {
        Self {
            across: Halves::new(geometry::home(!piece.color).0),
            domain: Halves::new(piece.domain().0),
            towards_black: (piece.color == Color::Red) == (way == Way::Backward),
        }
    }

    #[inline(always)]
    pub fn joined(self, cells: Halves, empty: Halves) -> Halves {
        let across = cells & self.across;
        let straight =
            cells.up(9).only_if(self.towards_black) | cells.down(9).only_if(!self.towards_black);
        (straight | across.east() | across.west()) & self.domain & empty
    }
}

/// The empty squares from which `piece` has a move (`Forward`) or an un-move to one of `cells`.
#[inline(always)]
pub fn joined(piece: Piece, way: Way, cells: Squares, occupied: Squares) -> Squares {
    let cells = Halves::new(cells.0);
    let empty = Halves::new((!occupied).0);
    match (piece.kind, way) {
        (Kind::Horse, Way::Forward) => horse_origins(cells, empty),
        (Kind::Horse, Way::Backward) => horse_targets(cells, empty),
        (Kind::Pawn, _) => PawnSteps::new(piece, way).joined(cells, empty),
        _ => slides(cells, empty),
    }
    .squares()
}

/// The empty squares from which one of `targets` is a slide along the rank away.
#[inline(always)]
pub fn along_ranks(targets: Squares, occupied: Squares) -> Squares {
    rank_slides(Halves::new(targets.0), Halves::new((!occupied).0)).squares()
}

/// The empty squares from which one of `targets` is a slide along the file away.
#[inline(always)]
pub fn along_files(targets: Squares, occupied: Squares) -> Squares {
    file_slides(Halves::new(targets.0), Halves::new((!occupied).0)).squares()
}
