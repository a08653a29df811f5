//! The schedule for distances: each capture and each trap in the iteration that is its due.

use crate::xiangqi::codec;
use crate::xiangqi::solve::iteration::Iteration;
use crate::xiangqi::solve::memory::{GUIDES, LOSSES, NEWLY_WON, SUMMARY};
use crate::xiangqi::solve::moves::draw_atlas;
use crate::xiangqi::solve::passes::losses::{self, Look};
use crate::xiangqi::solve::passes::wins;
use crate::xiangqi::solve::passes::{finish, fouls, stalemate, waiting};
use crate::xiangqi::solve::progress::Progress;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::{summary, traps};
use crate::xiangqi::work::{Host, Stop};

/// Makes one iteration of a run, and says whether the run is over.
pub fn step(host: &mut dyn Host, run: &Run<'_>, progress: &mut Progress) -> Result<bool, Stop> {
    if progress.iteration == Iteration::NONE {
        if !stalemate::may_win(host, run, progress)? {
            finish::clear_bounds(host, run);
            return encode(host, run, Iteration::NONE).map(|()| true);
        }
        progress.last_capture = waiting::start(host, run)?;
        draw_atlas(host, run.blocks)?;
    }
    progress.iteration = progress.iteration.next().ok_or(Stop::TooLong)?;
    let has_wins = iterate(host, run, progress.iteration)?;
    // After an iteration with no win, only a capture or a first trap can start anything new.
    let last_start = progress.last_capture.max(Iteration::FIRST_WITH_TRAPS);
    let is_over = !has_wins && progress.iteration >= last_start;
    if is_over {
        finish::narrow_bounds(host, run)?;
        encode(host, run, progress.iteration)?;
    }
    Ok(is_over)
}

/// Makes one iteration, and says whether it has found any win.
fn iterate(host: &mut dyn Host, run: &Run<'_>, iteration: Iteration) -> Result<bool, Stop> {
    let seeks_traps = run.has_fouls() && iteration >= Iteration::FIRST_WITH_TRAPS;
    let look = if iteration == Iteration::FIRST {
        Look::Everywhere
    } else if seeks_traps && iteration == Iteration::FIRST_WITH_TRAPS {
        fouls::find_fouls(host, run)?;
        Look::Everywhere
    } else {
        Look::Near(NEWLY_WON)
    };
    let find = if seeks_traps { losses::find_losses_and_seeds } else { losses::find_losses };
    let losses = find(host, run, look, iteration)?;
    let trapped = if losses.has_seeds { traps::close_traps(host, run)?.0 } else { 0 };
    let wins = wins::find_wins(host, run, iteration)?;
    summary::add(host, iteration, losses.positions + trapped, &wins)?;
    Ok(wins.positions > 0)
}

/// Ends a run, and leaves only its sections on the shelves.
fn encode(host: &mut dyn Host, run: &Run<'_>, last: Iteration) -> Result<(), Stop> {
    traps::forget_candidates(host);
    let has_decided_any = summary::finish(host, last)?;
    if has_decided_any {
        finish::gather_losses(host, run, last)?;
        traps::gather_guides(host, run)?;
    }
    let losses = has_decided_any.then_some(LOSSES.untyped());
    codec::encode_losses(host, run.blocks, run.loser(), losses)?;
    codec::encode_guides(host, run.blocks, run.winner, GUIDES.untyped())?;
    codec::encode_summary(host, run.winner, SUMMARY.untyped())?;
    LOSSES.clear(host);
    GUIDES.clear(host);
    SUMMARY.clear(host);
    Ok(())
}
