//! Pass 2: closing traps, in which the loser must keep up a foul or step out into a loss.
//!
//! Ever more exact tests are put to ever fewer positions. [`gather`] and [`sets`] find those in which the loser
//! may have to foul for ever, in any way. [`suspects`] tells checks from chases, and the [`graph`]
//! follows each hunted piece and the winner's own fouls. docs/solver.md works through an example.

mod aimless;
mod aims;
mod batches;
mod choice;
mod components;
mod describe;
mod gather;
mod graph;
mod guides;
mod join;
pub mod king_steps;
mod mend;
mod moves_into;
mod pool;
mod proof;
mod sets;
mod settle;
mod suspects;
pub mod threats;
mod verdict;

pub use guides::gather_guides;

use super::count;
use super::items::node::Trap;
use super::memory::{
    AFTER_FOUL, AFTER_KINGS_FOUL, CANDIDATES, CHOICES, FOULED, LOSER_NEWS, NEWLY_LOST, OPEN,
    PERPETUATE, PERPETUATE_BY_ANY, SUSPECTS, TRAPPED, TRAPPED_BY_ANY,
};
use super::report::{Positions, Rows};
use super::run::Run;
use super::visit::Visit;
use crate::xiangqi::work::{Host, Stop};

/// Adds the traps that pass 1's seeds have completed to the newly lost positions, and counts them.
pub fn close_traps(host: &mut dyn Host, run: &Run<'_>) -> Result<Positions, Stop> {
    gather::gather(host, run)?;
    sets::follow_escapes(host, run)?;
    let mut positions = 0;
    if run.pass(host, "keep traps", run.loser(), keep_for_each_kind)?.any() {
        // Both kinds close against the wins known so far, as pass 3 has yet to be made.
        positions += close_one_kind(host, run, Trap::Check)?;
        if positions > 0 && !run.finds_distances() {
            run.pass(host, "keep traps", run.loser(), leave_out_check_traps)?;
        }
        positions += close_one_kind(host, run, Trap::Chase)?;
    }
    for shelf in [TRAPPED, PERPETUATE, TRAPPED_BY_ANY, PERPETUATE_BY_ANY] {
        shelf.clear(host);
    }
    Ok(Positions(positions))
}

/// Clears what is kept from one round of traps to the next.
pub fn forget_candidates(host: &mut dyn Host) {
    [AFTER_FOUL, AFTER_KINGS_FOUL].into_iter().for_each(|shelf| shelf.clear(host));
    [CANDIDATES, FOULED].into_iter().for_each(|shelf| shelf.clear(host));
}

fn close_one_kind(host: &mut dyn Host, run: &Run<'_>, trap: Trap) -> Result<u64, Stop> {
    suspects::narrow(host, run, trap)?;
    if trap == Trap::Chase {
        aimless::clear_aimless(host, run)?;
    }
    loop {
        let found = suspects::find(host, run, trap)?;
        if !found.any_trapped {
            return Ok(0);
        }
        // The graph of a check trap takes the rest of the trap on trust, and that may have leant
        // on a suspect that is now cleared. The graph of a chase trap has all of it.
        let any_cleared = found.any_suspect && verdict::examine(host, run, trap)?;
        SUSPECTS.clear(host);
        if trap == Trap::Chase || !any_cleared {
            break;
        }
        CHOICES.clear(host);
        sets::follow_cleared(host, run)?;
    }
    run.pass(host, "close traps", run.loser(), find_not_yet_lost)?;
    if run.finds_distances() {
        guides::propose(host, run, trap)?;
    }
    let closed = run.pass(host, "close traps", run.loser(), make_lost)?;
    LOSER_NEWS.clear(host);
    Ok(closed.0)
}

/// Copies the two sets, so that each kind of trap can start from them. It counts their rows.
fn keep_for_each_kind(visit: &mut Visit<'_>) -> Result<Rows, Stop> {
    visit.copy(PERPETUATE, PERPETUATE_BY_ANY)?;
    visit.copy(TRAPPED, TRAPPED_BY_ANY)
}

/// Results need not wait for pass 3: the check traps are lost, and their perpetuate positions won. A
/// chase trap that this hides has a move to a new win, and so a seed in the next round.
fn leave_out_check_traps(visit: &mut Visit<'_>) -> Result<(), Stop> {
    for (all, closed) in [(TRAPPED_BY_ANY, TRAPPED), (PERPETUATE_BY_ANY, PERPETUATE)] {
        let closed = visit.take_list(closed)?;
        visit.remove_from(all, &closed)?;
    }
    Ok(())
}

/// Makes the loser's news the trapped positions that are not lost already, in a check trap.
fn find_not_yet_lost(visit: &mut Visit<'_>) -> Result<(), Stop> {
    let trapped = visit.take_list(TRAPPED)?;
    let news = visit.not_in(NEWLY_LOST, &trapped)?;
    visit.write(LOSER_NEWS, news.entries())
}

/// Pass 2c: the loser's news are lost in this iteration.
fn make_lost(visit: &mut Visit<'_>) -> Result<Positions, Stop> {
    let news = visit.take_list(LOSER_NEWS)?;
    if news.is_empty() {
        return Ok(Positions(0));
    }
    visit.add_to(NEWLY_LOST, &news)?;
    visit.remove_from(CANDIDATES, &news)?;
    visit.remove_from_plane(OPEN, &news)?;
    Ok(Positions(count::positions(visit, news.entries())))
}
