//! The blocks that the fixed pieces' moves join a block to.

use bytemuck::Pod;

use super::steps::group_moves;
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::frame::{Fold, Palace};
use crate::xiangqi::index::{Layout, Row};
use crate::xiangqi::solve::list::Entry;
use crate::xiangqi::solve::memory::slot;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Blocks, Desk, Shelf, Stop, view};
use crate::xiangqi::{Color, Kind, Move, Squares};

/// A block that one move joins this one to, row for row.
#[derive(Clone, Copy)]
pub struct Neighbour {
    block: usize,
    /// Whether it stores the mirror images.
    pub mirrored: bool,
    /// The squares that the piece passes, which must be empty.
    pub path: Squares,
}

/// One side's moves or un-moves out of a block.
pub struct Neighbours {
    pub mover: Color,
    pub way: Way,
    /// The squares of the block's fixed pieces.
    pub fixed: Squares,
    block: usize,
    others: heapless::Vec<Neighbour, { slot::NEIGHBOURS - 1 }>,
}

/// Visits the steps in one side's palace, each with its frame and how that stores the result.
/// They can all be taken back, so they are the un-moves too.
#[inline(always)]
pub fn palace_steps(row: &Row<'_>, mover: Color, mut visit: impl FnMut(Move, u32, Fold)) {
    let layout: &Layout = row.layout;
    let places = layout.palace_places(mover);
    let occupied: Squares = row.placement[places.clone()].iter().copied().collect();
    for place in places.clone() {
        let from = row.placement[place];
        for step in geometry::steps(layout.pieces[place], from, Way::Forward) {
            if !occupied.contains(step.square) {
                let mut placement = row.placement;
                placement[place] = step.square;
                let key = Palace::key(&placement[places.clone()]);
                let mut palaces = row.palaces;
                palaces[mover as usize] = layout.frames.palaces[mover as usize].number(key);
                let (frame, fold) = layout.frames.fold(palaces);
                visit(Move { from, to: step.square }, frame, fold);
            }
        }
    }
}

/// The most blocks that either side's moves join a block to, itself included.
pub fn most_neighbours(blocks: &Blocks<'_>) -> usize {
    const IN_PALACE: usize = 7;
    let moves = |kind| match kind {
        Kind::Pawn => 3,
        Kind::Elephant => 4,
        Kind::Horse => 8,
        _ => 17,
    };
    let of_side = |color| -> usize {
        let fixed = blocks.layout().groups[..blocks.fixed_groups()].iter();
        let own = fixed.filter(|group| group.piece.color == color);
        own.map(|group| usize::from(group.count) * moves(group.piece.kind)).sum()
    };
    1 + IN_PALACE + of_side(Color::Red).max(of_side(Color::Black))
}

impl Neighbours {
    /// The blocks that hold what comes after (`Forward`) or before a move from the visited one.
    pub fn new(visit: &Visit<'_>, mover: Color, way: Way) -> Self {
        let blocks = &visit.run.blocks;
        let layout = blocks.layout();
        let row = layout.row(visit.row_number(0));
        let fixed_groups = &layout.groups[..blocks.fixed_groups()];
        let places = Color::ALL.into_iter().map(|color| layout.palace_places(color));
        let places = places.chain(fixed_groups.iter().map(|group| group.places())).flatten();
        let fixed: Squares = places.clone().map(|place| row.placement[place]).collect();
        let mut found =
            Self { mover, way, fixed, block: visit.block, others: heapless::Vec::new() };
        if fixed.len() as usize != places.count() {
            // Two pieces share a square, so the block has no position.
            return found;
        }

        let block_of = |row: u64| blocks.find(row).0;
        let digits = |mirrored| -> u64 {
            let digits = fixed_groups.iter().map(|group| {
                u64::from(group.digit(&row.placement[group.places()], mirrored)) * group.stride
            });
            digits.sum()
        };
        palace_steps(&row, mover, |_, frame, fold| {
            let mirrored = fold == Fold::Mirrored;
            let block = block_of(u64::from(frame) * layout.frame_stride + digits(mirrored));
            found.others.extend([Neighbour { block, mirrored, path: Squares::EMPTY }]);
        });
        for group in fixed_groups.iter().filter(|group| group.piece.color == mover) {
            let squares = &row.placement[group.places()];
            let base = row.number - u64::from(group.digit(squares, false)) * group.stride;
            group_moves(group, squares, fixed, way, |moved| {
                let block = block_of(base + moved.digit as u64 * group.stride);
                found.others.extend([Neighbour { block, mirrored: false, path: moved.path }]);
            });
        }
        found
    }

    /// Opens what a shelf holds for the block and its neighbours, and says whether that is anything.
    pub fn open(&self, desk: &mut dyn Desk, shelf: Shelf) -> Result<bool, Stop> {
        self.open_at(desk, shelf, slot::AROUND[0])
    }

    /// The rows of a shelf's lists in the block and its neighbours.
    pub fn count_rows(&self, desk: &mut dyn Desk, shelf: Shelf) -> Result<usize, Stop> {
        self.open(desk, shelf)?;
        let slots = slot::AROUND[0]..=slot::AROUND[0] + self.others.len();
        Ok(slots.map(|slot| desk.bytes(slot).len() / size_of::<Entry>()).sum())
    }

    pub(super) fn open_at(
        &self,
        desk: &mut dyn Desk,
        shelf: Shelf,
        first_slot: usize,
    ) -> Result<bool, Stop> {
        let blocks = [self.block].into_iter().chain(self.others.iter().map(|other| other.block));
        let mut any = false;
        for (slot, block) in (first_slot..).zip(blocks) {
            desk.open(slot, shelf.key(block))?;
            any |= !desk.bytes(slot).is_empty();
        }
        Ok(any)
    }

    /// The neighbours, each with the number under which [`Neighbours::read`] finds it. The block
    /// itself is number 0.
    pub(super) fn others(&self) -> impl Iterator<Item = (usize, &Neighbour)> {
        (1..).zip(&self.others)
    }

    /// What was opened for one of the blocks.
    pub(super) fn read<T: Pod>(
        desk: &dyn Desk,
        first_slot: usize,
        number: usize,
    ) -> Result<&[T], Stop> {
        view(desk.bytes(first_slot + number))
    }
}
