//! A cursor that can go to any run of a block: the rows that differ only in the last group.

use bytemuck::{Pod, Zeroable};

use super::super::attacks::hunted;
use super::cells::{Cells, Rows, Strip, first_rows, for_each_row, indexes};
use crate::xiangqi::geometry::{self, Way};
use crate::xiangqi::index::Row;
use crate::xiangqi::index::group::Group;
use crate::xiangqi::work::{Blocks, Room, Stop};
use crate::xiangqi::{Color, Kind, Piece, Square, Squares};

/// The most rows in a run. A last group with more placements takes several runs.
pub const RUN: usize = Square::COUNT;

/// How a block is cut into runs.
#[derive(Clone, Copy)]
pub struct Shape {
    /// The placements of the last group.
    pub radix: usize,
    /// The runs that those take.
    pub chunks: usize,
    /// The runs of a block.
    pub runs: usize,
    /// The rows of a block.
    pub rows: usize,
}

impl Shape {
    pub fn new(blocks: Blocks<'_>) -> Self {
        let radix = blocks.layout().groups.last().map_or(1, |last| last.radix as usize);
        let chunks = radix.div_ceil(RUN);
        Self { radix, chunks, runs: blocks.rows() / radix * chunks, rows: blocks.rows() }
    }

    /// The run that holds the row at some place of a block, and the row's index there.
    #[inline(always)]
    pub fn find(&self, place: usize) -> (usize, usize) {
        let digit = place % self.radix;
        (place / self.radix * self.chunks + digit / RUN, digit % RUN)
    }

    /// The place in its block of a run's first row, and how many rows it has.
    #[inline(always)]
    pub fn extent(&self, run: usize) -> (usize, usize) {
        if self.chunks == 1 {
            return (run * self.radix, self.radix);
        }
        let digit = run % self.chunks * RUN;
        (run / self.chunks * self.radix + digit, RUN.min(self.radix - digit))
    }
}

/// A block's first row, but with only the fixed pieces among the occupied squares.
pub fn fixed_row(blocks: Blocks<'_>, block: usize) -> Row<'_> {
    let layout = blocks.layout();
    let mut row = layout.row(blocks.rows_of(block).start);
    let palaces = Color::ALL.into_iter().flat_map(|color| layout.palace_places(color));
    let groups = layout.groups[..blocks.fixed_groups()].iter().flat_map(Group::places);
    row.occupied = palaces.chain(groups).map(|place| row.placement[place]).collect();
    row
}

/// One placement of the last group.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stand {
    /// The digit of its mirror image.
    image: u32,
    squares: [u8; 8],
}

/// One run of a block.
pub struct Run<'a> {
    /// Its first row, but with only the other groups among the occupied squares.
    pub base: Row<'a>,
    /// Its block's [`fixed_row`].
    pub fixed: Row<'a>,
    /// The groups that are neither fixed nor the last.
    pub middle: &'a [Group],
    pub last: Option<&'a Group>,
    pub shape: Shape,
    /// Its number in the block.
    pub number: usize,
    /// The place of its first row in the block.
    pub place: usize,
    /// The last group's digit in its first row.
    pub digit: usize,
    pub len: usize,
    /// For each digit of the last group. The squares go on, empty, for a strip's length.
    stands: &'a [Stand],
    occupied: &'a [Cells],
}

impl<'a> Run<'a> {
    pub fn room(shape: Shape) -> usize {
        Room::size::<Stand>(shape.radix) + Room::size::<Cells>(shape.radix + Strip::LEN)
    }

    /// A cursor in a block. It must [`seek`](Self::seek) before it is used.
    pub fn new(blocks: Blocks<'a>, block: usize, room: &mut Room<'a>) -> Result<Self, Stop> {
        let layout = blocks.layout();
        let shape = Shape::new(blocks);
        let loose = &layout.groups[blocks.fixed_groups()..];
        let fixed = fixed_row(blocks, block);
        let stands: &mut [Stand] = room.take(shape.radix)?;
        let occupied: &mut [Cells] = room.take(shape.radix + Strip::LEN)?;
        stands.fill(Stand::zeroed());
        occupied.fill(Cells::NONE);
        let last = loose.last();
        if let Some(last) = last.filter(|last| last.count == 1) {
            for (digit, square) in last.piece.domain().enumerate() {
                occupied[digit] = Cells::of(Squares::of(square));
                stands[digit] =
                    Stand { image: last.digit(&[square], true), squares: [square.0; 8] };
            }
        } else if let Some(last) = last {
            for digit in 0..shape.radix {
                let mut all = [Square(0); 8];
                let squares = &mut all[..last.count.into()];
                last.place(digit as u32, squares);
                occupied[digit] = Cells::of(squares.iter().copied().collect());
                let image = last.digit(squares, true);
                stands[digit] = Stand { image, squares: all.map(|square| square.0) };
            }
        }
        Ok(Self {
            base: fixed.clone(),
            fixed,
            middle: &loose[..loose.len().saturating_sub(1)],
            last,
            shape,
            number: 0,
            place: 0,
            digit: 0,
            len: 0,
            stands,
            occupied,
        })
    }

