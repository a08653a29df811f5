//! Sweeping one half of a hypergammon table until it stands still: the memory and the threads.

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use canju_core::bearoff::hyper::halves::Half;
use canju_core::bearoff::hyper::pass::{Block, LANES, LaneSteps, Steps, Strip};
use canju_core::bearoff::hyper::sides::{Opponent, Roller};
use canju_core::bearoff::hyper::{NoMove, Record, Variant};
use memmap2::MmapMut;
use rayon::prelude::*;

use super::super::Side;

/// The sweeps end once no value moves by more than this. They take under a hundred; the limit is in case
/// rounding should keep two equal plays taking turns.
const STILL: f32 = 1e-5;
const MOST_SWEEPS: usize = 500;
/// A step takes up to six pips, so the rollers of so many numbers of pips are in use at once.
const WINDOW: usize = 7;
/// The strips of a sweep go in about so many waves. Those of one wave are solved at once, and see
/// only the values of the earlier waves, so the result does not depend on the threads.
const WAVES: usize = 24;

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
    /// By their numbers, which are their rows of the table.
    pub(super) sides: Vec<Side>,
    rollers: Vec<Roller>,
    /// The numbers of the same.
    roller_rows: Vec<usize>,
    /// The places in a window.
    places: usize,
    /// The numbers of each strip's opponents, and the opponents.
    strips: Vec<(Vec<usize>, Vec<Opponent>)>,
    /// The first so many strips have chequers on the bar.
    barred: usize,
    waves: Vec<Range<usize>>,
}

impl Plan {
    pub(super) fn new(variant: Variant) -> Self {
        let sides: Vec<_> = variant.all_sides().collect();
        let mut rows: Vec<_> = (0..sides.len()).collect();
        rows.sort_by_key(|&row| sides[row].pips());
        let levels = || rows.chunk_by(|&a, &b| sides[a].pips() == sides[b].pips());
        let widest = levels().map(<[usize]>::len).max().unwrap_or_default();
        let place = |(place, &row): (usize, &usize)| {
            (sides[row], (usize::from(sides[row].pips()) % WINDOW * widest + place) as u16)
        };
        let places: HashMap<_, _> =
            levels().flat_map(|level| level.iter().enumerate().map(place)).collect();
        let rollers =
            rows.iter().map(|&row| Roller::new(&sides[row], row, |side| places[side])).collect();

        // A hit leads to a side with more on the bar, which must be in an earlier wave.
        let mut columns = rows.clone();
        columns.sort_by_key(|&row| Opponent::order(&sides[row]));
        let (mut strips, mut waves, mut barred) = (Vec::<&[usize]>::new(), Vec::new(), 0);
        let in_wave = (sides.len() / LANES / WAVES).max(1);
        for group in
            columns.chunk_by(|&a, &b| Opponent::order(&sides[a]).0 == Opponent::order(&sides[b]).0)
        {
            barred = strips.len();
            strips.extend(group.chunks(LANES));
            waves.extend(
                (barred..strips.len())
                    .step_by(in_wave)
                    .map(|first| first..strips.len().min(first + in_wave)),
            );
        }
        let lanes = (0..)
            .step_by(LANES)
            .zip(&strips)
            .flat_map(|(first, strip)| strip.iter().map(|&row| sides[row]).zip(first..));
        let lanes: HashMap<Side, u16> = lanes.collect();
        let opponent = |&row: &usize| Opponent::new(&sides[row], row, |side| lanes[side]);
        let strips = strips
            .iter()
            .map(|strip| (strip.to_vec(), strip.iter().map(opponent).collect()))
            .collect();
        Self {
            variant,
            rollers,
            roller_rows: rows,
            places: WINDOW * widest,
            strips,
            barred,
            waves,
            sides,
        }
    }

    /// The strips of the widest wave, which is the most threads that can be used.
    pub(super) fn strips_at_once(&self) -> usize {
        self.waves.iter().map(Range::len).max().unwrap_or(1)
    }

