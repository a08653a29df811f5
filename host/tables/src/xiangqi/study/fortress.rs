//! Searching a table for fortresses.

use std::fmt;
use std::ops::ControlFlow;

use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::study::fortress::{SetUp, Siege};
use rayon::prelude::*;

use super::sample::Sample;
use super::search::Search;
use crate::{Color, Error, Piece, Square, Tablebase};

/// The set-ups that are tried at a time.
const BATCH: usize = 1024;

/// A set-up of the weaker side that the stronger, to move, beats from no quiet placement of its own
/// pieces. It prints as a FEN of the weaker side's pieces alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fortress {
    set_up: SetUp,
    placements: u64,
}

impl Fortress {
    /// The weaker side's pieces.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        self.set_up.pieces()
    }

    /// The stronger side.
    pub fn attacker(&self) -> Color {
        self.set_up.attacker()
    }

    /// How many quiet placements it holds against.
    pub fn placements(&self) -> u64 {
        self.placements
    }
}

impl fmt::Display for Fortress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.set_up.fmt(f)
    }
}

impl Tablebase {
    /// Hands the fortresses of a material to `sink`, some at a time. Of the search it takes only
    /// the material, the places, the count and the seed.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// # canju::Generator::new(&dir).run(&["KNKB".parse()?])?;
    /// # let tables = canju::Tablebase::open(&dir)?;
    /// let mut count = 0;
    /// let search = canju::study::Search::new("KNK".parse()?);
    /// tables.fortresses(&search, |found| Ok::<_, canju::Error>(count += found.len()))?;
    /// // A horse always beats a bare king.
    /// assert_eq!(count, 0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn fortresses<E: From<Error>>(
        &self,
        search: &Search,
        mut sink: impl FnMut(&[Fortress]) -> Result<(), E>,
    ) -> Result<(), E> {
        search.check()?;
        self.results(Layout::new(search.material.canonical()).map_err(Error::from)?.material())?;
        let siege = Siege { material: search.material, places: &search.places };
        let mut sample = search.count.map(|count| Sample::new(count, search.seed));
        let mut try_batch = |batch: Vec<SetUp>| -> Result<(), E> {
            let besiege = |set_up: SetUp| {
                let lot = sample.as_ref().map_or(Some(0), |sample| sample.lot(number(&set_up)))?;
                let placements = siege.withstood(&mut self.tables(), &set_up).transpose()?;
                Some(placements.map(|placements| (lot, Fortress { set_up, placements })))
            };
            let held: Vec<_> =
                batch.into_par_iter().filter_map(besiege).collect::<Result<_, _>>()?;
            match &mut sample {
                Some(sample) => {
                    held.into_iter().for_each(|(lot, fortress)| sample.offer(lot, fortress))
                }
                None => sink(&Vec::from_iter(held.into_iter().map(|(_, fortress)| fortress)))?,
            }
            Ok(())
        };
        let mut batch = Vec::new();
        let stopped = siege.for_each_set_up(|set_up| {
            batch.push(set_up);
            let failure =
                (batch.len() == BATCH).then(|| try_batch(std::mem::take(&mut batch)).err());
            failure.flatten().map_or(ControlFlow::Continue(()), ControlFlow::Break)
        });
        stopped.break_value().map_or_else(|| try_batch(batch), Err)?;
        sample.map_or(Ok(()), |sample| sink(&sample.into_items()))
    }
}

/// A number that a set-up shares with its mirror image, so that a sample has only one of them.
fn number(set_up: &SetUp) -> u64 {
    let own = |set_up: &SetUp| {
        let codes = set_up
            .pieces()
            .map(|(square, piece)| (square.index() * 7 + piece.kind as usize) as u64);
        codes.fold(0_u64, |number, code| number.wrapping_mul(631).wrapping_add(code))
    };
    own(set_up).min(own(&set_up.mirrored()))
}
