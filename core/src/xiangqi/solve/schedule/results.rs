//! The schedule for results: stage by stage, every capture at once, and traps only when the
//! sweeps stall.

use crate::xiangqi::solve::memory::{FIRST_OPEN, FIRST_UNWON, WON_MEANWHILE};
use crate::xiangqi::solve::moves::draw_atlas;
use crate::xiangqi::solve::passes::losses::{self, Look};
use crate::xiangqi::solve::passes::sweep::{self, Sweep};
use crate::xiangqi::solve::passes::{fouls, stage, stalemate};
use crate::xiangqi::solve::progress::Progress;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::stages::Stages;
use crate::xiangqi::solve::traps;
use crate::xiangqi::work::{Host, Stop};

/// Makes one sweep of a run over the `whole` table, and says whether the run is over.
pub fn step(host: &mut dyn Host, whole: &Run<'_>, progress: &mut Progress) -> Result<bool, Stop> {
    let stages = Stages::new(whole.blocks);
    let stage = stages.get(progress.finished_stages.into());
    let layout = stage.layout();
    let run = Run { blocks: whole.blocks.over(&layout), ..*whole };

    let is_first = progress.is_in_stage == 0;
    if is_first {
        if stage.number == 0 && !stalemate::may_win(host, whole, progress)? {
            FIRST_UNWON[run.winner as usize].clear(host);
            FIRST_OPEN[run.loser() as usize].clear(host);
            return Ok(true);
        }
        draw_atlas(host, run.blocks)?;
        stage::open(host, &run, &stage)?;
        progress.is_in_stage = 1;
    }
    // The number only shows the progress, so there is no limit to the sweeps.
    progress.iteration = progress.iteration.next().unwrap_or(progress.iteration);
    let has_news = sweep::sweep(host, &run, Sweep { is_first, keeps_wins: progress.rounds > 0 })?;
    if has_news || run.has_fouls() && round_of_traps(host, &run, &mut progress.rounds)? {
        return Ok(false);
    }

    traps::forget_candidates(host);
    stage::close(host, &run, &stage)?;
    progress.finished_stages += 1;
    (progress.is_in_stage, progress.rounds) = (0, 0);
    if stage.is_last() {
        stage::join(host, whole, &stages)?;
    }
    Ok(stage.is_last())
}

/// Closes all traps that the wins so far allow, and says whether there were any.
fn round_of_traps(host: &mut dyn Host, run: &Run<'_>, rounds: &mut u16) -> Result<bool, Stop> {
    let look = if *rounds == 0 {
        fouls::find_fouls(host, run)?;
        Look::Everywhere
    } else {
        Look::Near(WON_MEANWHILE)
    };
    *rounds = rounds.saturating_add(1);
    Ok(losses::find_seeds(host, run, look)? && traps::close_traps(host, run)?.0 > 0)
}
