//! Which piece the inner one may be chasing, for a whole row at once. This is only a sieve.

use super::threats::{huntable, is_mutual, pinned};
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Row;
use crate::xiangqi::solve::moves::inner;
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

#[inline(always)]
fn by_inner(row: &Row<'_>, prey: Piece, target: Square, legal: Squares) -> Squares {
    let inner = row.layout.inner();
    let mut cells = row.inner_attack(target) & legal;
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
/// and it needs no screen. [`aimed`] relies on that.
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

/// Those of `cells`, with the hunter's side to move, in which one piece of `color` may be chased by
/// all the moves that do not lose. The inner piece's such moves end on `ends`, and `waiting` are
/// the cells in which another piece has one.
#[inline(always)]
pub fn aimed(
    row: &Row<'_>,
    color: Color,
    cells: Squares,
    ends: Squares,
    waiting: Squares,
) -> Squares {
    let inner = row.layout.inner();
    let mut aimed = Squares::EMPTY;
    for (_, target, prey) in
        row.outer(color).filter(|&(_, at, prey)| huntable(inner, prey).contains(at))
    {
        let in_reach = geometry::reach(inner, target, Way::Backward, Squares::EMPTY);
        let mut left = cells.without(aimed | waiting.without(in_reach));
        if !left.is_empty() {
            left = left.without(idle_moves(row, target, ends));
            aimed |= left.without(standing(row, prey, target, left & waiting));
        }
    }
    aimed
}

/// The cells from which the inner piece can move to one of `ends` and not chase `target`. A rook's
/// new threat must come across the line of its move.
#[inline(always)]
fn idle_moves(row: &Row<'_>, target: Square, ends: Squares) -> Squares {
    let inner = row.layout.inner();
    let attacks = row.inner_attack(target);
    if inner.kind != Kind::Rook {
        return inner::joined(inner, Way::Forward, ends.without(attacks), row.occupied);
    }
    inner::along_ranks(ends.without(attacks & geometry::file_of(target)), row.occupied)
        | inner::along_files(ends.without(attacks & geometry::rank_of(target)), row.occupied)
}

/// Those of `cells` in which the inner piece surely threatens the prey. No other piece's move can
/// then make that threat new.
#[inline(always)]
fn standing(row: &Row<'_>, prey: Piece, target: Square, cells: Squares) -> Squares {
    let inner = row.layout.inner();
    let mut threatening = Squares::EMPTY;
    if cells.is_empty() || inner.kind == prey.kind && !is_mutual(inner, prey) {
        return threatening;
    }
    // Whether a capture is pinned depends on the checks that stand. They are the same in all
    // cells away from the king's approaches, and in all with no check.
    let near = cells & geometry::king_approaches(row.king(inner.color));
    let checked = if near.is_empty() { near } else { near & row.checked(inner.color) };
    let alike = [cells.without(near), near.without(checked)].into_iter();
    for class in alike.chain(checked.map(Squares::of)).filter(|class| !class.is_empty()) {
        threatening |= by_inner(row, prey, target, class);
    }
    threatening
}

#[cfg(test)]
mod tests {
    use super::super::threats::tests::for_sampled_rows;
    use super::*;

    #[test]
    fn every_real_chase_is_aimed() {
        let mut chases = 0;
        for_sampled_rows(|row, color| {
            let legal = row.legal(!color) & row.stored();
            for cell in legal.filter(|_| inner_hunts_alone(row, color)) {
                let position = row.position(cell, !color);
                let here = Squares::of(cell);
                for mv in position.moves() {
                    if position.is_capture(mv) || position.chased(mv).is_empty() {
                        continue;
                    }
                    // As if this were the only move that does not lose.
                    let (ends, waiting) = match mv.from == cell {
                        true => (Squares::of(mv.to), Squares::EMPTY),
                        false => (Squares::EMPTY, here),
                    };
                    assert_eq!(aimed(row, color, here, ends, waiting), here, "{position} {mv}");
                    chases += 1;
                }
            }
        });
        assert!(chases > 10_000, "{chases}");
    }
}
