//! Moves for a few rows of a block, one row at a time.

use super::atlas::Atlas;
use super::inner;
use super::neighbours::{Neighbour, Neighbours};
use super::reached::Reached;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::list::{Entry, List};
use crate::xiangqi::work::tuned;
use crate::xiangqi::{Piece, Squares};

tuned! {
    /// Adds the cells that a fixed piece's move joins to a neighbour's list.
    pub fn push_neighbour(
        reached: &mut Reached<'_>,
        list: &[Entry],
        neighbour: &Neighbour,
        atlas: &Atlas<'_>,
    ) {
        let path = neighbour.path().0;
        if neighbour.mirrored {
            for entry in list {
                reached.add(atlas.places[entry.place()].image as usize, entry.cells().mirrored().0);
            }
        } else if path == 0 {
            list.iter().for_each(|entry| reached.add(entry.place(), entry.bits()));
        } else {
            for entry in list {
                let open = atlas.occupied[entry.place()] & path == 0;
                reached.add(entry.place(), if open { entry.bits() & !path } else { 0 });
            }
        }
    }
}

tuned! {
    /// Adds the cells that the other pieces' moves join to the block's own list.
    pub fn push_own(
        reached: &mut Reached<'_>,
        list: &[Entry],
        around: &Neighbours,
        atlas: &Atlas<'_>,
        inner: Piece,
    ) {
        // These go from the far end of each move.
        let back = if around.way == Way::Forward { Way::Backward } else { Way::Forward };
        for entry in list {
            let occupied = Squares(atlas.occupied[entry.place()]) | around.fixed;
            if inner.color == around.mover {
                reached.add(entry.place(), inner::joined(inner, around.way, entry.cells(), occupied).0);
            }
            atlas.loose_moves(
                entry.place(),
                occupied,
                around.mover,
                back,
                #[inline(always)]
                |place, path| reached.add(place, entry.bits() & !path),
            );
        }
    }
}

/// The cells of a plane that are not in another. Either may have no rows, and so no cells.
#[derive(Clone, Copy)]
pub struct Difference<'a> {
    pub cells: &'a [u128],
    pub except: &'a [u128],
}

impl Difference<'_> {
    #[inline(always)]
    fn row(&self, place: usize) -> u128 {
        self.cells[place] & !self.except.get(place).copied().unwrap_or(0)
    }
}

/// Adds to the rows of `left` what `joined` gives for each, and keeps those in which a cell is still
/// not reached.
#[inline(always)]
fn pull(reached: &mut [u128], left: &mut List<'_>, joined: impl Fn(usize) -> u128) {
    left.retain(
        #[inline(always)]
        |entry| {
            let cells = &mut reached[entry.place()];
            *cells |= joined(entry.place());
            entry.bits() & !*cells != 0
        },
    );
}

tuned! {
    /// [Pulls](pull) the cells that the inner piece's moves join to the block's plane.
    pub fn pull_inner(
        reached: &mut [u128],
        left: &mut List<'_>,
        source: Difference<'_>,
        around: &Neighbours,
        atlas: &Atlas<'_>,
        inner: Piece,
    ) {
        pull(reached, left, #[inline(always)] |place| {
            let occupied = Squares(atlas.occupied[place]) | around.fixed;
            inner::joined(inner, around.way, Squares(source.row(place)), occupied).0
        });
    }
}

tuned! {
    /// [Pulls](pull) the cells that a fixed piece's move joins to a neighbour's plane.
    pub fn pull_neighbour(
        reached: &mut [u128],
        left: &mut List<'_>,
        source: Difference<'_>,
        neighbour: &Neighbour,
        atlas: &Atlas<'_>,
    ) {
        let path = neighbour.path().0;
        pull(reached, left, #[inline(always)] |place| {
            if neighbour.mirrored {
                Squares(source.row(atlas.places[place].image as usize)).mirrored().0
            } else if path == 0 || atlas.occupied[place] & path == 0 {
                source.row(place) & !path
            } else {
                0
            }
        });
    }
}

tuned! {
    /// Adds, in the `wanted` rows, the cells that the loose pieces' moves join to the block's plane.
    pub fn pull_loose(
        reached: &mut [u128],
        wanted: &[Entry],
        source: Difference<'_>,
        around: &Neighbours,
        atlas: &Atlas<'_>,
    ) {
        for place in wanted.iter().map(|entry| entry.place()) {
            let mut cells = reached[place];
            atlas.loose_moves(
                place,
                Squares(atlas.occupied[place]) | around.fixed,
                around.mover,
                around.way,
                #[inline(always)]
                |place, path| cells |= source.row(place) & !path,
            );
            reached[place] = cells;
        }
    }
}
