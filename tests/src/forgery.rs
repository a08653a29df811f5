//! Tables that are changed, or come from the oracle, and are written with valid checksums.

use std::path::Path;

use canju::store::{self, Summary};
use canju::{Color, Material, Metric, Outcome, Position, Square, Tablebase, Wdl};
use canju_core::xiangqi::Squares;
use canju_core::xiangqi::index::{Guide, Layout, Slot};

use crate::oracle::Solution;

/// The contents of a table's files.
pub struct Forgery {
    /// The table's index.
    pub layout: Layout,
    metric: Metric,
    /// The wins and the losses, for each side to move.
    pub results: [Vec<[Squares; 2]>; 2],
    /// The iteration of each loss, for each side to move.
    pub losses: [Vec<[u16; 90]>; 2],
    /// The tie-breaks of each winner.
    pub guides: [Vec<Guide>; 2],
    /// The summary of each winner.
    pub summaries: [Summary; 2],
}

impl Forgery {
    /// A table of draws.
    fn new(material: Material, metric: Metric) -> Self {
        let layout = Layout::new(material).unwrap();
        let rows = layout.rows() as usize;
        Self {
            layout,
            metric,
            results: Color::ALL.map(|_| vec![Default::default(); rows]),
            losses: Color::ALL.map(|_| vec![[0; 90]; rows]),
            guides: Default::default(),
            summaries: Default::default(),
        }
    }

    fn winners(&self) -> &'static [Color] {
        &Color::ALL[..if self.layout.material().is_symmetric() { 1 } else { 2 }]
    }

    /// A table as a folder has it. The material is in the stored colour order.
    pub fn read(dir: &Path, material: &str, metric: Metric) -> Self {
        let (tables, material) = (Tablebase::open(dir).unwrap(), material.parse().unwrap());
        let (results, distances) =
            (tables.results(material).unwrap(), tables.distances(material, metric).unwrap());
        let mut table = Self::new(material, metric);
        for &winner in table.winners() {
            table.results[!winner as usize] = results.unpack(!winner).unwrap();
            table.losses[!winner as usize] = distances.unpack_losses(!winner).unwrap();
            table.guides[winner as usize] = distances.guides(winner).unwrap();
            table.summaries[winner as usize] = distances.summary(winner).unwrap();
        }
        table
    }

    /// A table as the oracle solved it, with no tie-breaks.
    pub fn solved(material: Material, metric: Metric, solution: &Solution) -> Self {
        let mut table = Self::new(material, metric);
        let mut longest = [None; 2];
        for (position, outcome) in solution.iter() {
            table.set(&position, outcome);
            let Some(plies) = outcome.plies() else { continue };
            let won = outcome.wdl() == Wdl::Win;
            let winner = if won { position.turn() } else { !position.turn() } as usize;
            let counts = &mut table.summaries[winner].by_plies;
            counts.resize(counts.len().max(plies as usize + 1), 0);
            counts[plies as usize] += 1;
            if won {
                let key = (!plies, table.layout.locate(&position, false).slot());
                longest[winner] = Some(longest[winner].unwrap_or(key).min(key));
            }
        }
        for (summary, longest) in table.summaries.iter_mut().zip(longest) {
            summary.longest = longest.map(|(_, slot)| slot);
        }
        table
    }

    /// Changes the value of a position and its mirror image. A win's distance is not stored.
    pub fn set(&mut self, position: &Position, outcome: Outcome) {
        let home = self.layout.locate(position, false).slot();
        let mut slots = vec![home];
        // Where the palaces are symmetric, the index can hold a position a second time.
        let row = self.layout.row(home.row());
        if row.is_symmetric() {
            slots.extend(self.copies(&row.position(home.square(), position.turn()), home));
        }
        for slot in slots {
            let (turn, row, cell) = (position.turn() as usize, slot.row() as usize, slot.square());
            for (cells, wdl) in self.results[turn][row].iter_mut().zip([Wdl::Win, Wdl::Loss]) {
                *cells = cells.without(Squares::of(cell));
                if outcome.wdl() == wdl {
                    *cells |= Squares::of(cell);
                }
            }
            self.losses[turn][row][cell.index()] = match outcome {
                Outcome::Loss(plies) => (plies / 2 + 1).try_into().unwrap(),
                _ => 0,
            };
        }
    }

    /// The other slot of a position whose outer pieces are their own mirror image.
    fn copies(&self, stored: &Position, home: Slot) -> Option<Slot> {
        assert_eq!(self.layout.material().count(self.layout.inner()), 1, "twins are not forged");
        let image = Slot::new(home.row(), Square::mirrored(home.square()));
        (self.layout.position(image, stored.turn()) == Some(stored.mirrored())).then_some(image)
    }

    /// Writes the results and the distances, over whatever is there.
    pub fn write(&self, dir: &Path) {
        let results = |row: u64, turn: Color| self.results[turn as usize][row as usize];
        store::write_results(dir, &self.layout, &results).unwrap();
        let encode = |&winner: &Color| {
            let losses = |row: u64, cells: &mut [u16; 90]| {
                *cells = self.losses[!winner as usize][row as usize];
            };
            let (guides, summary) =
                (&self.guides[winner as usize], &self.summaries[winner as usize]);
            store::encode_losses(&self.layout, !winner, &losses, guides, summary)
        };
        let by_winner: Vec<_> = self.winners().iter().map(encode).collect();
        store::write_distances(dir, &self.layout, self.metric, &by_winner).unwrap();
    }
}
