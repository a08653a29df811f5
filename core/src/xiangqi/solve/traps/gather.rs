//! Finding the part of the candidates in which a new trap can lie.
//!
//! A trap that is new holds a seed, and each of its positions can reach one: else that part would
//! have been a trap an iteration earlier.

use super::join::Join;
use super::pool::Pool;
use crate::xiangqi::solve::memory::{
    CANDIDATES, FOULED, LOSER_NEWS, LOSER_POOL, PERPETUATE, SEEDS, SIFTED_CANDIDATES,
    SIFTED_FOULED, TRAPPED, WINNER_NEWS, WINNER_POOL,
};
use crate::xiangqi::solve::report::Rows;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::shelf::Lists;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop};

/// With a seed for each so many candidates, gathering would reach most of them.
const CANDIDATES_PER_SEED: u64 = 16;

/// A few seeds can reach far too, in a table of many draws. Gathering gives up, and starts again
/// after sifting, once it has reached a row for each so many candidates.
const CANDIDATES_PER_GATHERED: u64 = 4;

/// Each round of sifting leaves about half.
const SIFTING_ROUNDS: usize = 3;

/// Makes the trapped and the perpetuate positions all that can lead to a seed.
///
/// It leaves the *escapes* as the winner's news: where a trapped position can go without losing,
/// and the winner cannot perpetuate.
pub fn gather(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    let seeds = run.pass(host, "follow fouls", run.loser(), follow_fouls)?.0;
    let candidates = run.pass_in(0, host, "count candidates", run.loser(), |visit| {
        let candidates = visit.open(CANDIDATES)?;
        visit.read(candidates).map(Rows::of)
    })?;
    let are_few = seeds * CANDIDATES_PER_SEED <= candidates.0;
    let most_rows = candidates.0 / CANDIDATES_PER_GATHERED;
    if !(are_few && spread(host, run, [CANDIDATES, FOULED], most_rows)?) {
        sift(host, run)?;
        spread(host, run, [SIFTED_CANDIDATES, SIFTED_FOULED], u64::MAX)?;
    }
    [SEEDS, SIFTED_CANDIDATES, SIFTED_FOULED].into_iter().for_each(|shelf| shelf.clear(host));
    Ok(())
}

/// Adds where the seeds' moves lead, unless they lose, to the fouled positions. It counts the seeds'
/// rows.
fn follow_fouls(visit: &mut Visit<'_>) -> Result<Rows, Stop> {
    let fouled = Join::after(visit.run.loser(), SEEDS).unwon(visit)?;
    visit.add_to(FOULED, &fouled)?;
    let seeds = visit.open(SEEDS)?;
    visit.read(seeds).map(Rows::of)
}

/// Leaves out the candidates that have an escape within a few moves. That is most of them, and it
/// is quicker to find those all at once than to gather and then clear them.
fn sift(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    let mut from = [CANDIDATES, FOULED];
    for _ in 0..SIFTING_ROUNDS {
        run.pass(host, "sift fouled", run.winner, |visit| {
            let [kept, escapes] = Join::before(visit.run.winner, from[0]).split(visit, from[1])?;
            visit.write(SIFTED_FOULED, kept.entries())?;
            visit.report(WINNER_NEWS, &escapes)
        })?;
        run.pass(host, "sift candidates", run.loser(), |visit| {
            let [_, kept] = Join::before(visit.run.loser(), WINNER_NEWS).split(visit, from[0])?;
            visit.report(SIFTED_CANDIDATES, &kept)
        })?;
        WINNER_NEWS.clear(host);
        from = [SIFTED_CANDIDATES, SIFTED_FOULED];
    }
    Ok(())
}

/// Makes those seeds that are on a shelf the first trapped positions, and the loser's news.
fn sow_seeds(visit: &mut Visit<'_>, among: Lists) -> Result<Rows, Stop> {
    let mut seeds = visit.take_list(SEEDS)?;
    if among.untyped() != CANDIDATES.untyped() {
        let sifted_out = visit.not_in(among, &seeds)?;
        let all = core::mem::replace(&mut seeds, visit.new_list()?);
        seeds.subtract(all.entries(), sifted_out.entries());
    }
    visit.write(TRAPPED, seeds.entries())?;
    visit.report(LOSER_NEWS, &seeds)
}

/// Goes backwards from the seeds, through the candidates and the fouled positions on two shelves.
/// If that reaches more than `most_rows`, it leaves nothing, and says so with `false`.
fn spread(
    host: &mut dyn Host,
    run: &Run<'_>,
    among: [Lists; 2],
    most_rows: u64,
) -> Result<bool, Stop> {
    run.pass(host, "sow seeds", run.loser(), |visit| sow_seeds(visit, among[0]))?;
    let candidates = Pool { shelf: LOSER_POOL, list: among[0], taken: TRAPPED };
    let fouled = Pool { shelf: WINNER_POOL, list: among[1], taken: PERPETUATE };
    let sides = [
        (Join::before(run.winner, LOSER_NEWS), fouled, WINNER_NEWS),
        (Join::before(run.loser(), WINNER_NEWS), candidates, LOSER_NEWS),
    ];
    let mut rows = 0;
    for (join, pool, news) in sides.into_iter().cycle() {
        let grown =
            run.pass(host, "gather traps", join.mover, |visit| join.take(visit, pool, news))?;
        join.source.clear(host);
        rows += grown.0;
        if rows > most_rows {
            [news, TRAPPED].into_iter().for_each(|shelf| shelf.clear(host));
            [LOSER_POOL, WINNER_POOL].into_iter().for_each(|shelf| shelf.clear(host));
            return Ok(false);
        } else if grown.0 == 0 {
            break;
        }
    }
    run.pass(host, "list gathered", run.loser(), |visit| {
        candidates.list_taken(visit)?;
        fouled.list_taken(visit)
    })?;
    candidates.shelf.clear(host);
    let join = Join::after(run.loser(), TRAPPED);
    run.pass(host, "find escapes", run.loser(), |visit| join.take(visit, fouled, WINNER_NEWS))?;
    fouled.shelf.clear(host);
    Ok(true)
}
