//! Cutting a table into blocks, the pieces that a task works on and that the host pages.

use core::ops::Range;

use crate::xiangqi::Color;
use crate::xiangqi::index::Layout;

/// A block has at most this many rows, unless the table is vast or its last group alone has more.
const USUAL_ROWS: u64 = 40_000;

/// Fixing a pair of attackers can leave blocks so small that keeping track of them takes more time
/// and memory than large ones do. So a block is cut below the least only if it is above the most.
const LEAST_ROWS: u64 = 400;
const MOST_ROWS: u64 = 4_000_000;

/// Blocks grow beyond that rather than become smaller than this share of the table.
const LEAST_SHARE: u64 = 4096;

/// The blocks of a table: runs of rows, all of one length.
///
/// A block is a frame: all placements of the other pieces for one placement of both palaces. Where
/// that is too large, the first few groups of the index are *fixed* too.
///
/// A *plane* is a set of cells kept on a shelf by blocks: a `u128` for each row, in native byte
/// order, or no bytes if the block has none of the set.
#[derive(Clone, Copy)]
pub struct Blocks<'a> {
    layout: &'a Layout,
    rows: usize,
    fixed_groups: usize,
}

impl<'a> Blocks<'a> {
    /// The blocks of a table.
    pub fn new(layout: &'a Layout) -> Self {
        let limit = USUAL_ROWS.max(layout.rows() / LEAST_SHARE);
        let mut rows = layout.frame_rows();
        let mut fixed_groups = 0;
        while rows > limit && fixed_groups + 1 < layout.groups.len() {
            let smaller = layout.groups[fixed_groups].stride;
            if smaller < LEAST_ROWS && rows <= MOST_ROWS {
                break;
            }
            rows = smaller;
            fixed_groups += 1;
        }
        Self { layout, rows: usize::try_from(rows).unwrap_or(usize::MAX), fixed_groups }
    }

    /// The same blocks in an index whose loose pieces keep to fewer squares.
    pub(crate) fn over<'b>(&self, layout: &'b Layout) -> Blocks<'b> {
        let rows = (layout.rows() / self.count() as u64) as usize;
        Blocks { layout, rows, fixed_groups: self.fixed_groups }
    }

    /// The table's index.
    pub const fn layout(&self) -> &'a Layout {
        self.layout
    }

    /// The rows of each block.
    pub const fn rows(&self) -> usize {
        self.rows
    }

    /// The number of blocks.
    pub const fn count(&self) -> usize {
        (self.layout.rows() / self.rows as u64) as usize
    }

    /// The numbers of a block's rows.
    pub const fn rows_of(&self, block: usize) -> Range<u64> {
        let first = block as u64 * self.rows as u64;
        first..first + self.rows as u64
    }

    /// A row's block, and its place there.
    #[inline(always)]
    pub const fn find(&self, row: u64) -> (usize, usize) {
        ((row / self.rows as u64) as usize, (row % self.rows as u64) as usize)
    }

    /// How many of the index's groups stand still within a block.
    pub(crate) const fn fixed_groups(&self) -> usize {
        self.fixed_groups
    }

    /// The block that comes at some place in the best order for following one side's moves.
    ///
    /// Those moves never change the other palace, so blocks that share it, or its mirror image,
    /// come together: they are a *slice*, and need nothing from outside it.
    pub fn in_order(&self, mover: Color, place: usize) -> usize {
        let per_frame = (self.layout.frame_rows() / self.rows as u64) as usize;
        let frame = match mover {
            Color::Red => place / per_frame,
            Color::Black => self.layout.frames.by_red_palace((place / per_frame) as u32) as usize,
        };
        frame * per_frame + place % per_frame
    }
}
