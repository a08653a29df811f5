//! The two sets of a trap, and the passes that make them shrink.
//!
//! The *trapped* positions have the loser to move, and the *perpetuate* ones the winner. In a trap,
//! each move from a trapped position loses or leads to a perpetuate one, and each perpetuate
//! position has a move to a trapped one.

use super::join::Join;
use super::moves_into::MovesInto;
use crate::xiangqi::geometry::Way;
use crate::xiangqi::solve::list::List;
use crate::xiangqi::solve::memory::{LOSER_NEWS, PERPETUATE, TRAPPED, WINNER_NEWS};
use crate::xiangqi::solve::moves::{Cursor, inner};
use crate::xiangqi::solve::report::Rows;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop};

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
    let cleared = run.pass(host, "clear trapped", run.loser(), |visit| {
        let join = Join::before(visit.run.loser(), WINNER_NEWS);
        if join.sources(visit)? == 0 {
            return Ok(Rows(0));
        }
        let [cleared, kept] = join.split(visit, TRAPPED)?;
        if !cleared.is_empty() {
            visit.write(TRAPPED, kept.entries())?;
        }
        visit.report(LOSER_NEWS, &cleared)
    })?;
    WINNER_NEWS.clear(host);
    Ok(cleared.any())
}

/// Pass 2b clears each perpetuate position with no move left to a trapped one, and says whether
/// there was any. Those are the new escapes.
fn clear_perpetuate(host: &mut dyn Host, run: &Run<'_>) -> Result<bool, Stop> {
    let cleared = run.pass(host, "clear perpetuate", run.winner, clear_perpetuate_in_block)?;
    LOSER_NEWS.clear(host);
    Ok(cleared.any())
}

fn clear_perpetuate_in_block(visit: &mut Visit<'_>) -> Result<Rows, Stop> {
    /// Looking into one row of news takes about as long as following so many trapped ones together.
    const ROWS_PER_LOOK_UP: usize = 20;
    let [news, trapped] = [LOSER_NEWS, TRAPPED].map(|shelf| Join::before(visit.run.winner, shelf));
    let news_rows = news.sources(visit)?;
    if news_rows == 0 {
        return Ok(Rows(0));
    }
    if news_rows * ROWS_PER_LOOK_UP < trapped.sources(visit)? {
        let doubtful = news.in_list(visit, PERPETUATE)?;
        let cleared = without_reply(visit, &doubtful)?;
        visit.remove_from(PERPETUATE, &cleared)?;
        return visit.report(WINNER_NEWS, &cleared);
    }
    let [kept, cleared] = trapped.split(visit, PERPETUATE)?;
    if !cleared.is_empty() {
        visit.write(PERPETUATE, kept.entries())?;
    }
    visit.report(WINNER_NEWS, &cleared)
}

/// Those of some positions in which the winner has no move to a trapped one, looked up row by row.
fn without_reply<'a>(visit: &mut Visit<'a>, positions: &List<'_>) -> Result<List<'a>, Stop> {
    let run = visit.run;
    let piece = run.layout().inner();
    let mut found = visit.new_list()?;
    let mut cursor = Cursor::new(run.layout());
    let mut replies = MovesInto::new(&run, run.winner, TRAPPED, 0);
    for entry in positions.entries() {
        cursor.seek(visit.row_number(entry.place()));
        replies.find(visit.desk, &cursor)?;
        let mut cells = replies.by_outer_pieces();
        if piece.color == run.winner {
            cells |= inner::joined(piece, Way::Forward, replies.ends, cursor.row.occupied);
        }
        found.push(entry.place(), entry.cells().without(cells).bits());
    }
    Ok(found)
}
