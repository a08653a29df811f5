//! The inner piece's quiet moves, which stay within a row: shifts and fills of all cells at once.

use crate::xiangqi::geometry;
use crate::xiangqi::{Color, Kind, Piece, Squares};

const NOT_A: u128 = Squares::ALL.0 & !Squares::FILE_A;
const NOT_I: u128 = Squares::ALL.0 & !(Squares::FILE_A << 8);

#[inline(always)]
const fn east(cells: u128) -> u128 {
    (cells & NOT_I) << 1
}

#[inline(always)]
const fn west(cells: u128) -> u128 {
    (cells & NOT_A) >> 1
}

/// The squares reached by one or more steps over `free` ones, doubling the stride each round.
#[inline(always)]
fn fill(cells: u128, mut free: u128, rounds: u32, shift: impl Fn(u128, u32) -> u128) -> u128 {
    let mut reached = shift(cells, 1) & free;
    for round in 0..rounds {
        reached |= shift(reached, 1 << round) & free;
        free &= shift(free, 1 << round);
    }
    reached
}

/// The empty squares from which one of `targets` is a slide along the rank away.
#[inline(always)]
pub fn along_ranks(targets: Squares, occupied: Squares) -> Squares {
    // Eastwards a carry runs through the free squares by itself.
    let free = NOT_A & !occupied.0;
    let first = targets.0 << 1 & free;
    let eastwards = (((free + first) ^ free) | first) & free;
    Squares(eastwards | fill(targets.0, NOT_I & !occupied.0, 3, |x, n| x >> n))
}

/// The empty squares from which one of `targets` is a slide along the file away.
#[inline(always)]
pub fn along_files(targets: Squares, occupied: Squares) -> Squares {
    let (cells, free) = (targets.0, (!occupied).0);
    Squares(fill(cells, free, 4, |x, n| x << (9 * n)) | fill(cells, free, 4, |x, n| x >> (9 * n)))
}

/// The empty squares from which `piece` has a quiet move to one of `targets`, which are empty.
#[inline(always)]
pub fn origins(piece: Piece, targets: Squares, occupied: Squares) -> Squares {
    let (cells, empty) = (targets.0, (!occupied).0);
    let origins = match piece.kind {
        Kind::Horse => {
            // Backwards: one diagonal step to the leg, which must be empty, then a straight one.
            let (e, w) = (east(cells), west(cells));
            let (sides, ends) = (e | w, cells << 9 | cells >> 9);
            let (up, down) = (sides << 9 & empty, sides >> 9 & empty);
            up << 9 | down >> 9 | east(east(ends) & empty) | west(west(ends) & empty)
        }
        Kind::Pawn => {
            let across = cells & geometry::home(!piece.color).0;
            let behind = if piece.color == Color::Red { cells >> 9 } else { cells << 9 };
            (behind | east(across) | west(across)) & piece.domain().0
        }
        _ => (along_ranks(targets, occupied) | along_files(targets, occupied)).0,
    };
    Squares(origins & empty)
}
