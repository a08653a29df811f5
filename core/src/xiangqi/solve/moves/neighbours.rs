//! The blocks that the fixed pieces' moves join a block to.

use core::ops::Range;

use bytemuck::Pod;

use super::steps::group_moves;
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::frame::{Fold, Palace};
use crate::xiangqi::index::group::Group;
use crate::xiangqi::index::{Layout, Row};
use crate::xiangqi::solve::list::Entry;
use crate::xiangqi::solve::memory::slot;
use crate::xiangqi::solve::shelf::{Lists, Planes};
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Blocks, Desk, Stop, view};
use crate::xiangqi::{Color, Kind, Move, Square, Squares};

/// A block that one move joins this one to, row for row. It is small, as each task copies a list of them.
#[derive(Clone, Copy)]
pub struct Neighbour {
    block: u32,
    /// Whether it stores the mirror images.
    pub mirrored: bool,
    is_kings_step: bool,
    /// The lowest and the highest square of the path, if it has any.
    ends: Option<[Square; 2]>,
}

impl Neighbour {
    /// The squares that the piece passes, which must be empty.
    #[inline(always)]
    pub fn path(&self) -> Squares {
        match self.ends {
            None => Squares::EMPTY,
            Some([low, high]) if low == high => Squares::of(low),
            Some([low, high]) => {
                geometry::between(low, high) | Squares::of(low) | Squares::of(high)
            }
        }
    }
}

/// Planes that differ for the steps of the king and for all other moves.
#[derive(Clone, Copy)]
pub struct ByMover {
    pub king: Planes,
    pub others: Planes,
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
    let squares = &row.placement[places.clone()];
    let occupied: Squares = squares.iter().copied().collect();
    let key = Palace::key(squares);
    for place in places {
        let (piece, from) = (layout.pieces[place], row.placement[place]);
        let share = if piece.kind == Kind::King { Palace::king_key } else { Palace::advisor_key };
        for step in geometry::steps(piece, from, Way::Forward) {
            if !occupied.contains(step.square) {
                let key = key - share(from) + share(step.square);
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
        Self::of(&visit.run.blocks, visit.block, mover, way)
    }

    pub(super) fn of(blocks: &Blocks<'_>, block: usize, mover: Color, way: Way) -> Self {
        let layout = blocks.layout();
        let row = layout.row(blocks.rows_of(block).start);
        let fixed_groups = &layout.groups[..blocks.fixed_groups()];
        let (mut fixed, mut count) = (Squares::EMPTY, 0);
        let mut add_fixed = |places: Range<usize>| {
            count += places.len();
            row.placement[places].iter().for_each(|&square| fixed |= Squares::of(square));
        };
        Color::ALL.into_iter().for_each(|color| add_fixed(layout.palace_places(color)));
        fixed_groups.iter().for_each(|group| add_fixed(group.places()));
        let mut found = Self { mover, way, fixed, block, others: heapless::Vec::new() };
        if fixed.len() as usize != count {
            // Two pieces share a square, so the block has no position.
            return found;
        }

        // A palace step keeps the block's place within its frame, or takes its mirror image's.
        let block_of = |row: u64| blocks.find(row).0 as u32;
        let image = |group: &Group| {
            u64::from(group.digit(&row.placement[group.places()], true)) * group.stride
        };
        let within = [row.rest, fixed_groups.iter().map(image).sum()].map(block_of);
        let per_frame = block_of(layout.frame_stride);
        palace_steps(&row, mover, |step, frame, fold| {
            let mirrored = fold == Fold::Mirrored;
            let block = frame * per_frame + within[usize::from(mirrored)];
            let is_kings_step = step.from == row.king(mover);
            found.others.extend([Neighbour { block, mirrored, is_kings_step, ends: None }]);
        });
        for group in fixed_groups.iter().filter(|group| group.piece.color == mover) {
            let squares = &row.placement[group.places()];
            let base = row.number - u64::from(group.digit(squares, false)) * group.stride;
            group_moves(group, squares, fixed, way, |moved| {
                let block = block_of(base + moved.digit as u64 * group.stride);
                let ends = moved.path.first().map(|low| [low, Square(moved.path.0.ilog2() as u8)]);
                found.others.extend([Neighbour {
                    block,
                    mirrored: false,
                    is_kings_step: false,
                    ends,
                }]);
            });
        }
        found
    }

    /// Opens a shelf's lists for the block and its neighbours, and counts their rows.
    pub fn open(&self, desk: &mut dyn Desk, shelf: Lists) -> Result<usize, Stop> {
        desk.open(slot::AROUND[0], shelf.key(self.block))?;
        Ok(desk.bytes(slot::AROUND[0]).len() / size_of::<Entry>()
            + self.open_others(desk, shelf)?)
    }

    /// The same for the neighbours alone.
    pub fn open_others(&self, desk: &mut dyn Desk, shelf: Lists) -> Result<usize, Stop> {
        let mut rows = 0;
        for (number, other) in self.others() {
            desk.open(slot::AROUND[0] + number, shelf.key(other.block as usize))?;
            rows += desk.bytes(slot::AROUND[0] + number).len() / size_of::<Entry>();
        }
        Ok(rows)
    }

    /// Closes what was opened for the block itself, so that it can be changed where it lies.
    pub fn close_own(&self, desk: &mut dyn Desk) {
        desk.close(slot::AROUND[0]);
    }

    /// One of the blocks by its number, and whether a step of the king leads there.
    pub(super) fn block(&self, number: usize) -> (usize, bool) {
        let other = number.checked_sub(1).map(|place| &self.others[place]);
        other.map_or((self.block, false), |other| (other.block as usize, other.is_kings_step))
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
