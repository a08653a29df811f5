//! The order of the work: each colour's run in turn, iteration by iteration, and then the encoding.

use super::iteration::Iteration;
use super::memory::{self, GUIDES, LOSSES, SUMMARY};
use super::passes::{finish, losses, prepare, swap, wins};
use super::progress::{self, Progress};
use super::run::Run;
use super::traps;
use crate::xiangqi::index::{Layout, Orientation};
use crate::xiangqi::work::{Blocks, Host, Needs, Stop};
use crate::xiangqi::{Color, Metric, codec};

/// How far a [`Solver::step`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// There is more to do.
    Solved {
        /// The colour whose wins were being looked for.
        winner: Color,
        /// Its wins are known up to this distance.
        plies: u32,
    },
    /// The table is solved and encoded, and [`codec::write_file`] gives its two files.
    Done,
}

/// Builds one table, a step at a time, by its host's [rules](Host::rules). The tables under it must be finished.
///
/// The solver itself never changes: between steps the [`Host`]'s shelves are the whole state. A
/// copy of them is a checkpoint, and empty shelves are the start.
#[derive(Clone, Copy)]
pub struct Solver<'a> {
    blocks: Blocks<'a>,
    /// What its distances count, if it finds any.
    metric: Option<Metric>,
}

impl<'a> Solver<'a> {
    /// A solver for a material in the [stored colour order](crate::xiangqi::Material::canonical).
    pub fn new(layout: &'a Layout, metric: Metric) -> Self {
        Self { blocks: Blocks::new(layout), metric: Some(metric) }
    }

    /// A solver of results alone, which reads only the results of the smaller tables.
    pub fn for_results(layout: &'a Layout) -> Self {
        Self { blocks: Blocks::new(layout), metric: None }
    }

    /// The memory and the storage that it takes.
    pub fn needs(&self) -> Needs {
        super::needs::needs(self.blocks.layout())
    }

    /// The colour and the distance that the shelves have got to, unless they are at the start.
    pub fn progress(&self, host: &mut dyn Host) -> Result<Option<(Color, u32)>, Stop> {
        let progress = Progress::read(host)?;
        let winner = self.winner(progress).unwrap_or(Color::Black);
        Ok((progress != Progress::default()).then(|| (winner, progress.iteration.plies())))
    }

    /// The colour whose run is not yet over. In a symmetric material Black needs none.
    fn winner(&self, progress: Progress) -> Option<Color> {
        Orientation::winners(self.blocks.layout().material())
            .get(usize::from(progress.finished_runs))
            .copied()
    }

    /// Makes one iteration, with the work that comes before the first or after the last. After an
    /// error the shelves are of no more use.
    pub fn step(&self, host: &mut dyn Host) -> Result<Step, Stop> {
        let mut progress = Progress::read(host)?;
        let Some(winner) = self.winner(progress) else { return Ok(Step::Done) };
        let metric = self.metric.unwrap_or(Metric::Dtc);
        let run = Run { blocks: self.blocks, winner, metric, rules: host.rules() };

        let mut goes_on = true;
        if progress.iteration == Iteration::NONE {
            let last_capture = prepare::prepare(host, &run)?;
            goes_on = last_capture.is_some();
            progress.last_capture = last_capture.unwrap_or(Iteration::NONE);
        }
        if goes_on {
            progress.iteration = progress.iteration.next().ok_or(Stop::TooLong)?;
            let has_wins = iterate(host, &run, progress.iteration)?;
            // After an iteration with no win, only a capture or a first trap can start anything new.
            let last_start = progress.last_capture.max(Iteration::FIRST_WITH_TRAPS);
            goes_on = has_wins || progress.iteration < last_start;
        }
        let step = Step::Solved { winner, plies: progress.iteration.plies() };
        if !goes_on {
            encode_distances(host, &run, progress.iteration)?;
            progress =
                Progress { finished_runs: progress.finished_runs + 1, ..Progress::default() };
        }
        progress.write(host)?;
        if self.winner(progress).is_some() {
            return Ok(step);
        }
        encode_results(host, &run)?;
        Ok(Step::Done)
    }
}

/// Makes one iteration, and says whether it has found any win.
fn iterate(host: &mut dyn Host, run: &Run<'_>, iteration: Iteration) -> Result<bool, Stop> {
    let losses = losses::find_losses(host, run, iteration)?;
    let trapped = if losses.has_seeds { traps::close_traps(host, run)? } else { 0 };
    let wins = wins::find_wins(host, run, iteration)?;
    progress::add_to_summary(host, iteration, losses.positions + trapped, &wins)?;
    Ok(wins.positions > 0)
}

/// Ends a run. Only its planes of results stay on the solver's shelves.
fn encode_distances(host: &mut dyn Host, run: &Run<'_>, last: Iteration) -> Result<(), Stop> {
    let has_decided_any = progress::finish_summary(host, last)?;
    if has_decided_any {
        finish::gather_results(host, run, last)?;
        traps::gather_guides(host, run)?;
    }
    memory::OF_ITERATIONS.into_iter().for_each(|shelf| host.clear(shelf));
    codec::encode_losses(host, run.blocks, run.loser(), has_decided_any.then_some(LOSSES))?;
    codec::encode_guides(host, run.blocks, run.winner, GUIDES)?;
    codec::encode_summary(host, run.winner, SUMMARY)?;
    [LOSSES, GUIDES, SUMMARY].into_iter().for_each(|shelf| host.clear(shelf));
    Ok(())
}

fn encode_results(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    let material = run.layout().material();
    if material.is_symmetric() {
        swap::swap_wins(host, run)?;
    }
    for turn in Color::ALL {
        let planes = memory::results(turn);
        if Orientation::turns(material).contains(&turn) {
            codec::encode_results(host, run.blocks, turn, planes)?;
        }
        host.clear(planes.won);
        host.clear(planes.lost);
    }
    Ok(())
}
