//! Where a piece may be threatened, for a whole row at once.
//!
//! This is only a sieve, which must let every real threat through. The rules in `chase.rs` have
//! the last word on each position that ends up in a trap.

use super::inner;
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

/// Whether, whatever the other side moves, only the inner piece can threaten a piece of `color`,
/// and it needs no screen. The two functions below rely on that.
#[inline(always)]
pub fn inner_hunts_alone(row: &Row<'_>, color: Color) -> bool {
    let inner = row.layout.inner();
    let can_hunt = |(.., hunter): (usize, Square, Piece)| {
        row.outer(color).any(|(_, at, prey)| huntable(hunter, prey).contains(at))
    };
    inner.color != color
        && matches!(inner.kind, Kind::Rook | Kind::Horse)
        && !row.outer(!color).any(can_hunt)
}

/// The cells from which an inner rook can slide to one of `ends` and chase nothing: a new threat
/// must come across the line of the move.
#[inline(always)]
pub fn idle_slides(row: &Row<'_>, color: Color, ends: Squares) -> Squares {
    let inner = row.layout.inner();
    if inner.kind != Kind::Rook {
        return Squares::EMPTY;
    }
    let (mut files, mut ranks) = (Squares::EMPTY, Squares::EMPTY);
    for (_, target, _) in
        row.outer(color).filter(|&(_, at, prey)| huntable(inner, prey).contains(at))
    {
        files |= geometry::file_of(target);
        ranks |= geometry::rank_of(target);
    }
    inner::along_ranks(ends.without(files), row.occupied)
        | inner::along_files(ends.without(ranks), row.occupied)
}

/// Those of `cells`, with the hunter's side to move, in which the inner piece surely threatens the
/// only piece that it could. No other piece's move can then make a new threat.
#[inline(always)]
pub fn standing(row: &Row<'_>, color: Color, cells: Squares) -> Squares {
    let inner = row.layout.inner();
    let (mut threatening, mut once, mut twice) = (Squares::EMPTY, Squares::EMPTY, Squares::EMPTY);
    if cells.is_empty() {
        return cells;
    }
    // Whether a capture is pinned depends on the checks that stand. They are the same in all
    // cells away from the king's approaches, and in all with no check.
    let near = cells & geometry::king_approaches(row.king(!color));
    let checked = if near.is_empty() { near } else { near & row.checked(!color) };
    for (_, target, prey) in
        row.outer(color).filter(|&(_, at, prey)| huntable(inner, prey).contains(at))
    {
        let in_reach = geometry::reach(inner, target, Way::Backward, Squares::EMPTY);
        (once, twice) = (once | in_reach, twice | once & in_reach);
        if inner.kind != prey.kind || is_mutual(inner, prey) {
            let alike = [cells.without(near), near.without(checked)].into_iter();
            for class in alike
                .chain(checked.map(Squares::of))
                .filter(|&class| !(class & in_reach).is_empty())
            {
                threatening |= by_inner(row, prey, target, class);
            }
        }
    }
    threatening.without(twice)
}