    /// The bytes that solving both halves takes.
    pub(super) fn memory(&self) -> u64 {
        let count = self.sides.len() as u64;
        count * (self.barred * size_of::<Steps<6>>()) as u64
            + count * count * size_of::<Record>() as u64
    }

    /// The values of one half, for each roller in turn and each opponent. `report` is told how far they
    /// have come, from 0 to 1.
    pub(super) fn solve<const N: usize, H: Half<N>>(
        &self,
        pass: fn(Strip<'_, N>),
        no_move: NoMove,
        report: &dyn Fn(f32),
    ) -> io::Result<Aligned<[f32; N]>> {
        let count = self.sides.len();
        let mut table = Aligned::new(count * count)?;
        for (number, side) in self.sides.iter().enumerate() {
            table.get_mut()[number] = H::of(&Record::finished(self.variant, &self.sides[0], side));
            table.get_mut()[number * count] =
                H::of(&Record::finished(self.variant, side, &self.sides[0]));
        }
        let widest = self.strips_at_once();
        let (mut windows, mut values) =
            (Aligned::new(widest * self.places)?, Aligned::new(widest * count)?);
        let mut kept = Aligned::<LaneSteps<N>>::new(self.barred * count * LANES)?;
        for _ in 0..MOST_SWEEPS {
            let mut change = 0.0_f32;
            for wave in &self.waves {
                let (earlier, kept) =
                    kept.get_mut().split_at_mut(wave.start.min(self.barred) * count * LANES);
                let mut kept = kept.chunks_mut(count * LANES);
                let rooms = windows
                    .get_mut()
                    .chunks_mut(self.places)
                    .zip(values.get_mut().chunks_mut(count));
                let strips = self.strips[wave.clone()].iter().zip(rooms).map(
                    |((_, opponents), (window, values))| Strip {
                        opponents,
                        rollers: &self.rollers,
                        table: table.get(),
                        no_move,
                        earlier,
                        kept: kept.next().unwrap_or_default(),
                        window,
                        values,
                    },
                );
                strips.collect::<Vec<_>>().into_par_iter().for_each(pass);
                change =
                    change.max(self.store::<N, H>(wave.clone(), values.get(), table.get_mut()));
            }
            // Each sweep takes about the same share off the change.
            report((change.log10() / STILL.log10()).clamp(0.0, 1.0));
            if change <= STILL {
                break;
            }
        }
        Ok(table)
    }

    /// Puts a wave's new values into the table, and gives the most that any has moved.
    fn store<const N: usize, H: Half<N>>(
        &self,
        wave: Range<usize>,
        values: &[Block<N>],
        table: &mut [[f32; N]],
    ) -> f32 {
        let count = self.sides.len();
        let mut rows: Vec<_> = table.chunks_mut(count).map(Some).collect();
        let rows: Vec<_> = self.roller_rows.iter().filter_map(|&row| rows[row].take()).collect();
        let store_row = |(number, row): (usize, &mut [[f32; N]])| {
            let mut changes = [0.0_f32; N];
            for ((columns, opponents), values) in
                self.strips[wave.clone()].iter().zip(values.chunks(count))
            {
                for (lane, (&column, opponent)) in
                    columns.iter().zip(opponents).enumerate().take(LANES)
                {
                    // The first opponent has won already.
                    if column == 0 || opponent.overlaps(&self.rollers[number]) {
                        continue;
                    }
                    for field in 0..H::TABLED {
                        let (old, new) = (row[column][field], values[number][field][lane]);
                        row[column][field] = new + H::OVERSHOOT[field] * (new - old);
                        let change = (new - old).abs();
                        changes[field] =
                            if change > changes[field] { change } else { changes[field] };
                    }
                }
            }
            changes.into_iter().fold(0.0, f32::max)
        };
        // So has the first roller. A small table's rows are done before another thread would wake.
        rows.into_par_iter()
            .enumerate()
            .skip(1)
            .with_min_len(400)
            .map(store_row)
            .reduce(|| 0.0, f32::max)
    }
}
