//! Reading another table's results by this one's placements: with a piece taken, the colours
//! swapped, or both.

use bytemuck::Pod;

use super::super::links::share_of;
use super::cells::Cells;
use super::run::Run;
use super::sets::OpenBlocks;
use crate::xiangqi::index::frame::Fold;
use crate::xiangqi::index::group::Group;
use crate::xiangqi::index::{IMAGES, Layout, Placement};
use crate::xiangqi::work::{Blocks, Desk, Shelf, Stop, view};
use crate::xiangqi::{Square, Squares};

/// The lost cells of a row, and the drawn ones. The others are won, or no positions.
pub type Unwon = [Cells; 2];

/// A place in a placement that no piece has, once one is taken.
pub const NOBODY: usize = 31;

/// Reads the rows of a shelf that has a `T` for each, or no bytes for a block of zeros.
pub struct RowReader<'a> {
    blocks: Blocks<'a>,
    open: OpenBlocks,
    /// The first row of the block that was last read, and its slot.
    latest: (u64, usize),
}

impl<'a> RowReader<'a> {
    pub fn new(blocks: Blocks<'a>, shelf: Shelf, first_slot: usize) -> Self {
        Self { blocks, open: OpenBlocks::new(shelf, first_slot), latest: (u64::MAX / 2, 0) }
    }

    #[inline(always)]
    pub fn row<T: Pod>(&mut self, desk: &mut dyn Desk, row: u64) -> Result<T, Stop> {
        if row.wrapping_sub(self.latest.0) >= self.blocks.rows() as u64 {
            let (block, place) = self.blocks.find(row);
            self.latest = (row - place as u64, self.open.slot(desk, block)?);
        }
        let rows: &[T] = view(desk.bytes(self.latest.1))?;
        Ok(rows.get((row - self.latest.0) as usize).copied().unwrap_or(T::zeroed()))
    }
}

/// How the piece that goes from cell to cell comes into the other table's index.
#[derive(Clone, Copy)]
enum Roaming<'a> {
    Nobody,
    Inner,
    In(&'a Group),
}

/// A reader of the other table. It is [aimed](Self::aim) once for many rows of a run.
pub struct Lookup<'a> {
    layout: &'a Layout,
    swap: bool,
    reader: RowReader<'a>,
    /// Where each piece comes in the other table's placements.
    places: [u8; 32],
    there: Placement,
    mirrored: bool,
    /// The row's number, but for the groups that change within a run.
    base: u64,
    /// The group that this table's last one becomes, unless the roaming piece is in it.
    last: Option<&'a Group>,
    roaming: Roaming<'a>,
    roaming_place: usize,
}

impl<'a> Lookup<'a> {
    /// A reader of a shelf of [`Unwon`] rows. With `swap`, that table has the colours exchanged.
    pub fn new(layout: &'a Layout, swap: bool, shelf: Shelf, first_slot: usize) -> Self {
        Self {
            layout,
            swap,
            reader: RowReader::new(Blocks::new(layout), shelf, first_slot),
            places: [0; 32],
            there: [Square(0); 32],
            mirrored: false,
            base: 0,
            last: None,
            roaming: Roaming::Nobody,
            roaming_place: NOBODY,
        }
    }

    #[inline(always)]
    fn put(&mut self, place_there: usize, square: Square) {
        self.there[place_there % 32] = IMAGES[usize::from(self.swap)][square.index()];
    }

