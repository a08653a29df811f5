//! The two sets of a trap, and the passes that make them grow and shrink.
//!
//! The *trapped* positions have the loser to move, and the *perpetuate* ones the winner. In a trap,
//! each move from a trapped position loses or leads to a perpetuate one, and each perpetuate
//! position has a move to a trapped one.

use super::pool::Pool;
use crate::xiangqi::Color;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::list::List;
use crate::xiangqi::solve::memory::{
    CANDIDATES, FOULED, LOSER_NEWS, LOSER_POOL, PERPETUATE, TRAPPED, UNWON, WINNER_NEWS,
    WINNER_POOL,
};
use crate::xiangqi::solve::moves::{Neighbours, Reach, Reached};
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Shelf, Stop, Tally};

/// One side's moves, forwards or backwards, to the positions on a shelf of lists.
#[derive(Clone, Copy)]
pub struct Join {
    pub mover: Color,
    pub way: Way,
    pub source: Shelf,
}

impl Join {
    /// The positions in which a side has a move to one on the shelf.
    pub fn before(mover: Color, source: Shelf) -> Self {
        Self { mover, way: Way::Forward, source }
    }

    /// The positions that a side's move from one on the shelf leads to.
    pub fn after(mover: Color, source: Shelf) -> Self {
        Self { mover, way: Way::Backward, source }
    }

    /// These positions, unless there are sure to be none.
    fn find<'a>(self, visit: &mut Visit<'a>) -> Result<Option<Reached<'a>>, Stop> {
        let around = Neighbours::new(visit, self.mover, self.way);
        if !around.open(visit.desk, self.source)? {
            return Ok(None);
        }
        let mut reach = Reach::new(visit)?;
        reach.find_in_lists(visit, &around, 0)?;
        Ok(Some(reach.reached))
    }

    /// Those of these positions that are in the block's list on a shelf.
    pub fn in_list<'a>(self, visit: &mut Visit<'a>, among: Shelf) -> Result<List<'a>, Stop> {
        let mut found = visit.new_list()?;
        let among = visit.open(among)?;
        if !among.is_empty
            && let Some(reached) = self.find(visit)?
        {
            reached.select_in_list(visit.list(among)?, &mut found);
        }
        Ok(found)
    }

    /// Moves these positions from a pool to a shelf of news.
    fn take(self, visit: &mut Visit<'_>, pool: Pool, news: Shelf) -> Result<Tally, Stop> {
        let Some(reached) = self.find(visit)? else { return Ok(Tally::NONE) };
        let taken = pool.take(visit, &reached)?;
        visit.report(news, &taken)
    }

    /// Those of these positions that are not yet won.
    pub fn unwon<'a>(self, visit: &mut Visit<'a>) -> Result<List<'a>, Stop> {
        let mut found = visit.new_list()?;
        if let Some(reached) = self.find(visit)? {
            let unwon = visit.open(UNWON)?;
            reached.select_in_plane(visit.read(unwon)?, &mut found);
        }
        Ok(found)
    }
}

/// The loser's pool and the winner's.
const POOLS: [Pool; 2] = [
    Pool { shelf: LOSER_POOL, list: CANDIDATES, taken: TRAPPED },
    Pool { shelf: WINNER_POOL, list: FOULED, taken: PERPETUATE },
];

/// Makes both sets all that can lead to a seed. A trap that is new holds a seed, and each of its
/// positions can reach one: else that part would have been a trap an iteration earlier.
///
/// It leaves the *escapes* as the winner's news: where a trapped position can go without losing,
/// and the winner cannot perpetuate.
pub fn gather(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    run.pass(host, "follow fouls", run.loser(), &follow_fouls)?;
    let [candidates, fouled] = POOLS;
    let sides = [
        (Join::before(run.winner, LOSER_NEWS), fouled, WINNER_NEWS),
        (Join::before(run.loser(), WINNER_NEWS), candidates, LOSER_NEWS),
    ];
    for (join, pool, news) in sides.into_iter().cycle() {
        let grown =
            run.pass(host, "gather traps", join.mover, &|visit| join.take(visit, pool, news))?;
        host.clear(join.source);
        if grown.count == 0 {
            break;
        }
    }
    run.pass(host, "list gathered", run.loser(), &|visit| {
        POOLS.iter().try_for_each(|pool| pool.list_taken(visit)).map(|()| Tally::NONE)
    })?;
    host.clear(candidates.shelf);
    let join = Join::after(run.loser(), TRAPPED);
    run.pass(host, "find escapes", run.loser(), &|visit| join.take(visit, fouled, WINNER_NEWS))?;
    host.clear(fouled.shelf);
    Ok(())
}

/// Adds where the seeds' moves lead, unless they lose, to the fouled positions.
fn follow_fouls(visit: &mut Visit<'_>) -> Result<Tally, Stop> {
    let fouled = Join::after(visit.run.loser(), LOSER_NEWS).unwon(visit)?;
    visit.add_to(FOULED, &fouled).map(|()| Tally::NONE)
}

/// Alternates passes 2a and 2b until nothing is cleared. The winner's news are new escapes.
pub fn follow_escapes(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    while clear_trapped(host, run)? && clear_perpetuate(host, run)? {}
    Ok(())
}

/// The same, when the loser's news are positions that have just been cleared.
pub fn follow_cleared(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    while clear_perpetuate(host, run)? && clear_trapped(host, run)? {}
    Ok(())
}

/// Pass 2a clears each trapped position with a move to an escape, and says whether there was any.
fn clear_trapped(host: &mut dyn Host, run: &Run<'_>) -> Result<bool, Stop> {
    let cleared = run.pass(host, "clear trapped", run.loser(), &|visit| {
        let cleared = Join::before(visit.run.loser(), WINNER_NEWS).in_list(visit, TRAPPED)?;
        visit.remove_from(TRAPPED, &cleared)?;
        visit.report(LOSER_NEWS, &cleared)
    })?;
    host.clear(WINNER_NEWS);
    Ok(cleared.count > 0)
}

/// Pass 2b clears each perpetuate position with no move left to a trapped one, and says whether
/// there was any. Those are the new escapes.
fn clear_perpetuate(host: &mut dyn Host, run: &Run<'_>) -> Result<bool, Stop> {
    let cleared = run.pass(host, "clear perpetuate", run.winner, &|visit| {
        let winner = visit.run.winner;
        let perpetuate = visit.open(PERPETUATE)?;
        if perpetuate.is_empty
            || !Neighbours::new(visit, winner, Way::Forward).open(visit.desk, LOSER_NEWS)?
        {
            return Ok(Tally::NONE);
        }
        let kept = Join::before(winner, TRAPPED).in_list(visit, PERPETUATE)?;
        let mut cleared = visit.new_list()?;
        cleared.subtract(visit.list(perpetuate)?, kept.entries());
        if !cleared.is_empty() {
            visit.write(PERPETUATE, kept.entries())?;
        }
        visit.report(WINNER_NEWS, &cleared)
    })?;
    host.clear(LOSER_NEWS);
    Ok(cleared.count > 0)
}
