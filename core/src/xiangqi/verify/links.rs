//! The quiet moves of a row's outer pieces, each of which leads to one other row.

use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::frame::Fold;
use crate::xiangqi::index::group::Group;
use crate::xiangqi::index::{Layout, Placement, Row};
use crate::xiangqi::{Color, Kind, Move, Moves, Piece, Square, Squares};

/// A quiet move of an outer piece. It may leave its king in check.
#[derive(Clone, Copy)]
pub struct Link {
    /// The cells in which the inner piece is in its way.
    pub path: Squares,
    /// The row that it leads to.
    pub row: u64,
    pub mv: Move,
    /// Whether that row holds the mirror image of the position after the move.
    pub mirrored: bool,
}

pub type Links = heapless::Vec<Link, { Moves::CAPACITY }>;

/// Visits the empty squares that a piece can move to, each with the squares that must be free for
/// it to get there.
#[inline(always)]
pub fn destinations(
    piece: Piece,
    from: Square,
    occupied: Squares,
    mut visit: impl FnMut(Square, Squares),
) {
    if let Kind::Rook | Kind::Cannon = piece.kind {
        for &(delta, length) in &geometry::rays(from) {
            let mut to = from;
            let mut path = Squares::EMPTY;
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
    for step in geometry::steps(piece, from, Way::Forward) {
        let path = Squares::of(step.via) | Squares::of(step.square);
        if (path & occupied).is_empty() {
            visit(step.square, path);
        }
    }
}

/// The squares to which the inner piece can move from a cell, if it takes nothing.
#[inline(always)]
pub fn inner_destinations(row: &Row<'_>, cell: Square) -> Squares {
    let mut piece = row.layout.inner();
    if piece.kind == Kind::Cannon {
        piece.kind = Kind::Rook;
    }
    geometry::reach(piece, cell, Way::Forward, row.occupied)
}

/// A row that holds these outer pieces, and whether it holds their mirror image.
///
/// Unlike [`Layout::locate`] it does not choose among a position's copies.
#[inline(always)]
pub fn row_of(layout: &Layout, placement: &Placement) -> (u64, bool) {
    let (frame, fold) = layout.frame_of(placement);
    let mirrored = fold == Fold::Mirrored;
    let mut row = u64::from(frame) * layout.frame_stride;
    for group in &layout.groups {
        row += share_of(group, placement, mirrored);
    }
    (row, mirrored)
}

/// What a group's pieces add to the number of a row.
#[inline(always)]
pub fn share_of(group: &Group, placement: &Placement, mirrored: bool) -> u64 {
    u64::from(group.digit(&placement[group.places()], mirrored)) * group.stride
}

/// Visits the moves of one side's king and advisors.
#[inline(always)]
pub fn palace_links(row: &Row<'_>, turn: Color, mut visit: impl FnMut(Link)) {
    let layout = row.layout;
    let mut placement = row.placement;
    let mirrored_rest = row.mirrored_rest();
    for place in layout.palace_places(turn) {
        let from = row.placement[place];
        for step in geometry::steps(layout.pieces[place], from, Way::Forward) {
            let to = step.square;
            if !row.occupied.contains(to) {
                placement[place] = to;
                let (frame, fold) = layout.frame_of(&placement);
                let mirrored = fold == Fold::Mirrored;
                let rest = if mirrored { mirrored_rest } else { row.rest };
                let row = u64::from(frame) * layout.frame_stride + rest;
                visit(Link { path: Squares::of(to), row, mv: Move { from, to }, mirrored });
            }
        }
        placement[place] = from;
    }
}

/// Visits the moves of one group's pieces.
#[inline(always)]
pub fn group_links(row: &Row<'_>, group: &Group, mut visit: impl FnMut(Link)) {
    let others = row.number - share_of(group, &row.placement, false);
    let mut placement = row.placement;
    for place in group.places() {
        let from = row.placement[place];
        destinations(
            group.piece,
            from,
            row.occupied,
            #[inline(always)]
            |to, path| {
                let share = if group.count == 1 {
                    u64::from(group.ordinal(to)) * group.stride
                } else {
                    placement[place] = to;
                    share_of(group, &placement, false)
                };
                let mv = Move { from, to };
                visit(Link { path, row: others + share, mv, mirrored: false });
            },
        );
        placement[place] = from;
    }
}
