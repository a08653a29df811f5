//! The quiet moves of one piece, and of a group of like pieces.

use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::group::Group;
use crate::xiangqi::{Kind, Move, Piece, Square, Squares};

/// Visits the empty squares that a piece can go to or have come from, each with the squares that
/// it passes on the way.
#[inline(always)]
fn piece_moves(
    piece: Piece,
    from: Square,
    occupied: Squares,
    way: Way,
    mut visit: impl FnMut(Square, Squares),
) {
    if let Kind::Rook | Kind::Cannon = piece.kind {
        for (delta, length) in geometry::rays(from) {
            let mut to = from;
            let mut path = Squares::EMPTY;
            for _ in 0..length {
                to.0 = to.0.wrapping_add_signed(delta);
                if occupied.contains(to) {
                    break;
                }
                visit(to, path);
                path |= Squares::of(to);
            }
        }
        return;
    }
    for step in geometry::steps(piece, from, way) {
        let via = Squares::of(step.via);
        let to = Squares::of(step.square);
        if ((via | to) & occupied).is_empty() {
            visit(step.square, via.without(to));
        }
    }
}

/// A group's digit once the piece at `which` of its `squares` stands on `to`.
#[inline(always)]
pub fn digit_after(group: &Group, squares: &[Square], which: usize, to: Square) -> u32 {
    match squares {
        [_] => group.ordinal(to),
        [_, _] => Group::pair(group.ordinal(to), group.ordinal(squares[1 - which])),
        many => {
            let mut moved = [to; 5];
            moved[..many.len()].copy_from_slice(many);
            moved[which] = to;
            group.digit(&moved[..many.len()], false)
        }
    }
}

/// A move or an un-move of one of a group's pieces.
#[derive(Clone, Copy)]
pub struct GroupMove {
    /// The piece's square at this end, and at the other.
    pub step: Move,
    /// The group's digit at the other end.
    pub digit: usize,
    /// The squares between, which must be empty.
    pub path: Squares,
}

/// Visits the moves of a group whose pieces stand on `squares`, which are among `occupied`.
#[inline(always)]
pub fn group_moves(
    group: &Group,
    squares: &[Square],
    occupied: Squares,
    way: Way,
    mut visit: impl FnMut(GroupMove),
) {
    if let [from] = *squares {
        return piece_moves(
            group.piece,
            from,
            occupied,
            way,
            #[inline(always)]
            |to, path| {
                // In a stage, a pawn is kept to one rank.
                if group.piece.kind != Kind::Pawn || group.has(to) {
                    visit(GroupMove {
                        step: Move { from, to },
                        digit: group.ordinal(to) as usize,
                        path,
                    });
                }
            },
        );
    }
    for (which, &from) in squares.iter().enumerate() {
        piece_moves(
            group.piece,
            from,
            occupied,
            way,
            #[inline(always)]
            |to, path| {
                let digit = digit_after(group, squares, which, to) as usize;
                visit(GroupMove { step: Move { from, to }, digit, path });
            },
        );
    }
}
