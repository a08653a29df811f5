//! Pass 1: an open position whose every move leads to a won one is lost.

use super::count;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::iteration::Iteration;
use crate::xiangqi::solve::list::{Entry, List};
use crate::xiangqi::solve::memory::{
    AFTER_FOUL, CANDIDATES, NEWLY_LOST, NEWLY_WON, OPEN, OPENED, SEEDS, UNWON,
};
use crate::xiangqi::solve::moves::{Neighbours, Reach};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::trail;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop, Tally};

/// With a row of news for each so many rows, it is quicker to look at all than to find which of them
/// can have changed.
const ROWS_PER_NEWS: usize = 6;

/// What the pass has found.
pub struct Losses {
    /// The number of positions lost.
    pub positions: u64,
    /// Whether any candidate for a trap is new, or has one way out fewer. Those are the *seeds*.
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
    let around = Neighbours::new(visit, visit.run.loser(), Way::Forward);
    let news = around.count_rows(visit.desk, NEWLY_WON)?;
    let looks_everywhere = match seeks_traps {
        true => iteration == Iteration::FIRST_WITH_TRAPS,
        false => iteration == Iteration::FIRST || news * ROWS_PER_NEWS > visit.run.blocks.rows(),
    };
    let opened_key = OPENED.part(visit.block, iteration.part());
    let opened = visit.open_key(opened_key)?;
    if !looks_everywhere && news == 0 && opened.is_empty {
        return Ok(Tally::NONE);
    }
    let mut stored = visit.open(OPEN)?;
    if stored.is_empty && opened.is_empty {
        return Ok(Tally::NONE);
    }

    // Only a position that has just been opened, or one of whose moves has just turned out to lose,
    // can have changed.
    let mut reach = Reach::new(visit)?;
    let mut touched = visit.new_list()?;
    if !looks_everywhere {
        reach.find_in_lists(visit, &around, visit.read::<u8>(opened)?.len())?;
    }
    if !opened.is_empty {
        visit.close(stored);
        visit.change_plane(OPEN, |visit, open| {
            trail::each_bit(visit.read(opened)?, |place, cell| {
                open[place] |= cell;
                reach.reached.add(place, cell);
            });
            Ok(())
        })?;
        visit.desk.write(opened_key, &[])?;
        stored = visit.open(OPEN)?;
    }
    if looks_everywhere && !seeks_traps {
        let mut lost = touched;
        reach.find_all_in_planes(visit, &around, UNWON)?;
        lost.subtract_planes(visit.read(stored)?, reach.reached.cells);
        visit.close(stored);
        remove_lost(visit, &lost)?;
        return Ok(Tally::of(count::positions(visit, lost.entries())));
    }
    let open = visit.read(stored)?;
    if looks_everywhere {
        touched.intersect(open, open);
    } else {
        reach.reached.select_in_plane(open, &mut touched);
    }
    visit.close(stored);
    if touched.is_empty() {
        return Ok(Tally::NONE);
    }

    let mut lost = visit.new_list()?;
    let mut tally = Tally::NONE;
    if seeks_traps {
        let mut cornered = visit.new_list()?;
        reach.find_in_planes(visit, &around, touched.entries(), UNWON, Some(AFTER_FOUL))?;
        cornered.keep_outside(touched.entries(), reach.reached.cells);
        reach.find_in_planes(visit, &around, cornered.entries(), UNWON, None)?;
        lost.keep_outside(cornered.entries(), reach.reached.cells);
        let mut seeds = touched;
        seeds.keep_in(cornered.entries(), reach.reached.cells);
        remove_lost(visit, &lost)?;
        update_candidates(visit, seeds.entries(), lost.entries(), cornered)?;
        tally.least = (!seeds.is_empty()).then_some(0);
    } else {
        reach.find_in_planes(visit, &around, touched.entries(), UNWON, None)?;
        lost.keep_outside(touched.entries(), reach.reached.cells);
        remove_lost(visit, &lost)?;
    }
    tally.count = count::positions(visit, lost.entries());
    Ok(tally)
}

fn remove_lost(visit: &mut Visit<'_>, lost: &List<'_>) -> Result<(), Stop> {
    if !lost.is_empty() {
        visit.remove_from_plane(OPEN, lost)?;
        visit.write(NEWLY_LOST, lost.entries())?;
    }
    Ok(())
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
    let open = visit.open(OPEN)?;
    spare.keep_in_after(visit.list(earlier)?, visit.read(open)?, lost);
    candidates.unite(spare.entries(), seeds);
    visit.write(CANDIDATES, candidates.entries())?;
    visit.write(SEEDS, seeds)
}
