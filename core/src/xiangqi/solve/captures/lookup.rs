//! Finding a row's legal captures, and looking each up in its smaller table.

use super::line::Line;
use super::smaller::Smaller;
use super::{Best, Captures, Worth};
use crate::xiangqi::index::{Layout, Placement, Row};
use crate::xiangqi::solve::memory::{WITHOUT_INNER, slot};
use crate::xiangqi::solve::moves::Cursor;
use crate::xiangqi::solve::reader::Reader;
use crate::xiangqi::solve::values::Values;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Blocks, Desk, Grid, GridReader, Stop, Tally, tuned};
use crate::xiangqi::{Piece, Square, Squares};

/// A side has five pawns.
const MOST_ALIKE: usize = 5;

/// One task's view of one smaller table.
struct Source<'a> {
    smaller: &'a Smaller,
    worth: Worth,
    grid: Option<(&'a Layout, GridReader<'a>)>,
    /// Whether its rows run along the same piece as the larger table's.
    has_same_rows: bool,
    /// The places of the outer pieces that can ever stand where the victim does.
    takers: heapless::Vec<(u8, Piece), 16>,
    /// One for each piece of the victim's kind.
    lines: [Line<'a>; MOST_ALIKE],
}

impl<'a> Source<'a> {
    fn new(larger: &Layout, smaller: &'a Smaller, worth: Worth, first_slot: usize) -> Self {
        let grid = smaller.layout.as_ref().map(|layout| {
            let grid = Grid { blocks: Blocks::new(layout), shelf: smaller.shelf };
            (layout, GridReader::new(grid, first_slot))
        });
        let inner = if smaller.swap { larger.inner().swapped() } else { larger.inner() };
        let has_same_rows =
            |layout: &Layout| layout.inner() == inner && layout.twin_places().is_empty();
        let can_take = |&(place, piece): &(u8, Piece)| {
            usize::from(place) != larger.inner
                && piece.color != smaller.victim.color
                && !(piece.domain() & smaller.victim.domain()).is_empty()
        };
        Self {
            smaller,
            worth,
            grid,
            has_same_rows: smaller.layout.as_ref().is_some_and(has_same_rows),
            takers: (0..).zip(larger.pieces.iter().copied()).filter(can_take).collect(),
            lines: [Line::NONE; MOST_ALIKE],
        }
    }

    /// The worth of taking the piece in place `taken`, if that leaves this placement.
    #[inline(always)]
    fn cell(&mut self, desk: &mut dyn Desk, after: &Placement, taken: usize) -> Result<u16, Stop> {
        let Some((layout, grid)) = &mut self.grid else { return Ok(self.worth.of(0)) };
        let location = self.smaller.locate(layout, after, taken);
        Ok(self.worth.of(grid.cell(desk, location.row, location.square)?))
    }

    /// The worth of a capture between the inner piece and the one in place `taken`. If that is the
    /// inner piece itself, the row is as it is after the capture.
    #[inline(always)]
    fn on_line(&mut self, desk: &mut dyn Desk, row: &Row<'_>, taken: usize) -> Result<u16, Stop> {
        let Some((layout, grid)) = &mut self.grid else { return Ok(self.worth.of(0)) };
        let (row, cell) = self.lines[taken % MOST_ALIKE].locate(self.smaller, layout, row, taken);
        Ok(self.worth.of(grid.cell(desk, row, cell)?))
    }

    /// Offers an outer piece's capture in some cells, where it leaves the row `after`.
    #[inline(always)]
    fn offer_row(
        &mut self,
        desk: &mut dyn Desk,
        after: &Row<'_>,
        taken: usize,
        cells: Squares,
        best: &mut Best,
    ) -> Result<(), Stop> {
        let mut placement = after.placement;
        match &mut self.grid {
            None => best.offer(cells, self.worth.of(0)),
            Some((layout, grid)) if self.has_same_rows => {
                // On the middle file the inner piece has no say in whether the row is mirrored.
                placement[after.layout.inner] = Square(4);
                let location = self.smaller.locate(layout, &placement, taken);
                let mut values = Values::read(grid, desk, location.row)?;
                if location.mirrored {
                    values = values.mirrored();
                }
                if self.smaller.swap {
                    values = values.flipped();
                }
                best.offer_row(cells, &self.worth.of_row(values));
            }
            Some(_) => {
                for cell in cells {
                    placement[after.layout.inner] = cell;
                    best.offer_one(cell, self.cell(desk, &placement, taken)?);
                }
            }
        }
        Ok(())
    }

