//! Putting the smaller tables on shelves.

use super::lookup;
use super::smaller::{Captures, Smaller, Worth};
use crate::xiangqi::codec::{self, Copies};
use crate::xiangqi::index::{Layout, Orientation};
use crate::xiangqi::solve::memory::{self, SMALLER_RESULTS, SMALLER_SUMMARY};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::values::Values;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Blocks, Cells, Grid, Host, Shelf, Stop, Tally, tuned, view};
use crate::xiangqi::{Color, Material, Metric, Piece, Squares};

/// The pass that finds a finished table's wins. It loads that table's captures in its turn, so it
/// is handed in.
pub type DeriveWins = fn(&mut dyn Host, Blocks<'_>, Metric, Color, Shelf) -> Result<(), Stop>;

impl Captures {
    /// Reads the smaller tables. The winner's captures must be [forgotten](Self::forget) before the
    /// loser's are loaded, as that takes their shelves.
    pub fn load(
        host: &mut dyn Host,
        run: &Run<'_>,
        taker: Color,
        derive_wins: DeriveWins,
    ) -> Result<Self, Stop> {
        let worth = if taker == run.winner { Worth::Winning } else { Worth::Holding(run.metric) };
        let mut captures = Self { taker, worth, victims: heapless::Vec::new() };
        for (victim, left) in run.layout().material().victims(!taker) {
            let smaller = load_smaller(host, run, victim, left, derive_wins)?;
            if smaller.layout.is_some() || worth.of(0) > 0 {
                captures.victims.extend([smaller]);
            }
        }
        if let Some(smaller) = captures.of_inner(run.layout()) {
            let room = memory::room_for_sheets(&run.blocks);
            run.pass_in(room, host, "take the inner piece", taker, &|visit| {
                lookup::value_rows_without_inner(visit, smaller, worth)
            })?;
        }
        Ok(captures)
    }
}

fn load_smaller(
    host: &mut dyn Host,
    run: &Run<'_>,
    victim: Piece,
    left: Material,
    derive_wins: DeriveWins,
) -> Result<Smaller, Stop> {
    let winner_moves_next = victim.color == run.winner;
    let orientation = match run.metric {
        Metric::Dtc => Orientation::of_results(left, victim.color),
        Metric::Dtm => Orientation::of_wins(left, run.winner),
    };
    let swap = orientation.is_swapped;
    let shelf = match winner_moves_next {
        true => memory::smaller_wins(victim.kind),
        false => memory::smaller_losses(victim.kind),
    };
    let nothing_won = Smaller { victim, layout: None, shelf, swap };
    let Ok(layout) = Layout::new(left.canonical()) else { return Ok(nothing_won) };

    let winner = orientation.color(run.winner);
    if run.metric == Metric::Dtm {
        codec::read_summary(host, layout.material(), run.metric, winner, SMALLER_SUMMARY)?;
        if !counts_any(host, winner_moves_next)? {
            return Ok(nothing_won);
        }
    }

    let blocks = Blocks::new(&layout);
    match (run.metric, winner_moves_next) {
        (Metric::Dtm, true) => derive_wins(host, blocks, run.metric, winner, shelf)?,
        (Metric::Dtm, false) => {
            codec::decode_losses(host, blocks, run.metric, !winner, Copies::Stored, shelf)?;
        }
        (Metric::Dtc, _) => {
            let (turn, plane) = match winner_moves_next {
                true => (winner, SMALLER_RESULTS.won),
                false => (!winner, SMALLER_RESULTS.lost),
            };
            codec::decode_results(host, blocks, turn, Copies::Stored, SMALLER_RESULTS)?;
            let room = memory::room_for_sheets(&blocks);
            Run { blocks, ..*run }.pass_in(room, host, "spread results", Color::Red, &|visit| {
                spread_plane(visit, plane, Grid { blocks, shelf })
            })?;
            host.clear(SMALLER_RESULTS.won);
            host.clear(SMALLER_RESULTS.lost);
        }
    }
    Ok(Smaller { layout: Some(layout), ..nothing_won })
}

/// Whether the summary that has just been read counts any wins, or else any losses.
fn counts_any(host: &mut dyn Host, of_wins: bool) -> Result<bool, Stop> {
    let mut any = false;
    host.alone("read a summary", 0, &mut |desk, _| {
        desk.open(0, SMALLER_SUMMARY.key(0))?;
        let by_plies = view::<u64>(desk.bytes(0))?.iter().skip(1);
        any = by_plies.skip(of_wins.into()).step_by(2).any(|&count| count > 0);
        Ok(())
    })?;
    host.clear(SMALLER_SUMMARY);
    Ok(any)
}

tuned! {
    /// Makes a grid that is 1 where a plane has a cell.
    fn spread_plane(visit: &mut Visit<'_>, plane: Shelf, grid: Grid<'_>) -> Result<Tally, Stop> {
        let rows = visit.room.take::<Cells>(Grid::SHEET_ROWS)?;
        let spare = visit.room.take(Grid::SHEET_BYTES)?;
        let plane = visit.open(plane)?;
        for (sheet, sets) in visit.read::<u128>(plane)?.chunks(Grid::SHEET_ROWS).enumerate() {
            for (row, &cells) in rows.iter_mut().zip(sets) {
                let mut values = Values::ZERO;
                values.raise_to(Squares(cells), 1);
                *row = values.cells();
            }
            grid.write(visit.desk, visit.block, sheet, &rows[..sets.len()], spare)?;
        }
        Ok(Tally::NONE)
    }
}
