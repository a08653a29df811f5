//! The two sets of a trap, and the passes that make them grow and shrink.
//!
//! The *trapped* positions have the loser to move, and the *perpetuate* ones the winner. In a trap,
//! each move from a trapped position loses or leads to a perpetuate one, and each perpetuate
//! position has a move to a trapped one.

use crate::xiangqi::Color;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::list;
use crate::xiangqi::solve::memory::{
    CANDIDATES, FOULED, LOSER_NEWS, PERPETUATE, TRAPPED, UNWON, WINNER_NEWS,
};
use crate::xiangqi::solve::moves::{Neighbours, Reach};
use crate::xiangqi::solve::run::{Opened, Run, Visit};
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

    /// A plane of these positions, unless it is sure to be empty. If a list is given, the plane is
    /// right only in that list's rows.
    pub fn find<'a>(
        self,
        visit: &mut Visit<'a>,
        among: Option<Opened>,
    ) -> Result<Option<&'a mut [u128]>, Stop> {
        if among.is_some_and(|list| list.is_empty) {
            return Ok(None);
        }
        let around = Neighbours::new(visit, self.mover, self.way);
        if !around.open(visit.desk, self.source)? {
            return Ok(None);
        }
        let mut reach = Reach::new(visit)?;
        match among {
            Some(list) => list::clear_rows(reach.cells, visit.list(list)?),
            None => reach.cells.fill(0),
        }
        reach.add_lists(visit, &around)?;
        Ok(Some(reach.cells))
    }
}

/// Makes both sets all that can lead to a seed. A trap that is new holds a seed, and each of its
/// positions can reach one: else that part would have been a trap an iteration earlier.
pub fn gather(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    run.pass(host, "follow fouls", run.loser(), &follow_fouls)?;
    let sides = [
        Growth {
            join: Join::before(run.winner, LOSER_NEWS),
            among: FOULED,
            set: PERPETUATE,
            news: WINNER_NEWS,
        },
        Growth {
            join: Join::before(run.loser(), WINNER_NEWS),
            among: CANDIDATES,
            set: TRAPPED,
            news: LOSER_NEWS,
        },
    ];
    for growth in sides.iter().cycle() {
        let grown =
            run.pass(host, "gather traps", growth.join.mover, &|visit| growth.in_block(visit))?;
        host.clear(growth.join.source);
        if grown.count == 0 {
            break;
        }
    }
    Ok(())
}

/// Adds where the seeds' moves lead, unless they lose, to the fouled positions.
fn follow_fouls(visit: &mut Visit<'_>) -> Result<Tally, Stop> {
    let Some(reached) = Join::after(visit.run.loser(), LOSER_NEWS).find(visit, None)? else {
        return Ok(Tally::NONE);
    };
    let earlier = visit.open(FOULED)?;
    let unwon = visit.open(UNWON)?;
    let mut new = visit.new_list()?;
    let mut fouled = visit.new_list()?;
    list::remove(reached, visit.list(earlier)?);
    new.intersect(reached, visit.read(unwon)?);
    if !new.is_empty() {
        fouled.unite(visit.list(earlier)?, new.entries());
        visit.write(FOULED, fouled.entries())?;
    }
    Ok(Tally::NONE)
}

/// One step of gathering: the positions `among` a list that are joined to the other side's news
/// are added to `set`, and are this side's `news`.
struct Growth {
    join: Join,
    among: Shelf,
    set: Shelf,
    news: Shelf,
}

impl Growth {
    fn in_block(&self, visit: &mut Visit<'_>) -> Result<Tally, Stop> {
        let among = visit.open(self.among)?;
        let Some(reached) = self.join.find(visit, Some(among))? else { return Ok(Tally::NONE) };
        let earlier = visit.open(self.set)?;
        let mut news = visit.new_list()?;
        let mut set = visit.new_list()?;
        list::remove(reached, visit.list(earlier)?);
        news.keep_in(visit.list(among)?, reached);
        if !news.is_empty() {
            set.unite(visit.list(earlier)?, news.entries());
            visit.write(self.set, set.entries())?;
            visit.write(self.news, news.entries())?;
        }
        Ok(Tally::of(news.entries().len() as u64))
    }
}

/// Shrinks what was gathered until it is a trap, or nothing.
pub fn clear_escapes(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    run.pass(host, "find escapes", run.loser(), &find_escapes)?;
    follow_escapes(host, run)
}

/// Makes the winner's news the *escapes*: where a trapped position can go without losing, and the
/// winner cannot perpetuate.
fn find_escapes(visit: &mut Visit<'_>) -> Result<Tally, Stop> {
    let fouled = visit.open(FOULED)?;
    if let Some(reached) = Join::after(visit.run.loser(), TRAPPED).find(visit, Some(fouled))? {
        let perpetuate = visit.open(PERPETUATE)?;
        let mut escapes = visit.new_list()?;
        list::remove(reached, visit.list(perpetuate)?);
        escapes.keep_in(visit.list(fouled)?, reached);
        visit.write(WINNER_NEWS, escapes.entries())?;
    }
    Ok(Tally::NONE)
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
        let trapped = visit.open(TRAPPED)?;
        let join = Join::before(visit.run.loser(), WINNER_NEWS);
        let Some(escaping) = join.find(visit, Some(trapped))? else { return Ok(Tally::NONE) };
        let mut cleared = visit.new_list()?;
        let mut kept = visit.new_list()?;
        cleared.keep_in(visit.list(trapped)?, escaping);
        if !cleared.is_empty() {
            kept.keep_outside(visit.list(trapped)?, escaping);
            visit.write(TRAPPED, kept.entries())?;
            visit.write(LOSER_NEWS, cleared.entries())?;
        }
        Ok(Tally::of(cleared.entries().len() as u64))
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
        let holding = Join::before(winner, TRAPPED).find(visit, Some(perpetuate))?;
        let mut cleared = visit.new_list()?;
        let mut kept = visit.new_list()?;
        match holding {
            Some(holding) => {
                cleared.keep_outside(visit.list(perpetuate)?, holding);
                kept.keep_in(visit.list(perpetuate)?, holding);
            }
            None => cleared.unite(visit.list(perpetuate)?, &[]),
        }
        if !cleared.is_empty() {
            visit.write(PERPETUATE, kept.entries())?;
            visit.write(WINNER_NEWS, cleared.entries())?;
        }
        Ok(Tally::of(cleared.entries().len() as u64))
    })?;
    host.clear(LOSER_NEWS);
    Ok(cleared.count > 0)
}