    /// Offers the captures of the outer piece in place `taken`.
    #[inline(always)]
    fn offer_captures_of(
        &mut self,
        desk: &mut dyn Desk,
        row: &Row<'_>,
        taken: usize,
        legal: Squares,
        best: &mut Best,
    ) -> Result<(), Stop> {
        let layout = row.layout;
        let taker = !self.smaller.victim.color;
        let target = row.placement[taken % 32];
        if layout.inner().color == taker {
            let cells = row.inner_attack(target) & legal.without(best.unbeatable);
            // The victim's square stays occupied, so after the capture the inner piece shields no
            // more than if it stood on its own king's square.
            if !cells.is_empty()
                && !row.checked_by_outer(taker, Some(taken)).contains(row.king(taker))
            {
                best.offer(cells, self.on_line(desk, row, taken)?);
            }
        }
        for number in 0..self.takers.len() {
            let (place, piece) = self.takers[number];
            if !piece.domain().contains(target) {
                continue;
            }
            let from = row.placement[usize::from(place) % 32];
            let cells = row.outer_attack(piece, from, target) & legal.without(best.unbeatable);
            if cells.is_empty() {
                continue;
            }
            let mut after = row.clone();
            after.placement[usize::from(place) % 32] = target;
            after.occupied = row.occupied.without(Squares::of(from));
            let exposed =
                after.checked_by_outer(taker, Some(taken)) | after.checked_by_inner(taker);
            if !cells.without(exposed).is_empty() {
                self.offer_row(desk, &after, taken, cells.without(exposed), best)?;
            }
        }
        Ok(())
    }
}

tuned! {
    /// Looks up each row without its inner piece: the position after an outer piece has taken that.
    pub(super) fn value_rows_without_inner(
        visit: &mut Visit<'_>,
        smaller: &Smaller,
        worth: Worth,
    ) -> Result<Tally, Stop> {
        let layout = visit.run.layout();
        let taker = !smaller.victim.color;
        let mut source = Source::new(layout, smaller, worth, slot::reader(0));
        let mut cursor = Cursor::new(layout);
        let worths = visit.room.take::<u16>(visit.run.blocks.rows())?;
        for (place, worth) in worths.iter_mut().enumerate() {
            cursor.seek(visit.row_number(place));
            let row = &cursor.row;
            // On the king's own square the inner piece is in nobody's way.
            let is_legal =
                !row.valid().is_empty() && !row.checked_by_outer(taker, None).contains(row.king(taker));
            *worth = if is_legal { source.on_line(visit.desk, row, layout.inner)? } else { 0 };
        }
        visit.write(WITHOUT_INNER, worths)?;
        Ok(Tally::NONE)
    }
}

/// One task's view of all of one side's captures.
pub struct Lookup<'a> {
    captures: &'a Captures,
    sources: heapless::Vec<Source<'a>, { Captures::MOST_VICTIMS }>,
    /// What taking the inner piece is worth in each row of the task's block, or nothing if it is
    /// no victim; and the number of the first row.
    without_inner: &'a [u16],
    first_row: u64,
    /// The same for other blocks.
    elsewhere: Reader<'a>,
}

impl<'a> Lookup<'a> {
    /// Takes two bytes for each row from the visit's room, and all readers' slots but the first.
    pub fn new<'v: 'a>(visit: &mut Visit<'v>, captures: &'a Captures) -> Result<Self, Stop> {
        let blocks = visit.run.blocks;
        let source = |(number, smaller)| {
            Source::new(blocks.layout(), smaller, captures.worth, slot::reader(number))
        };
        let own = visit.open(WITHOUT_INNER)?;
        let without_inner = visit.room.take(visit.read::<u16>(own)?.len())?;
        without_inner.copy_from_slice(visit.read(own)?);
        Ok(Self {
            captures,
            sources: (1..).zip(&captures.victims).map(source).collect(),
            without_inner,
            first_row: visit.row_number(0),
            elsewhere: Reader::new(blocks, WITHOUT_INNER, slot::reader(1 + Captures::MOST_VICTIMS)),
        })
    }

    /// The best capture in each of the `legal` cells of the cursor's row.
    #[inline(always)]
    pub fn best(
        &mut self,
        desk: &mut dyn Desk,
        cursor: &Cursor<'_>,
        legal: Squares,
    ) -> Result<Best, Stop> {
        let layout = cursor.row.layout;
        let mut best = Best::NOTHING;
        for source in &mut self.sources {
            let Piece { color, kind } = source.smaller.victim;
            let starts = &layout.starts[color as usize];
            for taken in usize::from(starts[kind as usize])..usize::from(starts[kind as usize + 1])
            {
                if taken != layout.inner {
                    source.offer_captures_of(desk, &cursor.row, taken, legal, &mut best)?;
                }
            }
        }
        let mut outcome = Ok(());
        if !self.without_inner.is_empty() {
            cursor.inner_captures(
                self.captures.taker,
                #[inline(always)]
                |cell, row| {
                    if legal.contains(cell) {
                        match self.without_inner(desk, row) {
                            Ok(worth) => best.offer_one(cell, worth),
                            Err(stop) => outcome = Err(stop),
                        }
                    }
                },
            );
        }
        best.others = best.others.without(best.unbeatable);
        outcome.map(|()| best)
    }

    #[inline(always)]
    fn without_inner(&mut self, desk: &mut dyn Desk, row: u64) -> Result<u16, Stop> {
        let place = usize::try_from(row.wrapping_sub(self.first_row)).unwrap_or(usize::MAX);
        match self.without_inner.get(place) {
            Some(&worth) => Ok(worth),
            None => self.elsewhere.in_array(desk, row),
        }
    }
}
