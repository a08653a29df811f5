//! What attacks what in the cells of a row.

use core::ops::Range;

use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Row;
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// Those of some `targets` that a piece on `from` would attack if nothing were in its way.
#[inline(always)]
pub fn within_reach(piece: Piece, from: Square, targets: Squares) -> Squares {
    let mut reach = Squares::EMPTY;
    if let Kind::Rook | Kind::Cannon = piece.kind {
        reach = geometry::file_of(from) | geometry::rank_of(from);
    } else if !(targets & piece.domain()).is_empty() {
        for step in geometry::steps(piece, from, Way::Forward) {
            reach |= Squares::of(step.square);
        }
    }
    targets & reach
}

/// The cells in which the outer piece on `from` attacks the inner piece.
#[inline(always)]
pub fn attacks_on_inner(row: &Row<'_>, piece: Piece, from: Square) -> Squares {
    geometry::reach(piece, from, Way::Forward, row.occupied)
}

/// The squares from which a piece of `side` might expose its king by taking a rook or a cannon.
#[inline(always)]
fn pinnable(row: &Row<'_>, side: Color) -> Squares {
    let starts = &row.layout.starts[!side as usize];
    let pieces_that_pin = starts[Kind::Pawn as usize] - starts[Kind::Rook as usize];
    if pieces_that_pin > 1 {
        geometry::king_approaches(row.king(side))
    } else {
        geometry::between(row.king(side), row.king(!side))
    }
}

/// The squares on which a piece may be under a threat from a hunter of some kind.
#[inline(always)]
fn exposed(target: Piece, pinnable: Squares, hunter: Kind) -> Squares {
    match target.kind {
        Kind::King => Squares::EMPTY,
        Kind::Pawn => geometry::home(!target.color),
        // These attack each other alike. That is an offer to exchange, unless the target is pinned.
        Kind::Rook | Kind::Cannon if target.kind == hunter => pinnable,
        _ => Squares::ALL,
    }
}

/// The cells in which a piece of `side` may be under a threat: all in which one is, and some more.
#[inline(always)]
pub fn hunted(row: &Row<'_>, side: Color) -> Squares {
    let layout = row.layout;
    let inner = layout.inner();
    let pinnable = pinnable(row, side);
    let targets_of = |hunter: Kind| {
        let mut targets = Squares::EMPTY;
        for place in places(row, side) {
            if place != layout.inner {
                targets |= Squares::of(row.placement[place])
                    & exposed(layout.pieces[place], pinnable, hunter);
            }
        }
        targets
    };
    let targets_of_steppers = targets_of(Kind::Horse);
    let mut cells = Squares::EMPTY;
    for place in places(row, !side) {
        let hunter = layout.pieces[place];
        let from = row.placement[place];
        let targets = match hunter.kind {
            Kind::King | Kind::Pawn => continue,
            Kind::Rook | Kind::Cannon => targets_of(hunter.kind),
            _ => targets_of_steppers,
        };
        let is_inner = place == layout.inner;
        for to in if is_inner { targets } else { within_reach(hunter, from, targets) } {
            let attacking =
                if is_inner { row.inner_attack(to) } else { row.outer_attack(hunter, from, to) };
            if !attacking.without(cells).is_empty() {
                cells |= attacking.without(protected(row, place, to));
            }
        }
        if inner.color == side {
            cells |= attacks_on_inner(row, hunter, from) & exposed(inner, pinnable, hunter.kind);
        }
    }
    cells
}

/// The places of a side's pieces in a placement. The inner piece may be among them.
#[inline(always)]
fn places(row: &Row<'_>, side: Color) -> Range<usize> {
    let starts = &row.layout.starts[side as usize];
    starts[0].into()..starts[7].into()
}

/// Cells in which it is no threat that the piece in the place `hunter` could take the outer piece
/// on `target`, because an outer piece could legally take it back.
#[inline(always)]
fn protected(row: &Row<'_>, hunter: usize, target: Square) -> Squares {
    let layout = row.layout;
    let side = !layout.pieces[hunter].color;
    let is_lesser = matches!(layout.pieces[hunter].kind, Kind::Horse | Kind::Cannon);
    if is_lesser && row.squares_of(side, Kind::Rook).contains(target) {
        return Squares::EMPTY;
    }
    let mut taken = row.clone();
    if hunter != layout.inner {
        taken.occupied = row.occupied.without(Squares::of(row.placement[hunter]));
    }
    let mut cells = Squares::EMPTY;
    for place in places(row, side) {
        let guard = layout.pieces[place];
        let from = row.placement[place];
        if place == layout.inner
            || from == target
            || within_reach(guard, from, Squares::of(target)).is_empty()
        {
            continue;
        }
        let mut retaken = taken.clone();
        retaken.placement[place] = target;
        retaken.occupied = taken.occupied.without(Squares::of(from));
        let reaching = taken.outer_attack(guard, from, target);
        let checked = retaken.checked_by_outer(side, Some(hunter));
        if hunter != layout.inner {
            cells |= reaching.without(checked | retaken.checked_by_inner(side));
        } else if reaching.contains(from) && !checked.contains(retaken.king(side)) {
            // The inner piece has left its cell. It is as much out of the way on a line's end.
            return Squares::ALL;
        }
    }
    cells
}
