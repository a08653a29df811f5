//! Pass 3: a position with a move to a lost one is won.

use crate::xiangqi::geometry::Way;
use crate::xiangqi::index::Slot;
use crate::xiangqi::solve::iteration::Iteration;
use crate::xiangqi::solve::memory::{HISTORY, NEWLY_LOST, NEWLY_WON, UNWON, WON_BY_CAPTURE};
use crate::xiangqi::solve::moves::{Neighbours, Reach};
use crate::xiangqi::solve::report::Report;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::solve::{count, trail};
use crate::xiangqi::work::{Host, Stop, Tally};

/// What the pass has found.
#[derive(Default)]
pub struct Wins {
    /// The number of positions won.
    pub positions: u64,
    /// The lowest slot among them.
    pub first: Option<Slot>,
}

impl Report for Wins {
    fn into_tally(self) -> Tally {
        Tally { count: self.positions, least: self.first.map(|slot| slot.0) }
    }

    fn from_tally(tally: Tally) -> Self {
        Self { positions: tally.count, first: tally.least.map(Slot) }
    }
}

/// Records an iteration's losses, and finds its wins.
pub fn find_wins(host: &mut dyn Host, run: &Run<'_>, iteration: Iteration) -> Result<Wins, Stop> {
    let wins = run.pass(host, "wins", run.winner, |visit| in_block(visit, iteration))?;
    NEWLY_LOST.clear(host);
    Ok(wins)
}

fn in_block(visit: &mut Visit<'_>, iteration: Iteration) -> Result<Wins, Stop> {
    let lost = visit.take_list(NEWLY_LOST)?;
    trail::write(visit, HISTORY, iteration, lost.entries())?;

    let around = Neighbours::new(visit, visit.run.winner, Way::Forward);
    let news = around.open(visit.desk, NEWLY_LOST)?;
    let captures = visit.open_part(WON_BY_CAPTURE, iteration.part())?;
    if news == 0 && captures.is_empty {
        return Ok(Wins::default());
    }
    let unwon = visit.open(UNWON)?;
    let mut won = visit.new_list()?;
    if !unwon.is_empty {
        let mut reach = Reach::new(visit)?;
        let captures = visit.read(captures)?;
        reach.find_in_lists(visit, &around, news, captures.len())?;
        trail::each_bit(captures, |place, cell| reach.reached.add(place, cell));
        reach.reached.select_in_plane(visit.read(unwon)?, &mut won);
    }
    visit.write_part(WON_BY_CAPTURE, iteration.part(), &[])?;
    if won.is_empty() {
        return Ok(Wins::default());
    }

    visit.close(unwon);
    visit.remove_from_plane(UNWON, &won)?;
    visit.write(NEWLY_WON, won.entries())?;
    Ok(Wins {
        positions: count::positions(visit, won.entries()),
        first: count::first_slot(visit, won.entries()),
    })
}
