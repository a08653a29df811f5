//! Pass 1: an open position whose every move leads to a won one is lost.

use super::count;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::iteration::Iteration;
use crate::xiangqi::solve::list::{self, Entry, List};
use crate::xiangqi::solve::memory::{
    AFTER_FOUL, CANDIDATES, LOSER_NEWS, NEWLY_LOST, NEWLY_WON, OPEN, OPENED, TRAPPED, UNWON,
};
use crate::xiangqi::solve::moves::{Neighbours, Reach};
use crate::xiangqi::solve::run::{Run, Visit};
use crate::xiangqi::solve::trail;
use crate::xiangqi::work::{Host, Stop, Tally};

/// What the pass has found.
pub struct Losses {
    /// The number of positions lost.
    pub positions: u64,
    /// Whether any candidate for a trap is new, or has one way out fewer. Those are the *seeds*,
    /// and they are left on the shelves of the trapped positions and of the loser's news.
    pub has_seeds: bool,
}

/// Finds an iteration's ordinary losses, and the seeds of its traps.
pub fn find_losses(
    host: &mut dyn Host,
    run: &Run<'_>,
    iteration: Iteration,
) -> Result<Losses, Stop> {
    let tally = run.pass(host, "losses", run.loser(), &|visit| in_block(visit, iteration))?;
    host.clear(NEWLY_WON);
    Ok(Losses { positions: tally.count, has_seeds: tally.least.is_some() })
}

fn in_block(visit: &mut Visit<'_>, iteration: Iteration) -> Result<Tally, Stop> {
    let seeks_traps = visit.run.has_fouls() && iteration >= Iteration::FIRST_WITH_TRAPS;
    let looks_everywhere =
        iteration == Iteration::FIRST || seeks_traps && iteration == Iteration::FIRST_WITH_TRAPS;
    let around = Neighbours::new(visit, visit.run.loser(), Way::Forward);
    let has_news = around.open(visit.desk, NEWLY_WON)?;
    let opened_key = OPENED.part(visit.block, iteration.part());
    let opened = visit.open_key(opened_key)?;
    if !looks_everywhere && !has_news && opened.is_empty {
        return Ok(Tally::NONE);
    }
    let stored = visit.open(OPEN)?;
    if stored.is_empty && opened.is_empty {
        return Ok(Tally::NONE);
    }

    // Only a position that has just been opened, or one of whose moves has just turned out to lose,
    // can have changed.
    let mut reach = Reach::new(visit)?;
    let mut touched = visit.new_list()?;
    let mut changed_open = None;
    reach.cells.fill(0);
    if !opened.is_empty {
        let open = changed_open.insert(visit.take_plane(stored)?);
        trail::add(reach.cells, visit.read(opened)?);
        list::add_plane(open, reach.cells);
        visit.desk.write(opened_key, &[])?;
    }
    let open = changed_open.as_deref().map_or(visit.read(stored), Ok)?;
    if looks_everywhere {
        touched.intersect(open, open);
    } else {
        reach.add_lists(visit, &around)?;
        touched.intersect(reach.cells, open);
    }

    let mut lost = visit.new_list()?;
    let mut tally = Tally::NONE;
    if seeks_traps {
        let mut cornered = visit.new_list()?;
        reach.find_in_planes(visit, &around, touched.entries(), UNWON, Some(AFTER_FOUL))?;
        cornered.keep_outside(touched.entries(), reach.cells);
        reach.find_in_planes(visit, &around, cornered.entries(), UNWON, None)?;
        lost.keep_outside(cornered.entries(), reach.cells);
        let mut seeds = touched;
        seeds.keep_in(cornered.entries(), reach.cells);
        update_candidates(visit, seeds.entries(), lost.entries(), cornered)?;
        tally.least = (!seeds.is_empty()).then_some(0);
    } else {
        reach.find_in_planes(visit, &around, touched.entries(), UNWON, None)?;
        lost.keep_outside(touched.entries(), reach.cells);
    }

    if !lost.is_empty() {
        let open = match changed_open.take() {
            Some(open) => open,
            None => visit.take_plane(stored)?,
        };
        list::remove(open, lost.entries());
        changed_open = Some(open);
        visit.write(NEWLY_LOST, lost.entries())?;
        tally.count = count::positions(visit, lost.entries());
    }
    if let Some(open) = changed_open {
        visit.write_plane(OPEN, open)?;
    }
    Ok(tally)
}

/// Adds the seeds to the candidates, and takes the lost positions from them.
fn update_candidates(
    visit: &mut Visit<'_>,
    seeds: &[Entry],
    lost: &[Entry],
    mut spare: List<'_>,
) -> Result<(), Stop> {
    if seeds.is_empty() && lost.is_empty() {
        return Ok(());
    }
    let earlier = visit.open(CANDIDATES)?;
    let mut candidates = visit.new_list()?;
    spare.subtract(visit.list(earlier)?, lost);
    candidates.unite(spare.entries(), seeds);
    visit.write(CANDIDATES, candidates.entries())?;
    visit.write(TRAPPED, seeds)?;
    visit.write(LOSER_NEWS, seeds)
}
