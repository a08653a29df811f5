//! Counting a table from its results alone.

use std::sync::{Mutex, PoisonError};

use canju_core::xiangqi::Squares;
use canju_core::xiangqi::census::{Pivot, Sums};
use canju_core::xiangqi::codec::{self, Copies};
use canju_core::xiangqi::index::{Layout, Orientation};
use canju_core::xiangqi::work::{Blocks, Host, Needs, Stop, Tally, view};

use super::rows::PLANES;
use crate::{Color, Counts, Error, Material, Tablebase};

/// How many positions of a material have each result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The legal positions with Red to move. Mirror images are counted apart.
    pub red: Counts,
    /// The same with Black to move.
    pub black: Counts,
    /// The counts as the statistics of chessdb.cn have them: both sides to move together, from
    /// Red's view, and with the mirror folded on one group of pieces.
    pub chessdb: Counts,
}

fn needs(blocks: Blocks<'_>) -> Needs {
    let mut needs = codec::needs(blocks);
    // Two planes, and as much again on its way there.
    needs.shelved = blocks.layout().rows().saturating_mul(4 * size_of::<u128>() as u64);
    needs.keys += 2 * blocks.count() as u64;
    needs
}

/// Counts the stored results with one side to move.
fn count(host: &mut dyn Host, blocks: Blocks<'_>, turn: Color, pivot: Pivot) -> Result<Sums, Stop> {
    codec::decode_results(host, blocks, turn, Copies::All, PLANES)?;
    let total = Mutex::new(Sums::default());
    host.pass("count results", blocks.count(), 0, &|block, desk, _| {
        desk.open(0, PLANES.won.key(block))?;
        desk.open(1, PLANES.lost.key(block))?;
        let planes = [view::<u128>(desk.bytes(0))?, view::<u128>(desk.bytes(1))?];
        let mut sums = Sums::default();
        for (place, row) in blocks.rows_of(block).enumerate() {
            let results = planes.map(|it| Squares::from_bits(it.get(place).copied().unwrap_or(0)));
            sums += Sums::of_row(blocks.layout(), row, turn, results, pivot);
        }
        *total.lock().unwrap_or_else(PoisonError::into_inner) += sums;
        Ok(Tally::NONE)
    })?;
    Ok(total.into_inner().unwrap_or_else(PoisonError::into_inner))
}

impl Tablebase {
    /// The counts of a material, with its colours as given. It needs no distances, and is far
    /// quicker than a [`fingerprint`](Self::fingerprint). It reads the whole table on the current
    /// rayon pool, and keeps within the [`memory`](Self::memory) that was set.
    ///
    /// ```
    /// # let dir = tempfile::tempdir()?;
    /// canju::Generator::new(&dir).results_only().run(&["KNK".parse()?])?;
    /// assert_eq!(canju::Tablebase::open(&dir)?.census("KNK".parse()?)?.red.win, 4590);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn census(&self, material: Material) -> Result<Census, Error> {
        let layout = Layout::new(material.canonical())?;
        self.results(layout.material())?;
        let blocks = Blocks::new(&layout);
        let mut host = self.host(layout.material(), needs(blocks), 0)?;
        let pivot = Pivot::of(material);
        let mut sums = |turn| {
            let orientation = Orientation::of_results(material, turn);
            let pivot = Pivot { color: orientation.color(pivot.color), ..pivot };
            count(&mut *host, blocks, orientation.color(turn), pivot)
                .map_err(|stop| host.error(stop))
        };
        let [red, black] = [sums(Color::Red)?, sums(Color::Black)?];
        let Counts { win, draw, loss } = black.folded();
        let mut chessdb = red.folded();
        chessdb += Counts { win: loss, draw, loss: win };
        Ok(Census { red: red.all, black: black.all, chessdb })
    }
}
