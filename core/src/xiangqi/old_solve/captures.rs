//! Captures, which lead into smaller tables.
//!
//! They are looked up once, before the first iteration, and become [`Entry`]s that wait for the
//! iteration which their value dictates. So no smaller table stays in memory during the solve.

use super::edges::Cursor;
use super::{Cells, Iteration};
use crate::xiangqi::index::{Layout, Placement, Row};
use crate::xiangqi::{Color, Kind, Material, Piece, Square, Squares};

/// Some cells of one row, as bytes that the host can keep anywhere.
pub type Entry = [u8; 16];

pub(super) fn entry(row: usize, cells: Squares) -> Entry {
    ((row as u128) << Square::COUNT | cells.0).to_le_bytes()
}

pub(super) fn read_entry(entry: &Entry) -> (usize, Squares) {
    let bits = u128::from_le_bytes(*entry);
    ((bits >> Square::COUNT) as usize, Squares::from_bits(bits))
}

/// The values that taking one kind of piece leads to, for the side that is then to move.
pub struct Smaller<'a> {
    pub(super) victim: Piece,
    /// `None` if every value is 0.
    table: Option<(&'a Layout, &'a [Cells])>,
    swap: bool,
}

impl<'a> Smaller<'a> {
    /// The table that is left when `victim` is taken, in which, with `swap`, the colours are exchanged.
    pub fn new(victim: Piece, table: Option<(&'a Layout, &'a [Cells])>, swap: bool) -> Self {
        Self { victim, table, swap }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.table.is_none()
    }

    /// A placement of the larger table, less the piece in place `taken`.
    #[inline(always)]
    fn shrink(&self, layout: &Layout, placement: &Placement, taken: usize) -> Placement {
        let mut smaller = *placement;
        for (place, (square, &next)) in (0_u8..).zip(smaller.iter_mut().zip(&placement[1..])) {
            *square = if place < taken as u8 { *square } else { next };
        }
        // With the colours exchanged, the smaller table starts with the larger one's Black.
        let (men, red) = (layout.pieces.len(), usize::from(layout.starts[1][0]));
        if self.swap {
            smaller[..men].rotate_right(red);
            smaller[..men].iter_mut().for_each(|square| *square = square.flipped());
        }
        smaller
    }

    /// The value of one position.
    #[inline(always)]
    pub(super) fn cell(&self, placement: &Placement, taken: usize) -> Iteration {
        let Some((layout, cells)) = self.table else { return 0 };
        let location = layout.locate_placement(&self.shrink(layout, placement, taken));
        cells[location.row as usize][location.square.index()]
    }

    /// Visits the values of some cells of a row, after a capture by an outer piece.
    #[inline(always)]
    pub(super) fn row(
        &self,
        after: &Row<'_>,
        taken: usize,
        wanted: Squares,
        mut visit: impl FnMut(Square, Iteration),
    ) {
        let Some((layout, cells)) = self.table else { return };
        let (mut placement, inner) = (after.placement, after.layout.inner());
        if layout.inner() != (if self.swap { inner.swapped() } else { inner })
            || !layout.twin_places().is_empty()
        {
            // The smaller table's rows run along another piece.
            for cell in wanted {
                placement[after.layout.inner] = cell;
                visit(cell, self.cell(&placement, taken));
            }
            return;
        }
        // On the middle file the inner piece has no say in whether the row is mirrored.
        placement[after.layout.inner] = Square(4);
        let location = layout.locate_placement(&self.shrink(layout, &placement, taken));
        let values = &cells[location.row as usize];
        for cell in wanted {
            let stored = if self.swap { cell.flipped() } else { cell };
            visit(cell, values[if location.mirrored { stored.mirrored() } else { stored }.index()]);
        }
    }

