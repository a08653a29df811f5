//! The rows that are encoded, as they lie on the caller's shelves.

use core::marker::PhantomData;
use core::ops::Range;

use bytemuck::Zeroable;

use super::ResultPlanes;
use super::meaning::{Meaning, Run, stored};
use super::record::{Numbers, PADDED, Record, Results};
use super::tiles::Coordinates;
use super::vector::{Cell, Vector};
use crate::xiangqi::work::{Blocks, Desk, Grid, Stop, view};
use crate::xiangqi::{Square, Squares};

/// The bytes of a unit's strings.
pub type Strings<'a> = [&'a [u8]; 2];

/// A table's rows, in *units*: runs of rows that lie in the same one or two strings.
pub trait Source: Sync {
    type Record: Record;

    /// What the rows that differ only in their last group have in common.
    type Run;

    /// The slots that an open unit takes.
    const SLOTS: usize = 2;
    /// Whether a unit whose strings are empty has no cell that matters.
    const SPARSE: bool;

    fn blocks(&self) -> &Blocks<'_>;

    /// The rows of each of a block's units but the last.
    fn unit_rows(&self) -> usize;

    /// Opens a unit in the slots from `slot` on.
    fn open(&self, desk: &mut dyn Desk, slot: usize, unit: usize) -> Result<(), Stop>;

    fn run(&self, coordinates: &Coordinates) -> Self::Run;

    /// Starts to bring a unit's row into the processor's cache.
    fn prefetch<V: Vector>(strings: Strings<'_>, place: usize);

    /// A row, unless none of its cells matters. It is at some place among a unit's `rows`.
    fn record<V: Vector>(
        &self,
        strings: Strings<'_>,
        rows: usize,
        place: usize,
        coordinates: &Coordinates,
        run: Option<&Self::Run>,
    ) -> Result<Option<Self::Record>, Stop>;

    #[inline(always)]
    fn units_per_block(&self) -> usize {
        self.blocks().rows().div_ceil(self.unit_rows())
    }

    fn units(&self) -> usize {
        self.blocks().count() * self.units_per_block()
    }

    /// A row's unit, and its place there.
    #[inline(always)]
    fn find(&self, row: u64) -> (usize, usize) {
        let (block, place) = self.blocks().find(row);
        (block * self.units_per_block() + place / self.unit_rows(), place % self.unit_rows())
    }

    /// The numbers of a unit's rows.
    fn rows_of(&self, unit: usize) -> Range<u64> {
        let block = self.blocks().rows_of(unit / self.units_per_block());
        let first = block.start + (unit % self.units_per_block() * self.unit_rows()) as u64;
        first..block.end.min(first + self.unit_rows() as u64)
    }
}

/// Results, in which a unit is a block of both planes.
pub struct PlaneSource<'a> {
    pub blocks: Blocks<'a>,
    pub meaning: Meaning<'a>,
    pub planes: ResultPlanes,
}

impl Source for PlaneSource<'_> {
    type Record = Results;
    type Run = Run;
    const SPARSE: bool = false;

    #[inline(always)]
    fn blocks(&self) -> &Blocks<'_> {
        &self.blocks
    }

    #[inline(always)]
    fn unit_rows(&self) -> usize {
        self.blocks.rows()
    }

    #[inline(always)]
    fn units_per_block(&self) -> usize {
        1
    }

    #[inline(always)]
    fn find(&self, row: u64) -> (usize, usize) {
        self.blocks.find(row)
    }

    fn open(&self, desk: &mut dyn Desk, slot: usize, unit: usize) -> Result<(), Stop> {
        desk.open(slot, self.planes.won.key(unit))?;
        desk.open(slot + 1, self.planes.lost.key(unit))
    }

    #[inline(always)]
    fn run(&self, coordinates: &Coordinates) -> Run {
        self.meaning.run(coordinates)
    }

    #[inline(always)]
    fn prefetch<V: Vector>(strings: Strings<'_>, place: usize) {
        for plane in strings {
            plane.get(place * size_of::<u128>()).map(V::prefetch);
        }
    }

    #[inline(always)]
    fn record<V: Vector>(
        &self,
        [won, lost]: Strings<'_>,
        _rows: usize,
        place: usize,
        coordinates: &Coordinates,
        run: Option<&Self::Run>,
    ) -> Result<Option<Results>, Stop> {
        let kept = match run {
            Some(run) => self.meaning.cells_in_run(run, coordinates),
            None => self.meaning.cells(coordinates),
        };
        let cells = |plane: &[u128]| Squares::from_bits(plane.get(place).copied().unwrap_or(0));
        let results = Results::new(cells(view(won)?), cells(view(lost)?), kept);
        Ok((!kept.is_empty()).then_some(results))
    }
}