    /// Goes to the run with this number.
    #[inline(always)]
    pub fn seek(&mut self, number: usize) {
        self.number = number;
        (self.place, self.len) = self.shape.extent(number);
        let mut left = number as u32;
        if self.shape.chunks > 1 {
            self.digit = number % self.shape.chunks * RUN;
            left /= self.shape.chunks as u32;
        }
        self.base.occupied = self.fixed.occupied;
        for group in self.middle.iter().rev() {
            let squares = &mut self.base.placement[group.places()];
            group.place(left % group.radix, squares);
            left /= group.radix;
            for &square in &*squares {
                self.base.occupied |= Squares::of(square);
            }
        }
        self.base.number = self.fixed.number + self.place as u64;
        self.base.rest = self.fixed.rest + self.place as u64;
    }

    /// Turns a copy of the [`base`](Self::base) into the row at some index.
    #[inline(always)]
    pub fn shift(&self, row: &mut Row<'a>, index: usize) {
        if let Some(last) = self.last {
            let squares = &self.stands[self.digit + index].squares;
            row.placement[last.places().start % 32] = Square(squares[0]);
            for (place, &square) in last.places().zip(squares).skip(1) {
                row.placement[place % 32] = Square(square);
            }
        }
        row.occupied = self.base.occupied | self.occupied[self.digit + index].squares();
        row.number = self.base.number + index as u64;
        row.rest = self.base.rest + index as u64;
    }

    /// The squares of the last group in each row of a strip.
    #[inline(always)]
    pub fn last_squares(&self) -> &[Cells] {
        &self.occupied[self.digit..][..Strip::LEN]
    }

    /// The last group's digit in the mirror image of a row.
    #[inline(always)]
    pub fn mirrored_digit(&self, index: usize) -> usize {
        self.stands[self.digit + index].image as usize
    }

    /// Whether a piece is of the last group.
    #[inline(always)]
    pub fn is_last(&self, place: usize) -> bool {
        self.last.is_some_and(|last| last.places().contains(&place))
    }

    /// The rows in which a piece of the last group stands on one of some squares.
    #[inline(always)]
    pub fn rows_on(&self, squares: Squares) -> Rows {
        if self.shape.radix == Square::COUNT {
            return squares.bits();
        }
        let mut on = Strip::EMPTY;
        for (on, &last) in on.0.iter_mut().zip(self.last_squares()) {
            *on = last & Cells::of(squares);
        }
        on.rows() & first_rows(self.len)
    }

    /// Finds the cells of some rows in which a side's king is attacked or faces the other.
    #[inline(always)]
    pub fn checked(&self, color: Color, rows: Rows, into: &mut Strip) {
        // Elsewhere the last group makes no difference, so one row can stand for all.
        let king = self.base.king(color);
        let mut telling = geometry::king_approaches(king);
        for step in geometry::steps(Piece::new(!color, Kind::Horse), king, Way::Backward) {
            telling |= Squares::of(step.square);
        }
        let telling = self.rows_on(telling) & rows;
        let mut row = self.base.clone();
        if let Some(index) = indexes(rows & !telling).next() {
            self.shift(&mut row, index);
            into.0.fill(Cells::of(row.checked(color)));
        }
        for index in indexes(telling) {
            self.shift(&mut row, index);
            into.0[index] = Cells::of(row.checked(color));
        }
    }

    /// Adds the cells of some rows in which a piece of one side may be under a threat.
    #[inline(always)]
    pub fn add_hunted(&self, color: Color, rows: Rows, into: &mut Strip) {
        let mut row = self.base.clone();
        for index in indexes(rows) {
            self.shift(&mut row, index);
            into.0[index] = into.0[index] | Cells::of(hunted(&row, color));
        }
    }

    /// Finds the cells that are legal positions with this side to move.
    #[inline(always)]
    pub fn legal(&self, turn: Color, into: &mut Strip) {
        let layout = self.base.layout;
        let pawns = |color| layout.material().count(Piece::new(color, Kind::Pawn));
        let others = layout.pieces.len() - 1 - self.last.map_or(0, |last| last.count.into());
        *into = Strip::EMPTY;
        if self.base.occupied.len() as usize != others {
            return;
        }
        let rows = first_rows(self.len) & !self.rows_on(self.base.occupied);
        if pawns(Color::Red) > 1 || pawns(Color::Black) > 1 {
            let mut row = self.base.clone();
            for index in indexes(rows) {
                self.shift(&mut row, index);
                into.0[index] = Cells::of(row.valid());
            }
        } else {
            let free = Cells::of(layout.inner().domain().without(self.base.occupied));
            for (valid, &last) in into.0[..self.len].iter_mut().zip(self.last_squares()) {
                *valid = free.without(last);
            }
            for_each_row(first_rows(self.len) & !rows, |index| into.0[index] = Cells::NONE);
        }
        let mut checked = Strip::EMPTY;
        self.checked(!turn, rows, &mut checked);
        into.remove(&checked);
    }
}
