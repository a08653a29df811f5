//! The passes before and after the iterations of a [stage](crate::xiangqi::solve::stages).

use crate::xiangqi::Color;
use crate::xiangqi::solve::line::Lines;
use crate::xiangqi::solve::memory::{
    AHEAD, FIRST_OPEN, FIRST_UNWON, LOST, OPEN, STAGES_LOST, STAGES_WON, UNWON, WON,
};
use crate::xiangqi::solve::moves::without;
use crate::xiangqi::solve::run::Run;
use crate::xiangqi::solve::shelf::Planes;
use crate::xiangqi::solve::stages::{Stage, Stages};
use crate::xiangqi::solve::visit::Visit;
use crate::xiangqi::work::{Host, Stop, tuned};

/// Fills the planes of a stage's run. The pawn's steps out of the stage count as captures do.
pub fn open(host: &mut dyn Host, run: &Run<'_>, stage: &Stage<'_>) -> Result<(), Stop> {
    run.pass(host, "open a stage", run.winner, |visit| {
        let [first_unwon, first_open] = first_planes(run);
        let unwon = visit.take_plane_part(first_unwon, stage.number)?;
        let open = visit.take_plane_part(first_open, stage.number)?;
        let ahead = visit.open(AHEAD)?;
        if !ahead.is_empty {
            let ahead = visit.read(ahead)?;
            let is_winners = stage.owner() == Some(run.winner);
            let own = if is_winners { &mut *unwon } else { &mut *open };
            stage.each_advance(|here, there| {
                own[here].iter_mut().zip(&ahead[there..]).for_each(|(own, ahead)| *own &= !ahead);
            });
            if !is_winners {
                visit.write_plane_part(first_open, stage.number, open)?;
            }
        }
        visit.write_plane_part(first_unwon, stage.number, &[])?;
        visit.write_plane(UNWON, unwon)?;
        visit.write_plane(OPEN, open)
    })?;
    AHEAD.clear(host);
    Ok(())
}

fn first_planes(run: &Run<'_>) -> [Planes; 2] {
    [FIRST_UNWON[run.winner as usize], FIRST_OPEN[run.loser() as usize]]
}

fn result_planes(run: &Run<'_>) -> [Planes; 2] {
    [WON[run.winner as usize], LOST[run.loser() as usize]]
}

/// Keeps what a stage's run has found to be won and lost.
pub fn close(host: &mut dyn Host, run: &Run<'_>, stage: &Stage<'_>) -> Result<(), Stop> {
    run.pass(host, "close a stage", run.winner, |visit| close_block(visit, stage))
}

tuned! {
    fn close_block(visit: &mut Visit<'_>, stage: &Stage<'_>) -> Result<(), Stop> {
        let run = visit.run;
        let [_, first_open] = first_planes(&run);
        let won = visit.new_plane()?;
        for line in Lines::new(&run.blocks, visit.block) {
            line.fill_legal(run.winner, won);
        }
        let lost = visit.take_plane_part(first_open, stage.number)?;
        let [unwon, open] = [visit.open(UNWON)?, visit.open(OPEN)?];
        without(won, visit.read(unwon)?);
        without(lost, visit.read(open)?);
        if !stage.is_last() {
            let is_winners = stage.owner() == Some(run.winner);
            visit.write_plane(AHEAD, if is_winners { lost } else { visit.read(unwon)? })?;
        }

        // Black's run, which comes second, need not look at what Red wins.
        let material = run.layout().material();
        if run.winner == Color::Red && material.has_attacker(Color::Black) && !material.is_symmetric() {
            let reds_open = FIRST_OPEN[Color::Red as usize];
            let open = visit.take_plane_part(reds_open, stage.number)?;
            without(open, won);
            visit.write_plane_part(reds_open, stage.number, open)?;
        }

        let [all_won, all_lost] =
            if stage.is_whole_table() { result_planes(&run) } else { [STAGES_WON, STAGES_LOST] };
        visit.write_plane_part(first_open, stage.number, &[])?;
        visit.write(UNWON, &[])?;
        visit.write(OPEN, &[])?;
        visit.write_plane_part(all_won, stage.number, won)?;
        visit.write_plane_part(all_lost, stage.number, lost)
    }
}

/// Puts the results of all stages together, for a run over the whole table.
pub fn join(host: &mut dyn Host, run: &Run<'_>, stages: &Stages<'_>) -> Result<(), Stop> {
    if stages.count() == 1 {
        return Ok(());
    }
    for (parts, whole) in [STAGES_WON, STAGES_LOST].into_iter().zip(result_planes(run)) {
        run.pass(host, "join the stages", run.winner, |visit| {
            let plane = visit.new_plane()?;
            for stage in stages.all() {
                let part = visit.open_part(parts, stage.number)?;
                let mut rows = visit.read(part)?;
                for stretch in stage.stretches() {
                    match rows.split_off(..stretch.len()) {
                        Some(rows) => plane[stretch].copy_from_slice(rows),
                        None => plane[stretch].fill(0),
                    }
                }
                visit.close(part);
                visit.write_plane_part(parts, stage.number, &[])?;
            }
            visit.write_plane(whole, plane)
        })?;
    }
    Ok(())
}
