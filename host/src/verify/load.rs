//! Unpacking a table, and those that its captures lead to, for the verifier.

use std::sync::Mutex;

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::verify::{Captures, Finding, Levels, Smaller, Stored, wins_of};
use rayon::prelude::*;

use crate::store::DistanceTable;
use crate::{Color, Error, Kind, Material, Metric, Piece, Tablebase};

/// A table's row numbers, shared among the threads.
pub fn rows(layout: &Layout) -> impl IndexedParallelIterator<Item = u64> {
    (0..layout.rows() as usize).into_par_iter().with_min_len(256).map(|row| row as u64)
}

/// Something for each row, and the least of the flaws that were met on the way.
pub fn collect<T: Send>(
    layout: &Layout,
    work: impl Fn(u64) -> (T, Option<Finding>) + Sync,
) -> (Vec<T>, Option<Finding>) {
    let found = Mutex::new(None);
    let values = rows(layout).map(|row| {
        let (value, finding) = work(row);
        if finding.is_some() {
            let mut found = found.lock().unwrap();
            *found = super::least(*found, finding);
        }
        value
    });
    (values.collect(), found.into_inner().unwrap())
}

/// Where the tables come from, and which of their distances.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub tables: &'a Tablebase,
    pub metric: Option<Metric>,
}

/// One colour's losses as they are stored, and the other's wins as they follow from them.
pub struct Winner {
    pub losses: Vec<Levels>,
    pub wins: Vec<Levels>,
    pub gains: SmallerTables,
    /// Where the files disagree with themselves.
    pub finding: Option<Finding>,
}

impl Winner {
    pub fn load(loader: Loader, layout: &Layout, winner: Color) -> Result<Self, Error> {
        let (losses, finding) = loader.losses(layout, !winner)?;
        let gains = loader.gains(layout.material(), winner)?;
        let captures = gains.captures();
        let wins = rows(layout).map(|row| wins_of(layout, row, &losses, &captures)).collect();
        Ok(Self { losses, wins, gains, finding })
    }
}

/// The tables that one side's captures lead to, by kind of victim.
pub struct SmallerTables {
    by: Color,
    by_winner: bool,
    tables: [Option<(Layout, bool, Vec<Levels>)>; 7],
}

impl SmallerTables {
    /// Loads each table through `levels`, which is told the side to move in its own colours. A
    /// symmetric material is turned so that this is `stored_turn`.
    fn load(
        material: Material,
        (by, by_winner): (Color, bool),
        stored_turn: Color,
        levels: impl Fn(&Layout, Color) -> Result<Vec<Levels>, Error>,
    ) -> Result<Self, Error> {
        let mut tables = [const { None }; 7];
        for kind in Kind::ALL {
            let left = material.without(Piece::new(!by, kind));
            let Some(left) = left.filter(|left| !left.is_dead_draw()) else { continue };
            let swap =
                if left.is_symmetric() { by == stored_turn } else { left != left.canonical() };
            let layout = Layout::new(left.canonical())?;
            let levels = levels(&layout, if swap { by } else { !by })?;
            tables[kind as usize] = Some((layout, swap, levels));
        }
        Ok(Self { by, by_winner, tables })
    }

    pub fn captures(&self) -> Captures<'_> {
        let smaller = self.tables.each_ref().map(|table| {
            table.as_ref().map(|(layout, swap, levels)| Smaller { layout, swap: *swap, levels })
        });
        Captures { by: self.by, by_winner: self.by_winner, smaller }
    }
}

impl Loader<'_> {
    pub fn distances(self, material: Material) -> Result<Option<DistanceTable>, Error> {
        self.metric.map(|metric| self.tables.distances(material, metric)).transpose()
    }

    /// What is read after a capture: only DTM counts on from there.
    fn smaller(self) -> Self {
        Self { metric: self.metric.filter(|&metric| metric == Metric::Dtm), ..self }
    }

    fn losses(self, layout: &Layout, turn: Color) -> Result<(Vec<Levels>, Option<Finding>), Error> {
        let results = self.tables.results(layout.material())?.unpack(turn)?;
        let distances = self.distances(layout.material())?;
        let distances = distances.map(|table| table.unpack_losses(turn)).transpose()?;
        let stored = Stored { layout, turn, results: &results, distances: distances.as_deref() };
        Ok(collect(layout, |row| stored.losses(row)))
    }

    fn gains(self, material: Material, winner: Color) -> Result<SmallerTables, Error> {
        SmallerTables::load(material, (winner, true), Color::Black, |layout, turn| {
            Ok(self.smaller().losses(layout, turn)?.0)
        })
    }

    /// The tables that the loser's captures lead to.
    pub fn escapes(self, material: Material, winner: Color) -> Result<SmallerTables, Error> {
        if self.smaller().metric.is_some() {
            return SmallerTables::load(material, (!winner, false), Color::Red, |layout, turn| {
                Ok(Winner::load(self, layout, turn)?.wins)
            });
        }
        SmallerTables::load(material, (!winner, false), Color::Black, |layout, turn| {
            let results = self.tables.results(layout.material())?.unpack(turn)?;
            let stored = Stored { layout, turn, results: &results, distances: None };
            Ok(rows(layout).map(|row| stored.escapes(row)).collect())
        })
    }
}
