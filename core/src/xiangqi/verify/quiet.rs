//! The best quiet move of every cell of a row.

use super::Levels;
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::frame::Fold;
use crate::xiangqi::index::{Layout, Placement, Row};
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// Visits the empty squares that a piece can move to, each with the squares that must be free of
/// the inner piece for it to get there.
#[inline(always)]
pub fn destinations(
    piece: Piece,
    from: Square,
    occupied: Squares,
    mut visit: impl FnMut(Square, Squares),
) {
    for step in geometry::steps(piece, from, Way::Forward) {
        let path = Squares::of(step.via) | Squares::of(step.square);
        if (path & occupied).is_empty() {
            visit(step.square, path);
        }
    }
    if let Kind::Rook | Kind::Cannon = piece.kind {
        for (delta, length) in geometry::rays(from) {
            let (mut to, mut path) = (from, Squares::EMPTY);
            for _ in 0..length {
                to.0 = to.0.wrapping_add_signed(delta);
                if occupied.contains(to) {
                    break;
                }
                path |= Squares::of(to);
                visit(to, path);
            }
        }
    }
}

/// The row that holds these outer pieces, and whether it holds their mirror image.
#[inline(always)]
fn row_of(layout: &Layout, placement: &Placement) -> (usize, bool) {
    let (frame, fold) = layout.frame_of(placement);
    let mirrored = fold == Fold::Mirrored;
    let digits = layout
        .groups
        .iter()
        .map(|group| u64::from(group.digit(&placement[group.places()], mirrored)) * group.stride);
    ((u64::from(frame) * layout.frame_stride + digits.sum::<u64>()) as usize, mirrored)
}

/// For each legal cell of a row, the greatest value in `next` that a quiet move of `turn` reaches.
/// `next` must be filled in for every slot, repeated positions included.
pub fn best_quiet(row: &Row, turn: Color, next: &[Levels]) -> Levels {
    let (mut best, mut images, mut any_image) = (Levels::ZERO, Levels::ZERO, false);
    for (place, from, piece) in row.outer(turn) {
        let mut placement = row.placement;
        destinations(piece, from, row.occupied, |to, path| {
            placement[place] = to;
            match row_of(row.layout, &placement) {
                (number, false) => best.raise(&next[number].0, !path),
                (number, true) => {
                    images.raise(&next[number].0, !path.mirrored());
                    any_image = true;
                }
            }
        });
    }
    if any_image {
        best = best.max(&images.mirrored());
    }
    let (inner, own) = (row.layout.inner(), &next[row.number as usize]);
    match inner.kind {
        _ if inner.color != turn => {}
        Kind::Rook | Kind::Cannon => slide(own, row.occupied, &mut best),
        _ => step(inner, own, row.occupied, &mut best),
    }
    best
}

/// The moves of an inner rook or cannon: the best so far, carried along each line in each
/// direction, and dropped at every piece.
fn slide(next: &Levels, occupied: Squares, best: &mut Levels) {
    let free = Levels::splat(u16::MAX).only(!occupied);
    let mut visit = |cell: usize, carried: &mut u16| {
        best.0[cell] = best.0[cell].max(*carried);
        *carried = (*carried).max(next.0[cell]) & free.0[cell];
    };
    let (mut from_below, mut from_above) = ([0; 9], [0; 9]);
    for rank in 0..10 {
        let (mut from_left, mut from_right) = (0, 0);
        for file in 0..9 {
            visit(rank * 9 + file, &mut from_left);
            visit(rank * 9 + 8 - file, &mut from_right);
            visit(rank * 9 + file, &mut from_below[file]);
            visit((9 - rank) * 9 + file, &mut from_above[file]);
        }
    }
}

/// The moves of an inner horse or pawn: the row shifted by each of its steps.
fn step(piece: Piece, next: &Levels, occupied: Squares, best: &mut Levels) {
    const MARGIN: usize = 19;
    let mut padded = [0; 96 + 2 * MARGIN];
    padded[MARGIN..][..96].copy_from_slice(&next.0);
    // Steps off the top or bottom land in the margins, and those onto a piece on a cell of 0.
    let mut shifted = |delta: isize, cells: Squares| {
        if let Some(window) = padded[MARGIN.wrapping_add_signed(delta)..].first_chunk() {
            best.raise(window, cells);
        }
    };
    let stays_on_board = |files: isize| {
        let rank = if files < 0 { 0x1ff << -files & 0x1ff } else { 0x1ff >> files };
        Squares(Squares::FILE_A * rank)
    };
    if piece.kind == Kind::Pawn {
        let crossed = geometry::home(!piece.color);
        shifted(if piece.color == Color::Red { 9 } else { -9 }, Squares::ALL);
        shifted(-1, crossed & stays_on_board(-1));
        shifted(1, crossed & stays_on_board(1));
        return;
    }
    for (files, ranks) in [(1, 2), (-1, 2), (1, -2), (-1, -2), (2, 1), (2, -1), (-2, 1), (-2, -1)] {
        let leg: isize = files / 2 + ranks / 2 * 9;
        let lame = if leg < 0 { occupied.0 << -leg } else { occupied.0 >> leg };
        shifted(files + ranks * 9, stays_on_board(files).without(Squares(lame)));
    }
}
