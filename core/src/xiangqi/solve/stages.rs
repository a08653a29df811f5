//! Cutting a table by the rank of a pawn.
//!
//! A pawn never steps back, so the positions with it on one rank are a game of their own, a
//! *stage*, once those with it on the next rank are solved. A stage takes fewer iterations than the
//! table, and a sixth of the memory. It has the table's blocks, each with fewer rows.

use core::ops::Range;

use crate::xiangqi::index::Layout;
use crate::xiangqi::index::group::Group;
use crate::xiangqi::work::Blocks;
use crate::xiangqi::{Color, Kind, Square};

/// The ranks that a pawn can stand on.
const RANKS: usize = 7;

/// With smaller blocks, keeping track of a stage's would cost more than the stages save.
const LEAST_BLOCK_ROWS: usize = 2000;

/// The stages of a table. Without a suitable pawn, the whole table is the only one.
#[derive(Clone, Copy)]
pub struct Stages<'a> {
    blocks: Blocks<'a>,
    /// The pawn's place among the groups. It is loose, and its side has no other.
    pawn: Option<usize>,
}

impl<'a> Stages<'a> {
    pub fn new(blocks: Blocks<'a>) -> Self {
        let layout = blocks.layout();
        let is_lone_pawn = |&place: &usize| {
            let piece = layout.groups[place].piece;
            piece.kind == Kind::Pawn && layout.material().count(piece) == 1
        };
        let pawn = (blocks.fixed_groups()..layout.groups.len()).find(is_lone_pawn);
        Self { blocks, pawn: pawn.filter(|_| blocks.rows() >= LEAST_BLOCK_ROWS) }
    }

    pub fn count(&self) -> usize {
        if self.pawn.is_some() { RANKS } else { 1 }
    }

    /// A stage by its number. In the first, the pawn is on the last rank.
    pub fn get(&self, number: usize) -> Stage<'a> {
        Stage { stages: *self, number }
    }

    pub fn all(&self) -> impl Iterator<Item = Stage<'a>> {
        (0..self.count()).map(|number| self.get(number))
    }
}

/// One stage.
#[derive(Clone, Copy)]
pub struct Stage<'a> {
    stages: Stages<'a>,
    pub number: usize,
}

impl Stage<'_> {
    /// The pawn's group in the whole table, and in this stage.
    fn groups(&self) -> Option<[Group; 2]> {
        let whole = self.stages.blocks.layout().groups[self.stages.pawn?];
        Some([whole, whole.on_rank(self.number)])
    }

    /// The index of its positions.
    pub fn layout(&self) -> Layout {
        let whole = self.stages.blocks.layout();
        match self.stages.pawn.zip(self.groups()) {
            Some((place, [_, own])) => whole.with_group(place, own),
            None => whole.clone(),
        }
    }

    pub fn is_last(&self) -> bool {
        self.number + 1 == self.stages.count()
    }

    pub fn is_whole_table(&self) -> bool {
        self.stages.count() == 1
    }

    /// The side whose pawn it is.
    pub fn owner(&self) -> Option<Color> {
        self.groups().map(|[whole, _]| whole.piece.color)
    }

    /// The rows of a block of the table that make up its own, in stretches.
    pub fn stretches(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let rows = self.stages.blocks.rows();
        let (first, length, span) = self.groups().map_or((0, rows, rows), |[whole, own]| {
            let rows = |digits: u32| digits as usize * whole.stride as usize;
            (rows(whole.ordinal(own.square(0))), rows(own.radix), rows(whole.radix))
        });
        (first..rows).step_by(span).map(move |start| start..start + length)
    }

    /// Visits the pawn's steps forward: some rows of a block, and the first of the rows that they
    /// lead to in the same block of the stage before.
    pub fn each_advance(&self, mut visit: impl FnMut(Range<usize>, usize)) {
        let Some([whole, own]) = self.groups().filter(|_| self.number > 0) else { return };
        let ahead = whole.on_rank(self.number - 1);
        let stride = whole.stride as usize;
        for span in 0..self.stages.blocks.rows() / (whole.radix as usize * stride) {
            let first_row =
                |group: &Group, digit: u32| (span * group.radix as usize + digit as usize) * stride;
            for digit in 0..own.radix {
                let to = Square(9 * ahead.square(0).rank() + own.square(digit).file());
                let here = first_row(&own, digit);
                visit(here..here + stride, first_row(&ahead, ahead.ordinal(to)));
            }
        }
    }
}
