//! Pass 3: a position with a move to a lost one is won.

use super::count;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::index::Slot;
use crate::xiangqi::solve::iteration::Iteration;
use crate::xiangqi::solve::memory::{
    FOULED, HISTORY, NEWLY_LOST, NEWLY_WON, UNWON, WON_BY_CAPTURE,
};
use crate::xiangqi::solve::moves::{Neighbours, Reach};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::trail;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop, Tally};

/// What the pass has found.
pub struct Wins {
    /// The number of positions won.
    pub positions: u64,
    /// The lowest slot among them.
    pub first: Option<Slot>,
}

/// Records an iteration's losses, and finds its wins.
pub fn find_wins(host: &mut dyn Host, run: &Run<'_>, iteration: Iteration) -> Result<Wins, Stop> {
    let tally = run.pass(host, "wins", run.winner, &|visit| in_block(visit, iteration))?;
    host.clear(NEWLY_LOST);
    Ok(Wins { positions: tally.count, first: tally.least.map(Slot) })
}

fn in_block(visit: &mut Visit<'_>, iteration: Iteration) -> Result<Tally, Stop> {
    let lost = visit.open(NEWLY_LOST)?;
    if !lost.is_empty {
        let bytes = visit.room.take(trail::longest(visit.run.blocks.rows()))?;
        let length = trail::write(visit.list(lost)?, bytes);
        visit.desk.write(HISTORY.part(visit.block, iteration.part()), &bytes[..length])?;
    }

    let around = Neighbours::new(visit, visit.run.winner, Way::Forward);
    let has_news = around.open(visit.desk, NEWLY_LOST)?;
    let captures_key = WON_BY_CAPTURE.part(visit.block, iteration.part());
    let captures = visit.open_key(captures_key)?;
    if !has_news && captures.is_empty {
        return Ok(Tally::NONE);
    }
    let stored = visit.open(UNWON)?;
    let mut won = visit.new_list()?;
    if !stored.is_empty {
        let mut reach = Reach::new(visit)?;
        let captures = visit.read::<u8>(captures)?;
        reach.find_in_lists(visit, &around, captures.len())?;
        trail::each_bit(captures, |place, cell| reach.reached.add(place, cell));
        reach.reached.select_in_plane(visit.read(stored)?, &mut won);
    }
    if !captures.is_empty {
        visit.desk.write(captures_key, &[])?;
    }
    if won.is_empty() {
        return Ok(Tally::NONE);
    }

    visit.close(stored);
    visit.remove_from_plane(UNWON, &won)?;
    visit.write(NEWLY_WON, won.entries())?;
    let fouled = visit.open(FOULED)?;
    if !fouled.is_empty {
        let unwon = visit.open(UNWON)?;
        let mut left = visit.new_list()?;
        left.keep_in_after(visit.list(fouled)?, visit.read(unwon)?, won.entries());
        visit.write(FOULED, left.entries())?;
    }
    Ok(Tally {
        count: count::positions(visit, won.entries()),
        least: count::first_slot(visit, won.entries()).map(|slot| slot.0),
    })
}
