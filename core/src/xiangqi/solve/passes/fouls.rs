//! The pass before a run's first traps: where a check or a chase may have led.

use crate::xiangqi::solve::line::Lines;
use crate::xiangqi::solve::memory::{AFTER_FOUL, AFTER_KINGS_FOUL, UNWON};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::traps::{king_steps, threats};
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop, tuned};

/// Fills the planes [`AFTER_FOUL`] and [`AFTER_KINGS_FOUL`], for the positions that are not yet won.
pub fn find_fouls(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    run.pass(host, "checks and threats", run.winner, in_block)
}

tuned! {
    fn in_block(visit: &mut Visit<'_>) -> Result<(), Stop> {
        let run = visit.run;
        let unwon = visit.open(UNWON)?;
        if unwon.is_empty {
            return Ok(());
        }
        let fouled = visit.new_plane()?;
        let by_king = visit.new_plane()?;
        let unchecked = visit.new_plane()?;
        let unwon = visit.read(unwon)?;
        for line in Lines::new(&run.blocks, visit.block) {
            // The winner is in check where the other side could not be to move.
            line.fill_legal(run.loser(), unchecked);
            for place in line.places.clone() {
                fouled[place] = unwon[place] & !unchecked[place];
                by_king[place] = fouled[place];
                unchecked[place] &= unwon[place];
            }
            threats::each_possible(&line, run.winner, unchecked, |threat| {
                let place = line.place(threat.square);
                let new = king_steps::may_be_new(&line.row(threat.square), threat.prey, threat.hunter);
                fouled[place] |= threat.cells.0;
                by_king[place] |= (threat.cells & new).0;
            });
        }
        visit.write_plane(AFTER_KINGS_FOUL, by_king)?;
        visit.write_plane(AFTER_FOUL, fouled)
    }
}