    /// Gets ready for a placement without its `victim`, in which the `roaming` piece stands on each
    /// cell in turn. Either may be [`NOBODY`], and the roaming piece is not of a palace.
    #[inline(always)]
    pub fn aim(&mut self, run: &Run<'_>, placement: &Placement, victim: usize, roaming: usize) {
        let layout = self.layout;
        let men = layout.pieces.len();
        let reds = usize::from(layout.starts[1][0]);
        let shift = if self.swap { reds } else { 0 };
        self.places = [NOBODY as u8; 32];
        for left in 0..men {
            let there = if left + shift < men { left + shift } else { left + shift - men };
            self.places[(left + usize::from(left >= victim)) % 32] = there as u8;
        }
        let piece_there = |there: u8| layout.pieces.get(usize::from(there)).copied();
        let group_of =
            |there: u8| layout.groups.iter().find(|it| Some(it.piece) == piece_there(there));

        let there = self.places[roaming % 32];
        self.roaming = group_of(there).map_or(Roaming::Nobody, Roaming::In);
        if piece_there(there) == Some(layout.inner()) {
            // Like pieces may come in any order, so all the cells are in one row.
            for place in self.places.iter_mut().filter(|place| usize::from(**place) == layout.inner)
            {
                *place = there;
            }
            self.places[roaming % 32] = layout.inner as u8;
            self.roaming = Roaming::Inner;
        }
        self.roaming_place = self.places[roaming % 32].into();
        for (place, &square) in placement[..run.base.layout.pieces.len()].iter().enumerate() {
            self.put(self.places[place].into(), square);
        }

        let is_roaming =
            |group: &Group| matches!(self.roaming, Roaming::In(it) if it.piece == group.piece);
        let left_of_last = run.last.and_then(|last| last.places().find(|&place| place != victim));
        self.last = left_of_last.and_then(|place| group_of(self.places[place]));
        self.last = self.last.filter(|last| !is_roaming(last));
        let (frame, fold) = layout.frame_of(&self.there);
        self.mirrored = fold == Fold::Mirrored;
        self.base = u64::from(frame) * layout.frame_stride;
        for group in &layout.groups {
            if !is_roaming(group) && self.last.is_none_or(|last| last.piece != group.piece) {
                self.base += share_of(group, &self.there, self.mirrored);
            }
        }
    }

    /// Takes the last group's squares from a placement, and gives the row's number without the
    /// roaming piece's group.
    #[inline(always)]
    fn follow(&mut self, run: &Run<'_>, placement: &Placement) -> u64 {
        for place in run.last.map_or(0..0, Group::places) {
            self.put(self.places[place % 32].into(), placement[place % 32]);
        }
        self.base + self.last.map_or(0, |last| share_of(last, &self.there, self.mirrored))
    }

    #[inline(always)]
    fn read_cell(
        &mut self,
        desk: &mut dyn Desk,
        row: u64,
        cell: Square,
    ) -> Result<[bool; 2], Stop> {
        self.put(self.roaming_place, cell);
        let share = match self.roaming {
            Roaming::In(group) => share_of(group, &self.there, self.mirrored),
            _ => 0,
        };
        let inner = self.there[self.layout.inner % 32];
        let inner = if self.mirrored { inner.mirrored() } else { inner };
        let [lost, drawn]: Unwon = self.reader.row(desk, row + share)?;
        Ok([lost.squares().contains(inner), drawn.squares().contains(inner)])
    }

    /// Whether it is lost, and whether drawn, with the last group as in `placement` and the roaming
    /// piece on `cell`.
    #[inline(always)]
    pub fn at(
        &mut self,
        desk: &mut dyn Desk,
        run: &Run<'_>,
        placement: &Placement,
        cell: Square,
    ) -> Result<[bool; 2], Stop> {
        let row = self.follow(run, placement);
        self.read_cell(desk, row, cell)
    }

    /// The same for many cells.
    #[inline(always)]
    pub fn over(
        &mut self,
        desk: &mut dyn Desk,
        run: &Run<'_>,
        placement: &Placement,
        cells: Squares,
    ) -> Result<[Squares; 2], Stop> {
        let row = self.follow(run, placement);
        if let Roaming::Inner = self.roaming {
            let [lost, drawn]: Unwon = self.reader.row(desk, row)?;
            return Ok([self.back(lost) & cells, self.back(drawn) & cells]);
        }
        let mut found = [Squares::EMPTY; 2];
        for cell in cells {
            let [is_lost, is_drawn] = self.read_cell(desk, row, cell)?;
            found[0] |= if is_lost { Squares::of(cell) } else { Squares::EMPTY };
            found[1] |= if is_drawn { Squares::of(cell) } else { Squares::EMPTY };
        }
        Ok(found)
    }

    /// Some cells of the other table, as this one has them.
    #[inline(always)]
    fn back(&self, cells: Cells) -> Squares {
        let mut cells = cells.squares();
        if self.swap {
            // Half a turn of the board crosses the river, and mirrors too.
            cells = Squares(cells.0.reverse_bits() >> (128 - Square::COUNT));
        }
        cells.mirrored_if(self.mirrored != self.swap)
    }
}
