//! From the solver's rows to files.

use std::path::Path;

use canju_core::tuned;
use canju_core::xiangqi::Squares;
use canju_core::xiangqi::index::{Guide, Layout};
use canju_core::xiangqi::table::{Content, Holds, Part, guides};
use rayon::prelude::*;

use super::cells::{BATCH, Cells, Source};
use super::sections::{Data, section, write_file};
use super::{Summary, cells, write_atomically};
use crate::{Color, Error, Metric};

/// The cells of a row that a look-up can land on.
#[inline(always)]
pub(super) fn meaningful(layout: &Layout, row: u64, turn: Color) -> Squares {
    let row = layout.row(row);
    let stored = row.stored();
    if stored.is_empty() { stored } else { stored & row.legal(turn) }
}

/// The source of a section of distances.
fn distance_rows<'a>(
    layout: &'a Layout,
    distances: &'a (impl Fn(u64, &mut [u16; 90]) + Sync),
) -> impl Fn(&[u64], &mut [Cells]) -> u32 + Sync + 'a {
    |rows, cells| {
        tuned!({
            for (&row, cells) in rows.iter().zip(&mut *cells) {
                distances(row, cells.squares());
            }
            let mut filled = 0;
            for (i, (&row, cells)) in rows.iter().zip(cells).enumerate() {
                let kept = if cells.is_zero() { Squares::EMPTY } else { layout.stored(row) };
                if !kept.is_empty() {
                    cells.keep(kept);
                    filled |= 1 << i;
                }
            }
            filled
        })
    }
}

/// One winner's share of a distance file. `losses` fills a row with the loser to move: 0 where it
/// is not lost, otherwise plies / 2 + 1. It is not asked if the summary counts nothing.
/// `guides` are sorted by slot.
pub fn encode_losses(
    layout: &Layout,
    loser: Color,
    losses: &(impl Fn(u64, &mut [u16; 90]) + Sync),
    mut guides: &[Guide],
    summary: &Summary,
) -> Vec<u8> {
    assert!(guides.is_sorted_by_key(|guide| guide.slot), "tie-breaks must be sorted by slot");
    let source: Source<'_> = &distance_rows(layout, losses);
    let source = (!summary.by_plies.is_empty()).then_some(source);
    let mut bytes = cells::encode(layout, Part { holds: Holds::Losses, turn: loser }, source);
    let mut data = Data::default();
    while let Some(first) = guides.first() {
        data.keys.push(first.slot.0);
        data.pages.push(guides::encode(&mut guides));
    }
    let part = |holds| Part { holds, turn: !loser };
    let mut rest = section(part(Holds::Guides), &[], &[], data);
    rest.extend(section(part(Holds::Summary), &[], &summary.to_bytes(), Data::default()));
    bytes.reserve_exact(rest.len());
    bytes.extend(rest);
    bytes
}

/// The optional section of one winner's wins. `wins` fills a row with the winner to move: 0 where
/// it is not won, otherwise (plies + 1) / 2.
pub fn encode_wins(
    layout: &Layout,
    winner: Color,
    wins: &(impl Fn(u64, &mut [u16; 90]) + Sync),
) -> Vec<u8> {
    cells::encode(
        layout,
        Part { holds: Holds::Wins, turn: winner },
        Some(&distance_rows(layout, wins)),
    )
}

fn write(dir: &Path, layout: &Layout, content: Content, runs: &[Vec<u8>]) -> Result<(), Error> {
    let path = super::path(dir, layout.material(), content);
    write_atomically(&path, |file| write_file(file, layout.material(), content, runs))
}

/// Writes a distance file from what [`encode_losses`] gave: for Red as the winner, and then for
/// Black unless the material is symmetric.
pub fn write_distances(
    dir: &Path,
    layout: &Layout,
    metric: Metric,
    by_winner: &[Vec<u8>],
) -> Result<(), Error> {
    write(dir, layout, Content::Distances(metric), by_winner)
}

/// Writes a file of results. `rows` gives a row's won and lost cells for a side to move.
pub fn write_results(
    dir: &Path,
    layout: &Layout,
    rows: &(impl Fn(u64, Color) -> [Squares; 2] + Sync),
) -> Result<(), Error> {
    let encode = |&turn: &Color| {
        let source = |numbers: &[u64], cells: &mut [Cells]| {
            tuned!({
                let (mut sets, mut filled) = ([[Squares::EMPTY; 2]; BATCH], 0);
                for (sets, &row) in sets.iter_mut().zip(numbers) {
                    *sets = rows(row, turn);
                }
                for (i, (&row, [won, lost])) in numbers.iter().zip(sets).enumerate() {
                    let kept = meaningful(layout, row, turn);
                    if !kept.is_empty() {
                        // A loss is 1, a draw 2 and a win 3.
                        cells[i].set_bits(kept & (won | lost), kept.without(lost));
                        filled |= 1 << i;
                    }
                }
                filled
            })
        };
        cells::encode(layout, Part { holds: Holds::Results, turn }, Some(&source))
    };
    let turns = &Color::ALL[usize::from(layout.material().is_symmetric())..];
    write(dir, layout, Content::Results, &turns.par_iter().map(encode).collect::<Vec<_>>())
}