    /// The pieces of one side that can be taken, each kind once, with what is then left.
    pub fn victims(material: Material, color: Color) -> impl Iterator<Item = (Piece, Material)> {
        // Only an attacker reaches the other half, where the defenders stay.
        let reachable = move |kind: &Kind| kind.is_attacker() || material.has_attacker(!color);
        let pieces =
            Kind::ALL.into_iter().filter(reachable).map(move |kind| Piece::new(color, kind));
        pieces.filter_map(move |piece| Some((piece, material.without(piece)?)))
    }
}

/// What a legal capture of an outer piece leads to.
pub(super) enum Capture<'a, 'b> {
    /// The inner piece takes, from any of these cells, and the result is this one value.
    ByInner(Squares, Iteration),
    /// An outer piece takes the one in this place, in these cells, making this row.
    ByOuter(Squares, &'a Row<'b>, usize),
}

/// Visits the legal captures of an outer victim, in the `legal` cells of the cursor's row.
#[inline(always)]
pub(super) fn outer_captures(
    cursor: &Cursor<'_>,
    smaller: &Smaller<'_>,
    legal: Squares,
    mut visit: impl FnMut(Capture<'_, '_>),
) {
    let (row, layout) = (&cursor.row, cursor.row.layout);
    let (Piece { color, kind }, taker) = (smaller.victim, !smaller.victim.color);
    let starts = &layout.starts[color as usize];
    for taken in usize::from(starts[kind as usize])..usize::from(starts[kind as usize + 1]) {
        if taken == layout.inner {
            continue;
        }
        let target = row.placement[taken % 32];
        // The victim's square stays occupied, by the taker, so the inner piece changes nothing more,
        // as if it stood on its own king's square.
        if layout.inner().color == taker
            && !row.checked_by_outer(taker, Some(taken)).contains(row.king(taker))
        {
            let cells = row.inner_attack(target) & legal;
            if !cells.is_empty() {
                let mut placement = row.placement;
                placement[layout.inner % 32] = target;
                visit(Capture::ByInner(cells, smaller.cell(&placement, taken)));
            }
        }
        for (place, from, piece) in
            row.outer(taker).filter(|(.., piece)| piece.domain().contains(target))
        {
            let cells = row.outer_attack(piece, from, target) & legal;
            if cells.is_empty() {
                continue;
            }
            let mut after = row.clone();
            after.placement[place] = target;
            after.occupied = row.occupied.without(Squares::of(from));
            let exposed =
                after.checked_by_outer(taker, Some(taken)) | after.checked_by_inner(taker);
            visit(Capture::ByOuter(cells.without(exposed), &after, taken));
        }
    }
}

/// Gathers the cells of one row by iteration.
pub(super) struct Batch<F> {
    emit: F,
    row: usize,
    /// The buckets in use. Iterations 64 apart share one, and evict each other.
    used: u64,
    buckets: [(Iteration, Squares); 64],
}

impl<F: FnMut(Iteration, Entry)> Batch<F> {
    pub fn new(emit: F) -> Self {
        Self { emit, row: 0, used: 0, buckets: [(0, Squares::EMPTY); 64] }
    }

    /// Emits what has been gathered, and goes on to another row.
    #[inline(always)]
    pub fn start(&mut self, row: usize) {
        while self.used != 0 {
            self.flush(self.used.trailing_zeros() as usize);
            self.used &= self.used - 1;
        }
        self.row = row;
    }

    #[inline(always)]
    fn flush(&mut self, bucket: usize) {
        let (iteration, cells) = &mut self.buckets[bucket % 64];
        if *iteration != 0 && !cells.is_empty() {
            (self.emit)(*iteration, entry(self.row, *cells));
        }
        *cells = Squares::EMPTY;
    }

    /// Adds cells for an iteration. Those for iteration 0 are dropped.
    #[inline(always)]
    pub fn add(&mut self, iteration: Iteration, cells: Squares) {
        let bucket = usize::from(iteration % 64);
        if self.buckets[bucket].0 != iteration {
            self.flush(bucket);
            self.buckets[bucket].0 = iteration;
        }
        self.buckets[bucket].1 |= cells;
        self.used |= 1 << bucket;
    }
}
