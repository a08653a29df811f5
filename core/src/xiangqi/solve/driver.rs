//! The order of the work: the set-up, each colour's run by one of the two schedules, and the encoding.

use super::memory::{self, LOST, PROGRESS, WON};
use super::passes::{setup, swap};
use super::progress::Progress;
use super::run::Run;
use super::schedule::{distances, results};
use super::stages::Stages;
use crate::xiangqi::index::{Layout, Orientation};
use crate::xiangqi::work::{Blocks, Host, Needs, Stop, view};
use crate::xiangqi::{Color, Metric, codec};

/// How far a [`Solver::step`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// There is more to do.
    Solved {
        /// The colour whose wins were being looked for.
        winner: Color,
        /// Its wins are known up to this distance. For results alone it only counts the iterations,
        /// as twice their number less one. It is 0 for a step that made no iteration.
        plies: u32,
    },
    /// The table is solved and encoded, and [`codec::write_file`] gives its files.
    Done,
}

/// A part of the work, of one step or many.
#[derive(Clone, Copy)]
enum Phase {
    /// Legality and captures with one side to move.
    SetUp(Color),
    /// The search for one colour's wins.
    Run(Color),
    /// Encoding the results. Each run encodes its own distances.
    Encode,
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
    /// It changes with the list of shelves. A checkpoint is of use only to a solver with the same.
    pub const SHELVES: u64 = memory::DIGEST;

    /// A solver of results and distances, for a material in the
    /// [stored colour order](crate::xiangqi::Material::canonical). For DTC it reads only the results
    /// of the smaller tables.
    pub fn new(layout: &'a Layout, metric: Metric) -> Self {
        Self { blocks: Blocks::new(layout), metric: Some(metric) }
    }

    /// A solver of results alone, which reads only the results of the smaller tables.
    pub fn for_results(layout: &'a Layout) -> Self {
        Self { blocks: Blocks::new(layout), metric: None }
    }

    /// The memory and the storage that it takes.
    pub fn needs(&self) -> Needs {
        super::needs::needs(self.blocks, self.metric)
    }

    /// The colour and the distance that the shelves have got to, unless they are at the start.
    pub fn progress(&self, host: &mut dyn Host) -> Result<Option<(Color, u32)>, Stop> {
        let progress = read_progress(host)?;
        Ok((progress != Progress::default()).then(|| self.reached(progress)))
    }

    /// A rough share of the work that the shelves have done, from 0 to 1.
    pub fn share_done(&self, host: &mut dyn Host) -> Result<f64, Stop> {
        let progress = read_progress(host)?;
        let stages = Stages::new(self.blocks).count();
        let of_run = if self.metric.is_none() && stages > 1 {
            f64::from(progress.finished_stages) / stages as f64
        } else {
            // How many iterations there will be is not known, but the first ones cost the most.
            let iterations = f64::from(progress.iteration.0);
            iterations / (iterations + 15.0)
        };
        Ok(match self.phase(progress) {
            Some(Phase::SetUp(Color::Red)) => 0.0,
            Some(Phase::SetUp(Color::Black)) => 0.05,
            Some(Phase::Run(Color::Red)) => 0.1 + 0.55 * of_run,
            Some(Phase::Run(Color::Black)) => 0.65 + 0.25 * of_run,
            Some(Phase::Encode) => 0.9,
            None => 1.0,
        })
    }

    fn reached(&self, progress: Progress) -> (Color, u32) {
        match self.phase(progress) {
            Some(Phase::SetUp(_)) => (Color::Red, 0),
            Some(Phase::Run(winner)) => (winner, progress.iteration.plies()),
            Some(Phase::Encode) | None => (Color::Black, progress.iteration.plies()),
        }
    }

    /// The phase that is not yet over. In a symmetric material Black needs no run.
    fn phase(&self, progress: Progress) -> Option<Phase> {
        let runs =
            Orientation::winners(self.blocks.layout().material()).iter().copied().map(Phase::Run);
        let mut phases =
            Color::ALL.map(Phase::SetUp).into_iter().chain(runs).chain([Phase::Encode]);
        phases.nth(progress.finished_phases.into())
    }

    /// Makes one iteration, or the work that comes before or after those. After an error the shelves
    /// are of no more use.
    pub fn step(&self, host: &mut dyn Host) -> Result<Step, Stop> {
        let mut progress = read_progress(host)?;
        let Some(phase) = self.phase(progress) else { return Ok(Step::Done) };
        let rules = host.rules();
        let run = |winner| Run { blocks: self.blocks, winner, metric: self.metric, rules };
        let is_over = match phase {
            Phase::SetUp(turn) => {
                let decided = setup::set_up(host, &run(turn))?;
                progress.wins_below[turn as usize] |= u16::from(decided.any_wins);
                progress.wins_below[!turn as usize] |= u16::from(decided.any_loses);
                true
            }
            Phase::Run(winner) if self.metric.is_some() => {
                distances::step(host, &run(winner), &mut progress)?
            }
            Phase::Run(winner) => results::step(host, &run(winner), &mut progress)?,
            Phase::Encode => encode_results(host, &run(Color::Red)).map(|()| true)?,
        };
        let (winner, plies) = self.reached(progress);
        if is_over {
            progress.finished_phases += 1;
            // The last run's iteration stays, to tell how far the table is.
            if !matches!(self.phase(progress), Some(Phase::Encode)) {
                progress = progress.at_start_of_phase();
            }
        }
        host.alone("progress", 0, &mut |desk, _| {
            desk.write(PROGRESS.key(0), bytemuck::bytes_of(&progress))
        })?;
        Ok(if self.phase(progress).is_some() { Step::Solved { winner, plies } } else { Step::Done })
    }
}

fn read_progress(host: &mut dyn Host) -> Result<Progress, Stop> {
    let mut progress = Progress::default();
    host.alone("progress", 0, &mut |desk, _| {
        desk.open(0, PROGRESS.key(0))?;
        progress = view(desk.bytes(0))?.first().copied().unwrap_or_default();
        Ok(())
    })?;
    Ok(progress)
}

fn encode_results(host: &mut dyn Host, run: &Run<'_>) -> Result<(), Stop> {
    let material = run.layout().material();
    if material.is_symmetric() {
        swap::swap_wins(host, run)?;
    }
    for turn in Color::ALL {
        if Orientation::turns(material).contains(&turn) {
            codec::encode_results(host, run.blocks, turn, memory::results(turn))?;
        }
        WON[turn as usize].clear(host);
        LOST[turn as usize].clear(host);
    }
    Ok(())
}
