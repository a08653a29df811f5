//! Unpacking a stretch of a section of results, so that each of its cells is read in one step.

use super::codec::{MAX_LANE, Token};
use super::order::radices;
use super::{Section, Table};
use crate::file::page::PAYLOAD;
use crate::file::{Damage, Page, Pages, ReadError};
use crate::xiangqi::Wdl;

/// The cells of a stretch.
pub const STRETCH_CELLS: u64 = 1 << 14;

/// A token takes at least a bit.
const MOST_TOKENS: usize = 8 * PAYLOAD;

const MALFORMED: Damage = Damage::Malformed("page of results");

/// Two bits for each cell.
#[derive(Clone)]
pub struct Stretch([u8; STRETCH_CELLS as usize / 4]);

impl Stretch {
    /// A stretch that has no results.
    pub const EMPTY: Self = Self([0; _]);

    /// The result in one of its cells, by the cell's number in the section.
    #[inline(always)]
    pub fn result(&self, cell: u64) -> Option<Wdl> {
        let place = (cell % STRETCH_CELLS) as usize;
        let value = self.0[place / 4] >> (place % 4 * 2) & 3;
        [None, Some(Wdl::Loss), Some(Wdl::Draw), Some(Wdl::Win)][usize::from(value)]
    }

    /// Enters the values of the cells from `first` on. Those that are no results stay empty.
    fn enter(&mut self, first: u64, values: &[u8]) {
        for (&value, place) in values.iter().zip((first % STRETCH_CELLS) as usize..) {
            self.0[place / 4] |= value << (place % 4 * 2);
        }
    }
}

/// How many stretches each of a table's sections has.
pub fn stretches(table: &Table) -> u64 {
    let cells = radices(table.layout())
        .iter()
        .fold(1_u64, |cells, &radix| cells.saturating_mul(radix.into()));
    cells.div_ceil(STRETCH_CELLS)
}

/// The memory that unpacking takes.
pub struct Room<'a> {
    cells: &'a mut [u8],
    tokens: heapless::Vec<Token, MOST_TOKENS>,
}

impl<'a> Room<'a> {
    /// A byte for each cell of the longest lane.
    pub const BYTES: usize = MAX_LANE;

    /// It takes [`BYTES`](Self::BYTES) bytes, with any contents.
    pub fn new(cells: &'a mut [u8]) -> Self {
        Self { cells, tokens: heapless::Vec::new() }
    }

    /// The values of the first `wanted` cells of a lane that has `length`.
    fn lane(
        &mut self,
        tokens: impl Iterator<Item = Token>,
        length: usize,
        wanted: usize,
    ) -> Result<&[u8], Damage> {
        // The tokens come last first, and each copies from the cells before it.
        self.tokens.clear();
        let mut left = length;
        for token in tokens {
            left = left.checked_sub(usize::from(token.copies) + 1).ok_or(MALFORMED)?;
            self.tokens.push(token).or(Err(MALFORMED))?;
            if left == 0 {
                break;
            }
        }
        let cells = self.cells.get_mut(..wanted).filter(|_| left == 0).ok_or(MALFORMED)?;
        let mut at = 0;
        for token in self.tokens.iter().rev() {
            let Some(cell) = cells.get_mut(at) else { break };
            *cell = if token.value <= 3 { token.value as u8 } else { 0 };
            at += 1;
            let end = wanted.min(at + usize::from(token.copies));
            let from = at.saturating_sub(token.offset.get() as usize);
            if at < end && at - from != token.offset.get() as usize {
                return Err(MALFORMED);
            }
            // What has been copied repeats with the same period, so each copy can be twice as long.
            while at < end {
                let count = (at - from).min(end - at);
                cells.copy_within(from..from + count, at);
                at += count;
            }
        }
        Ok(cells)
    }
}

impl Section {
    /// The lane that has a page's `cell`th cell, and the cells of the page that it covers.
    fn lane_of(&self, page: &Page, cell: u64) -> Option<(usize, core::ops::Range<u64>)> {
        let mut start = 0;
        self.decoder().lane_ends(page).map(u64::from).enumerate().find_map(|(lane, end)| {
            let covered = core::mem::replace(&mut start, end)..end;
            covered.contains(&cell).then_some((lane, covered))
        })
    }

    /// Fills an empty stretch of a section of results. Cells past the section's end stay empty.
    pub fn unpack<P: Pages>(
        &self,
        pages: &mut P,
        number: u64,
        room: &mut Room<'_>,
        into: &mut Stretch,
    ) -> Result<(), ReadError<P::Error>> {
        if self.directory().data().is_empty() {
            let value = u8::try_from(self.decoder().constant()).ok().filter(|&it| it <= 3);
            into.0.fill(value.ok_or(MALFORMED)? * 0b0101_0101);
            return Ok(());
        }
        let (mut cell, end) = (number * STRETCH_CELLS, (number + 1) * STRETCH_CELLS);
        while cell < end {
            let (page, first) = self.directory().find(pages, cell)?.ok_or(MALFORMED)?;
            let page = pages.page(page)?;
            let Some((lane, covered)) = self.lane_of(page, cell - first) else { break };
            let (start, length) = (first + covered.start, covered.end - covered.start);
            let wanted = length.min(end - start);
            let values =
                room.lane(self.decoder().tokens(page, lane), length as usize, wanted as usize)?;
            into.enter(cell, &values[(cell - start) as usize..]);
            cell = start + wanted;
        }
        Ok(())
    }
}
