//! Sweeping one half of a hypergammon table until it stands still: the memory and the threads.

use std::io;

use bytemuck::{Pod, Zeroable};
use canju_core::bearoff::hyper::pass::{
    Block, Half, LANES, Overlap, Row, Steps, overlaps, steps_of,
};
use canju_core::bearoff::hyper::{Record, Variant};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::super::Side;

/// The sweeps end once no value moves by more than this.
const STILL: f32 = 1e-5;
/// A step takes up to six pips, so the rows of so many numbers of pips are in use at once.
const WINDOW: usize = 7;

/// Zeroed memory that starts on a page, as the vectors like it.
pub(super) struct Aligned<T>(MmapMut, usize, std::marker::PhantomData<T>);

impl<T: Pod + Zeroable> Aligned<T> {
    fn new(length: usize) -> io::Result<Self> {
        let memory = MmapMut::map_anon((length * size_of::<T>()).max(1))?;
        // The advice may be ignored, and then there are only more page faults.
        #[cfg(target_os = "linux")]
        let _ = memory.advise(memmap2::Advice::HugePage);
        Ok(Self(memory, length * size_of::<T>(), std::marker::PhantomData))
    }

    pub(super) fn get(&self) -> &[T] {
        bytemuck::cast_slice(&self.0[..self.1])
    }

    fn get_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0[..self.1])
    }
}

/// What every sweep of a variant goes by.
pub(super) struct Plan {
    variant: Variant,
    pub(super) sides: Vec<Side>,
    /// The numbers of the sides with each number of pips. None of them can move to another.
    levels: Vec<Vec<usize>>,
    /// For each side and die, the pips and the place in its level of each side that a step leads to.
    steps: Vec<[Vec<(usize, usize)>; 6]>,
    overlaps: Vec<Vec<Overlap>>,
}

impl Plan {
    pub(super) fn new(variant: Variant) -> Self {
        let sides: Vec<_> = variant.all_sides().collect();
        let mut levels = vec![Vec::new(); 25 * usize::from(variant.chequers()) + 1];
        let mut places = Vec::new();
        for (number, side) in sides.iter().enumerate() {
            let pips = usize::from(side.pips());
            places.push((pips, levels[pips].len()));
            levels[pips].push(number);
        }
        let place = |side: &Side| Some(places[variant.number(side)?]);
        let steps = sides
            .iter()
            .map(|side| steps_of(side).map(|next| next.iter().filter_map(place).collect()));
        let overlaps = (1..=24).map(|point| overlaps(variant, point).collect()).collect();
        Self { variant, steps: steps.collect(), sides, levels, overlaps }
    }

    fn blocks(&self) -> usize {
        self.sides.len().div_ceil(LANES)
    }

    fn widest(&self) -> usize {
        self.levels.iter().map(Vec::len).max().unwrap_or_default()
    }

    /// The bytes that solving both halves takes.
    pub(super) fn memory(&self) -> u64 {
        let window = WINDOW * self.widest() * self.blocks() * size_of::<Steps<5>>();
        window as u64 + self.sides.len().pow(2) as u64 * size_of::<Record>() as u64
    }

    /// The values of one half, for each roller in turn and each opponent. `report` is told how far they
    /// have come, from 0 to 1.
    pub(super) fn solve<const N: usize, H: Half<N>>(
        &self,
        report: &dyn Fn(f32),
    ) -> io::Result<Aligned<[f32; N]>> {
        let count = self.sides.len();
        let mut table = Aligned::new(count * count)?;
        for (number, side) in self.sides.iter().enumerate() {
            table.get_mut()[number] = H::of(&Record::finished(self.variant, &self.sides[0], side));
            table.get_mut()[number * count] =
                H::of(&Record::finished(self.variant, side, &self.sides[0]));
        }
        let level = self.widest() * self.blocks();
        let (mut window, mut values) = (Aligned::new(WINDOW * level)?, Aligned::new(level)?);
        loop {
            let mut change = 0.0_f32;
            for pips in 0..self.levels.len() {
                self.solve_level::<N, H>(pips, table.get(), window.get_mut(), values.get_mut());
                change = change.max(self.store(pips, values.get(), table.get_mut()));
            }
            // Each sweep takes about the same share off the change.
            report((change.log10() / STILL.log10()).clamp(0.0, 1.0));
            if change <= STILL {
                return Ok(table);
            }
        }
    }

    fn solve_level<const N: usize, H: Half<N>>(
        &self,
        pips: usize,
        table: &[[f32; N]],
        window: &mut [Steps<N>],
        values: &mut [Block<N>],
    ) {
        let blocks = self.blocks();
        let mut levels: Vec<_> = window.chunks_mut(window.len() / WINDOW).collect();
        let own = std::mem::take(&mut levels[pips % WINDOW]);
        let row_at =
            |&(pips, place): &(usize, usize)| &levels[pips % WINDOW][place * blocks..][..blocks];
        let rows =
            own.par_chunks_mut(blocks).zip(values.par_chunks_mut(blocks)).zip(&self.levels[pips]);
        // A small table's level is done before another thread would wake.
        rows.with_min_len(400_usize.div_ceil(blocks)).for_each(|((steps, values), &roller)| {
            let points = self.sides[roller].counts().iter().zip(&self.overlaps);
            H::solve(Row {
                roller,
                table,
                sides: self.sides.len(),
                next: self.steps[roller].each_ref().map(|next| next.iter().map(row_at).collect()),
                overlaps: points
                    .filter(|(count, _)| **count > 0)
                    .map(|(_, overlaps)| &overlaps[..])
                    .collect(),
                steps,
                values,
            });
        });
    }

    /// Puts a level's new values into the table, and gives the most that any has moved.
    fn store<const N: usize>(
        &self,
        pips: usize,
        values: &[Block<N>],
        table: &mut [[f32; N]],
    ) -> f32 {
        let count = self.sides.len();
        let mut changes = [0.0_f32; N];
        let mut is_position = vec![true; count];
        for (&roller, values) in
            self.levels[pips].iter().zip(values.chunks(self.blocks())).filter(|_| pips > 0)
        {
            is_position.fill(true);
            let points = self.sides[roller]
                .counts()
                .iter()
                .zip(&self.overlaps)
                .filter(|(count, _)| **count > 0);
            points
                .flat_map(|(_, overlaps)| overlaps)
                .for_each(|it| is_position[usize::from(it.opponent)] = false);
            // The first opponent has won already.
            for opponent in (1..count).filter(|&opponent| is_position[opponent]) {
                let new =
                    std::array::from_fn(|field| values[opponent / LANES][field][opponent % LANES]);
                let old = std::mem::replace(&mut table[roller * count + opponent], new);
                for field in 0..N {
                    let change = (new[field] - old[field]).abs();
                    changes[field] = if change > changes[field] { change } else { changes[field] };
                }
            }
        }
        changes.into_iter().fold(0.0, f32::max)
    }
}
