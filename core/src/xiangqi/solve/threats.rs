//! Where a piece may be threatened, for a whole row at once.
//!
//! This is only a sieve, which must let every real threat through. The rules in `chase.rs` have
//! the last word on each position that ends up in a trap.

use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Row;
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// The squares on which `hunter` can threaten `prey`, going by their kinds alone.
#[inline(always)]
fn huntable(hunter: Piece, prey: Piece) -> Squares {
    match (hunter.kind, prey.kind) {
        (Kind::King | Kind::Pawn, _) | (_, Kind::King) => Squares::EMPTY,
        (_, Kind::Pawn) => geometry::home(hunter.color),
        _ => hunter.domain(),
    }
}

/// Two rooks or two cannons attack each other or not at all, which offers an exchange unless the
/// prey is pinned.
#[inline(always)]
fn is_mutual(hunter: Piece, prey: Piece) -> bool {
    hunter.kind == prey.kind && matches!(prey.kind, Kind::Rook | Kind::Cannon)
}

/// The cells in which `color`'s king is attacked once its piece on `prey` has taken the hunter in
/// that place. If the hunter is the inner piece, the prey is then on the cell.
#[inline(always)]
fn pinned(row: &Row<'_>, color: Color, prey: Square, hunter: usize) -> Squares {
    let mut after = row.clone();
    after.occupied = row.occupied.without(Squares::of(prey));
    let by_inner =
        if hunter == row.layout.inner { Squares::EMPTY } else { after.checked_by_inner(color) };
    after.checked_by_outer(color, Some(hunter)) | by_inner
}

/// The cells, among `legal` ones with `color` to move, in which a piece of `color` may be threatened.
#[inline(always)]
pub fn possible(row: &Row<'_>, color: Color, legal: Squares) -> Squares {
    let (inner, mut cells) = (row.layout.inner(), Squares::EMPTY);
    for (_, target, prey) in row.outer(color) {
        for (place, from, hunter) in row.outer(!color) {
            if huntable(hunter, prey).contains(target) {
                let attacks = row.outer_attack(hunter, from, target);
                let exchange = is_mutual(hunter, prey) && !attacks.is_empty();
                cells |=
                    if exchange { attacks & pinned(row, color, target, place) } else { attacks };
            }
        }
        if inner.color != color && huntable(inner, prey).contains(target) {
            cells |= by_inner(row, prey, target, legal);
        }
    }
    if inner.color == color {
        for (place, from, hunter) in row.outer(!color) {
            // On the king's own square the inner piece is in nobody's way.
            if !is_mutual(hunter, inner)
                || row.checked_by_outer(color, Some(place)).contains(row.king(color))
            {
                cells |= geometry::reach(hunter, from, Way::Forward, row.occupied)
                    & huntable(hunter, inner);
            }
        }
    }
    cells & legal
}

#[inline(always)]
fn by_inner(row: &Row<'_>, prey: Piece, target: Square, legal: Squares) -> Squares {
    let (inner, mut cells) = (row.layout.inner(), row.inner_attack(target) & legal);
    if is_mutual(inner, prey) {
        cells &= pinned(row, prey.color, target, row.layout.inner);
    }
    // Wherever the inner piece takes from, the same position results. So one cell tells for all
    // whether it is pinned or the prey protected; only a horse's exchange depends on the cell.
    let uniform = inner.kind != prey.kind || is_mutual(inner, prey);
    match cells.first() {
        Some(cell) if uniform && !row.position(cell, prey.color).threatens(cell, target) => {
            Squares::EMPTY
        }
        _ => cells,
    }
}