/// Distances, in which a unit is a sheet. One with values that `C` cannot hold is
/// [`Stop::TooLong`].
pub struct GridSource<'a, C> {
    pub grid: Grid<'a>,
    pub cells: PhantomData<C>,
}

impl<C: Cell> Source for GridSource<'_, C> {
    type Record = Numbers<C>;
    type Run = ();
    const SPARSE: bool = true;

    #[inline(always)]
    fn blocks(&self) -> &Blocks<'_> {
        &self.grid.blocks
    }

    #[inline(always)]
    fn unit_rows(&self) -> usize {
        Grid::SHEET_ROWS
    }

    fn open(&self, desk: &mut dyn Desk, slot: usize, unit: usize) -> Result<(), Stop> {
        let sheets = self.grid.sheets();
        desk.open(slot, self.grid.shelf.part(unit / sheets, unit % sheets))
    }

    #[inline(always)]
    fn run(&self, _: &Coordinates) {}

    #[inline(always)]
    fn prefetch<V: Vector>([sheet, _]: Strings<'_>, place: usize) {
        for byte in [0, PADDED / 2, PADDED - 1] {
            sheet.get(place * Square::COUNT + byte).map(V::prefetch);
        }
    }

    #[inline(always)]
    fn record<V: Vector>(
        &self,
        [sheet, _]: Strings<'_>,
        rows: usize,
        place: usize,
        coordinates: &Coordinates,
        _run: Option<&()>,
    ) -> Result<Option<Numbers<C>>, Stop> {
        let Some((low, high)) = sheet.split_at_checked(rows * Square::COUNT) else {
            return if sheet.is_empty() { Ok(None) } else { Err(Stop::Memory) };
        };
        if size_of::<C>() == 1 && !high.is_empty() {
            return Err(Stop::TooLong);
        }
        let low = padded_row(low, place);
        let mut numbers = Numbers::<C>::zeroed();
        if size_of::<C>() == 1 {
            numbers = bytemuck::pod_read_unaligned(&low);
        } else {
            let high = padded_row(high, place);
            for (cell, (low, high)) in numbers.0.iter_mut().zip(low.into_iter().zip(high)) {
                *cell = C::new(u16::from_le_bytes([low, high])).unwrap_or_default();
            }
        }
        let filled = !numbers.having::<V>(C::default());
        if filled.is_empty() {
            return Ok(None);
        }
        let stored = stored(self.grid.blocks.layout(), coordinates);
        if stored != Squares::ALL {
            numbers.keep::<V>(stored);
        }
        Ok((!stored.is_empty()).then_some(numbers))
    }
}

/// A row of one half of a sheet, and then any bytes.
#[inline(always)]
fn padded_row(bytes: &[u8], place: usize) -> [u8; PADDED] {
    let rest = bytes.get(place * Square::COUNT..).unwrap_or_default();
    if let Some(row) = rest.first_chunk() {
        return *row;
    }
    let mut row = [0; PADDED];
    row[..rest.len()].copy_from_slice(rest);
    row
}
