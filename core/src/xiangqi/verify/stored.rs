//! The stored results, distances of wins and summary, against the losses and the wins that follow.

use super::findings::{Finding, Findings};
use super::grids::{Scale, Values};
use super::levels::{Levels, NEVER, loss_level, loss_plies};
use super::load::plane_row;
use super::lookup::{Lookup, NO_VICTIM};
use super::run::Run;
use super::sheets::Slots;
use super::summary::Counts;
use super::{Flaw, shelves};
use crate::xiangqi::index::Slot;
use crate::xiangqi::work::{Blocks, Desk, Host, Room, Stop, Tally, tuned, view};
use crate::xiangqi::{Color, Squares};

/// No table has a loss this late, which leaves room for the win before it and for [`NEVER`].
const BEYOND_LEVELS: u16 = NEVER - 1;

/// The pass that compares them.
pub struct Stored<'a> {
    pub blocks: Blocks<'a>,
    pub winner: Color,
    pub losses: Values,
    pub wins: Values,
    /// Whether the file has the distances of wins.
    pub has_win_distances: bool,
    /// How many distances the stored summary counts.
    pub counted_plies: usize,
}

impl Stored<'_> {
    pub fn check(&self, host: &mut dyn Host, findings: &mut Findings) -> Result<(), Stop> {
        let room = Counts::room(self.counted_plies);
        let tally =
            host.pass("verify: stored", self.blocks.count(), room, &|block, desk, room| {
                check_block(desk, room, self, block)
            })?;
        findings.collect(host, tally)
    }
}

tuned! {
    fn check_block(
        desk: &mut dyn Desk,
        room: &mut [u8],
        pass: &Stored<'_>,
        block: usize,
    ) -> Result<Tally, Stop> {
        let blocks = pass.blocks;
        let layout = blocks.layout();
        let loser = !pass.winner;
        // A symmetric material stores the wins with the colours exchanged, as the loser's.
        let swap = layout.material().is_symmetric();
        let mut slots = Slots::default();
        let mut losses = pass.losses.reader(blocks, &mut slots);
        let mut wins = pass.wins.reader(blocks, &mut slots);
        let mut swapped_wins = Lookup::new(layout, true, &pass.wins, &mut slots);
        let mut distances = Values::on(shelves::STORED_WINS, Scale::PLAIN).reader(blocks, &mut slots);
        let won_slot = slots.take(1);
        let lost_slot = slots.take(1);
        desk.open(won_slot, shelves::results(if swap { loser } else { pass.winner }).won.key(block))?;
        desk.open(lost_slot, shelves::results(loser).lost.key(block))?;
        let mut counts = Counts::new(pass.counted_plies, &mut Room::new(room))?;
        let mut findings = Findings::default();

        let first = blocks.rows_of(block).start;
        let mut run = Run::before(blocks, block);
        while run.advance() {
            for index in 0..run.len {
                let row = run.row(index);
                let place = (row.number - first) as usize;
                let stored = row.stored();
                let loss_levels = losses.row(desk, row.number)?.map(loss_level);
                let win_levels = wins.row(desk, row.number)?;
                let lost = loss_levels.cells_where(|level| level != NEVER);
                let won = win_levels.cells_where(|level| level != 0 && level != NEVER);
                counts.add_losses(&loss_levels, lost & row.ordered());
                counts.add_wins(row.number, &win_levels, won & row.ordered());
                let mut add = |level, winner_to_move, cell, flaw| {
                    let slot = Slot::new(row.number, cell);
                    findings.add(Finding { level, winner_to_move, slot, flaw });
                };

                let mut differing = lost ^ plane_row(view(desk.bytes(lost_slot))?, place);
                if !lost.is_empty() {
                    differing |= loss_levels.cells_where(|level| level == BEYOND_LEVELS);
                }
                for cell in differing & stored {
                    add(0, false, cell, Flaw::FilesDiffer);
                }

                if pass.has_win_distances {
                    let given = distances.row(desk, row.number)?;
                    for cell in won & stored & given.cells(&win_levels, |a, b| a != b) {
                        let plies = |levels: &Levels| loss_plies(levels[cell]) + 1;
                        let flaw = Flaw::WinDistance(plies(&given), plies(&win_levels));
                        add(given[cell].min(win_levels[cell]), true, cell, flaw);
                    }
                }

                let mut expected = win_levels;
                let mut expected_won = won;
                if swap {
                    let cells: Squares = stored & row.legal(loser);
                    let roles = [NO_VICTIM, layout.inner];
                    expected = Levels::ZERO;
                    swapped_wins.raise(desk, &row.placement, roles, cells, &mut expected)?;
                    expected_won = cells & expected.cells_where(|level| level != NEVER);
                }
                let stored_won = plane_row(view(desk.bytes(won_slot))?, place);
                for cell in (stored_won ^ expected_won) & stored {
                    let is_false = stored_won.contains(cell);
                    let flaw = if is_false { Flaw::FalseWin } else { Flaw::MissedWin };
                    add(expected[cell], !swap, cell, flaw);
                }
            }
        }
        // Elsewhere each cell stands for its mirror image too.
        let weight = if layout.row(first).is_symmetric() { 1 } else { 2 };
        counts.write(desk, block, weight)?;
        findings.report(desk, block, 0)
    }
}
