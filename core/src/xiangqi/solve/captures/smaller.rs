//! Putting the smaller tables on shelves, as grids that captures are looked up in.

use wide::u16x8;

use super::lookup;
use crate::xiangqi::codec::{self, Copies};
use crate::xiangqi::index::{Layout, Location, Placement};
use crate::xiangqi::solve::memory::{self, SMALLER_RESULTS, SMALLER_SUMMARY, WITHOUT_INNER};
use crate::xiangqi::solve::passes::derive::derive_wins;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::values::Values;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Blocks, Cells, Grid, Host, Shelf, Stop, Tally, tuned, view};
use crate::xiangqi::{Color, Material, Metric, Piece, Square, Squares};

/// How good a capture is for the side that makes it: 0 if it is of no use, and else the more the
/// better. The best of several is thus always the greatest.
#[derive(Clone, Copy)]
pub enum Worth {
    /// The winner's: the iteration in which it wins, negated.
    Winning,
    /// The loser's: the iteration from which it is known to lose, or the greatest number for never.
    /// For DTC one that loses is ignored from the start.
    Holding(Metric),
}

impl Worth {
    /// The worth of a capture, from the iteration that decides the position after it, or 0.
    #[inline(always)]
    pub fn of(self, decided_in: u16) -> u16 {
        match (self, decided_in) {
            (Self::Winning, _) => decided_in.wrapping_neg(),
            (Self::Holding(_), 0) => u16::MAX,
            (Self::Holding(Metric::Dtm), _) => decided_in.saturating_add(1),
            (Self::Holding(Metric::Dtc), _) => 0,
        }
    }

    /// The same for a row.
    #[inline(always)]
    pub fn of_row(self, decided_in: Values) -> Values {
        match self {
            Self::Winning => decided_in.negated(),
            Self::Holding(Metric::Dtm) => {
                decided_in.map(|part| part.simd_eq(u16x8::ZERO) | part.saturating_add(u16x8::ONE))
            }
            Self::Holding(Metric::Dtc) => decided_in.map(|part| part.simd_eq(u16x8::ZERO)),
        }
    }
}

/// What taking one kind of piece leads to.
pub struct Smaller {
    pub victim: Piece,
    /// The table's index, unless the run's winner wins nothing there.
    pub layout: Option<Layout>,
    /// Its grid: the winner's wins or the loser's losses, whichever side is then to move. For DTC
    /// only the result matters, and each has the value 1.
    pub shelf: Shelf,
    /// Whether the table has the colours exchanged.
    pub swap: bool,
}

impl Smaller {
    fn load(
        host: &mut dyn Host,
        run: &Run<'_>,
        victim: Piece,
        left: Material,
    ) -> Result<Self, Stop> {
        let winner_moves_next = victim.color == run.winner;
        // A symmetric table has results for Black to move, and distances for Red as the winner.
        let swap = match (left.is_symmetric(), run.metric) {
            (true, Metric::Dtc) => victim.color == Color::Red,
            (true, Metric::Dtm) => run.winner == Color::Black,
            (false, _) => left.canonical() != left,
        };
        let shelf = match winner_moves_next {
            true => memory::smaller_wins(victim.kind),
            false => memory::smaller_losses(victim.kind),
        };
        let nothing_won = Self { victim, layout: None, shelf, swap };
        let Ok(layout) = Layout::new(left.canonical()) else { return Ok(nothing_won) };

        let winner = if swap { !run.winner } else { run.winner };
        let summarised = if left.is_symmetric() { Color::Red } else { winner };
        codec::read_summary(host, layout.material(), run.metric, summarised, SMALLER_SUMMARY)?;
        if !counts_any(host, winner_moves_next)? {
            return Ok(nothing_won);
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
                Run { blocks, ..*run }.pass_in(
                    room,
                    host,
                    "spread results",
                    Color::Red,
                    &|visit| spread_plane(visit, plane, Grid { blocks, shelf }),
                )?;
                host.clear(SMALLER_RESULTS.won);
                host.clear(SMALLER_RESULTS.lost);
            }
        }
        Ok(Self { layout: Some(layout), ..nothing_won })
    }

    /// Where a placement of the larger table is stored, without the piece in place `taken`.
    #[inline(always)]
    pub fn locate(&self, layout: &Layout, larger: &Placement, taken: usize) -> Location {
        let mut placement = *larger;
        for (place, (square, &next)) in (0_u8..).zip(placement.iter_mut().zip(&larger[1..])) {
            *square = if place < taken as u8 { *square } else { next };
        }
        if self.swap {
            // The smaller table starts with the larger one's Black.
            let pieces = &mut placement[..layout.pieces.len()];
            pieces.rotate_right(layout.starts[Color::Black as usize][0].into());
            pieces.iter_mut().for_each(|square| *square = square.flipped());
        }
        layout.locate_placement(&placement)
    }

    /// Where a piece of the larger table comes in a placement, without the one in place `taken`.
    pub fn place_of(&self, layout: &Layout, place: usize, taken: usize) -> usize {
        let turn = if self.swap { layout.starts[Color::Black as usize][0].into() } else { 0 };
        (place - usize::from(place > taken) + turn) % layout.pieces.len()
    }

    /// A square of the larger table as this one stores it.
    #[inline(always)]
    pub fn image(&self, square: Square, mirrored: bool) -> Square {
        let square = if self.swap { square.flipped() } else { square };
        if mirrored { square.mirrored() } else { square }
    }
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

/// All that one side's captures lead to, on the shelves.
pub struct Captures {
    pub taker: Color,
    pub worth: Worth,
    /// The kinds of piece whose capture can be worth anything.
    pub victims: heapless::Vec<Smaller, { Self::MOST_VICTIMS }>,
}

impl Captures {
    /// Every kind but the king.
    pub const MOST_VICTIMS: usize = 6;

    /// Reads the smaller tables. The winner's captures must be [forgotten](Self::forget) before the
    /// loser's are loaded, as that takes their shelves.
    pub fn load(host: &mut dyn Host, run: &Run<'_>, taker: Color) -> Result<Self, Stop> {
        let worth = if taker == run.winner { Worth::Winning } else { Worth::Holding(run.metric) };
        let mut captures = Self { taker, worth, victims: heapless::Vec::new() };
        for (victim, left) in run.layout().material().victims(!taker) {
            let smaller = Smaller::load(host, run, victim, left)?;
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

    /// What taking the inner piece leads to, if that is one of these captures.
    pub fn of_inner(&self, layout: &Layout) -> Option<&Smaller> {
        self.victims.iter().find(|smaller| smaller.victim == layout.inner())
    }

    /// Whether the winner wins anything in any of the smaller tables.
    pub fn lead_to_wins(&self) -> bool {
        self.victims.iter().any(|smaller| smaller.layout.is_some())
    }

    /// Clears the shelves.
    pub fn forget(self, host: &mut dyn Host) {
        self.victims.iter().for_each(|smaller| host.clear(smaller.shelf));
        host.clear(WITHOUT_INNER);
    }
}
