//! Searching a table for positions.

use canju_core::xiangqi::index::{Layout, Slot};
use canju_core::xiangqi::solve::Solver;
use canju_core::xiangqi::work::{Blocks, Stop};
use rayon::prelude::*;

use super::sample::Sample;
use super::search::Search;
use super::sweep::{BATCH, Cells, Sweep};
use crate::xiangqi::analysis::rows;
use crate::{Color, Error, Position, Square, Tablebase, Wdl};

/// The matches of some rows, in order, and with a sample their lots.
type Matches = Vec<(u64, Position)>;

struct Finder<'a> {
    tables: &'a Tablebase,
    layout: &'a Layout,
    sweep: Sweep<'a>,
    sample: Option<&'a Sample<Position>>,
}

impl Finder<'_> {
    fn in_row(&self, &(number, cells): &Cells) -> Result<Matches, Error> {
        let Sweep { search, turn, result } = self.sweep;
        let orientation = self.sweep.orientation();
        let stored_turn = orientation.color(turn);
        let row = self.layout.row(number);
        let mut matches = Vec::new();
        for cell in cells & row.stored() & row.legal(stored_turn) {
            let slot = Slot::new(number, cell);
            let lot = self.sample.map_or(Some(0), |sample| sample.lot(2 * slot.0 + turn as u64));
            // The index can hold a position twice, and only one of the slots is its own.
            let Some(lot) = lot.filter(|_| row.slot(cell) == slot) else { continue };
            let position = orientation.position(row.position(cell, stored_turn));
            let mut images = [position, position.mirrored()];
            images.rotate_left(lot as usize % 2);
            let distinct = if images[0] == images[1] { 1 } else { 2 };
            let wanted = if self.sample.is_some() { 1 } else { 2 };
            let mut placed =
                images[..distinct].iter().filter(|image| search.is_placed(image)).peekable();
            if placed.peek().is_some() && search.has_traits(self.tables, &position, result)? {
                matches.extend(placed.take(wanted).map(|&image| (lot, image)));
            }
        }
        Ok(matches)
    }
}

/// The most bytes that the matches take: those of one batch, with mirror images and in the lists
/// that they pass through, and a sample.
fn bytes_of_matches(search: &Search, layout: &Layout) -> u64 {
    let batch = 4 * BATCH * 2 * Square::COUNT * size_of::<(u64, Position)>();
    let kept = (search.count.unwrap_or(0) as u64).min(2 * layout.slots());
    batch as u64 + Sample::<Position>::bytes(kept).min(1 << 56)
}

impl Tablebase {
    /// Hands the positions that match a search to `sink`, some at a time. It reads the whole table
    /// on the current rayon pool, and keeps within the [`memory`](Self::memory) that was set.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// let mut search = canju::study::Search::new("KNKB".parse()?);
    /// search.plies = Some(9..=9);
    /// search.unique = true;
    /// search.count = Some(3);
    ///
    /// let mut exercises = Vec::new();
    /// tables.find(&search, |found| Ok::<_, canju::Error>(exercises.extend_from_slice(found)))?;
    /// assert_eq!(exercises.len(), 3);
    /// assert_eq!(tables.outcome(&exercises[0], search.metric)?, canju::Outcome::Win(9));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find<E: From<Error>>(
        &self,
        search: &Search,
        mut sink: impl FnMut(&[Position]) -> Result<(), E>,
    ) -> Result<(), E> {
        search.check()?;
        let metric = search.plies.as_ref().map(|_| search.metric);
        let needed = |error: Error| E::from(error.wanted_for(search.material, metric));
        let layout = &Layout::new(search.material.canonical()).map_err(Error::from)?;
        self.results(layout.material()).map_err(needed)?;
        let blocks = Blocks::new(layout);
        let mut needs = rows::needs(blocks);
        if search.plies.is_some() {
            needs = needs.max(Solver::new(layout, search.metric).needs());
        }
        let mut host = self.host(layout.material(), needs, bytes_of_matches(search, layout))?;
        let mut sample = search.count.map(|count| Sample::new(count, search.seed));

        let turns = Color::ALL.into_iter().filter(|&turn| search.turn.is_none_or(|it| it == turn));
        let sweeps = turns.flat_map(|turn| {
            [Wdl::Win, Wdl::Draw, Wdl::Loss].map(|result| Sweep { search, turn, result })
        });
        for sweep in sweeps.filter(|sweep| search.allows(sweep.result)) {
            let mut step = |rows: &[Cells]| -> Result<(), E> {
                let finder = Finder { tables: self, layout, sweep, sample: sample.as_ref() };
                let matches: Result<Vec<_>, _> =
                    rows.par_iter().map(|row| finder.in_row(row)).collect();
                let matches = matches.map_err(needed)?.into_iter().flatten();
                match &mut sample {
                    Some(sample) => matches.for_each(|(lot, position)| sample.offer(lot, position)),
                    None => sink(&Vec::from_iter(matches.map(|(_, position)| position)))?,
                }
                Ok(())
            };
            let mut failure = None;
            let swept = sweep.run(&mut *host, blocks, &mut |rows| {
                failure = step(rows).err();
                if failure.is_some() { Err(Stop::Host) } else { Ok(()) }
            });
            swept.map_err(|stop| failure.unwrap_or_else(|| needed(host.error(stop))))?;
        }
        sample.map_or(Ok(()), |sample| sink(&sample.into_items()))
    }
}
