//! What attacks what in the cells of a row.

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
pub fn hunted(row: &Row<'_>, side: Color) -> Squares {
    let layout = row.layout;
    let inner = layout.inner();
    let pinnable = pinnable(row, side);
    let guarded = guarded(row, side);
    let targets_of = |hunter: Kind| {
        let mut targets = Squares::EMPTY;
        for (_, square, piece) in row.outer(side) {
            targets |= Squares::of(square) & exposed(piece, pinnable, hunter);
        }
        targets.without(guarded.squares)
    };
    let targets_of_defenders = targets_of(Kind::Advisor);
    let mut cells = guarded.unless;
    for (_, from, hunter) in row.outer(!side) {
        let targets = match hunter.kind {
            Kind::King | Kind::Pawn => continue,
            Kind::Rook | Kind::Cannon => targets_of(hunter.kind),
            _ => targets_of_defenders,
        };
        for to in within_reach(hunter, from, targets) {
            cells |= row.outer_attack(hunter, from, to);
        }
        if inner.color == side {
            cells |= attacks_on_inner(row, hunter, from) & exposed(inner, pinnable, hunter.kind);
        }
    }
    if inner.color != side && inner.kind != Kind::Pawn {
        for to in targets_of(inner.kind) {
            cells |= row.inner_attack(to);
        }
    }
    cells
}

/// Advisors and elephants whose taker could surely be taken back.
#[derive(Default)]
struct Guarded {
    squares: Squares,
    /// The cells in which the inner piece spoils that for one of them.
    unless: Squares,
}

/// The squares of a side's advisors and elephants.
#[inline(always)]
fn defenders_of(row: &Row<'_>, side: Color) -> Squares {
    let starts = &row.layout.starts[side as usize];
    let mut squares = Squares::EMPTY;
    for place in starts[Kind::Advisor as usize]..starts[Kind::Rook as usize] {
        squares |= Squares::of(row.placement[usize::from(place)]);
    }
    squares
}

/// It looks only at the plain case, in which the taker is its side's one attacker. Then nothing
/// but facing kings can make taking it back illegal.
#[inline(always)]
fn guarded(row: &Row<'_>, side: Color) -> Guarded {
    let layout = row.layout;
    let starts = &layout.starts[!side as usize];
    let mut guarded = Guarded::default();
    if starts[7] - starts[Kind::Rook as usize] != 1 {
        return guarded;
    }
    let defenders = defenders_of(row, side);
    if defenders.is_empty() {
        return guarded;
    }
    let all_defenders = defenders | defenders_of(row, !side);
    let enemy_king = row.king(!side);
    let kings_file = geometry::file_of(enemy_king);
    let starts = &layout.starts[side as usize];
    for place in usize::from(starts[0])..usize::from(starts[Kind::Rook as usize]) {
        let from = row.placement[place];
        let guard = layout.pieces[place];
        for step in geometry::steps(guard, from, Way::Forward) {
            let has_eye = step.via != step.square;
            if !defenders.contains(step.square) || has_eye && row.occupied.contains(step.via) {
                continue;
            }
            // The taker is not between the kings by then, so only defenders count as screens.
            let king = if guard.kind == Kind::King { step.square } else { row.king(side) };
            let screens = all_defenders.without(Squares::of(from));
            if kings_file.contains(king)
                && (geometry::between(king, enemy_king) & screens).is_empty()
            {
                continue;
            }
            guarded.squares |= Squares::of(step.square);
            if has_eye && layout.inner().color == side {
                guarded.unless |= Squares::of(step.via);
            }
        }
    }
    guarded
}
