//! Answering positions as the options of `canju probe` say.

use canju_core::xiangqi::probe::MOVE_LIMIT;

use super::args::{BudgetArgs, MetricArg, NotationArg, cache_within};
use super::common::{Common, Failure};
use crate::xiangqi::notation::Notation;
use crate::xiangqi::report::{ProbeJson, Probed, move_limit_warning};
use crate::{Error, Generator, Outcome, Position, Tablebase};

/// What is asked of each position.
#[derive(clap::Args)]
pub struct Question {
    /// First solve the tables that are missing
    #[arg(long)]
    generate: bool,
    #[command(flatten)]
    budget: BudgetArgs,
    /// Show the winning line too
    #[arg(long)]
    line: bool,
    #[command(flatten)]
    metric: MetricArg,
    #[command(flatten)]
    notation: NotationArg,
}

pub struct Prober<'a> {
    pub tablebase: Tablebase,
    args: &'a Question,
    /// Whether the line is needed even if it is not shown.
    pub writes_pgn: bool,
    /// Whether the pages of earlier answers stay in memory while a table is built.
    pub is_batch: bool,
}

impl<'a> Prober<'a> {
    pub fn open(common: &Common, args: &'a Question) -> Result<Self, Failure> {
        if let Some(memory) = args.budget.get().memory {
            Tablebase::set_cache_limit(cache_within(memory));
        }
        Ok(Self { tablebase: common.tables()?, args, writes_pgn: false, is_batch: false })
    }

    pub fn notation(&self) -> Notation {
        self.args.notation.get()
    }

    fn generator(&self) -> Generator<'_> {
        let mut budget = self.args.budget.get();
        if self.is_batch {
            budget.memory = budget.memory.map(|memory| memory - cache_within(memory));
        }
        let generator = Generator::new(self.tablebase.path()).metric(self.args.metric.get());
        generator.needed_only(true).budget(budget)
    }

    fn look_up(&self, position: &Position) -> Result<Probed, Error> {
        Probed::look_up(
            &self.tablebase,
            position,
            self.args.metric.get(),
            self.args.line || self.writes_pgn,
        )
    }

    pub fn probe(&self, position: &Position) -> Result<Probed, Failure> {
        let error = match self.look_up(position) {
            Err(error) => error,
            Ok(probed) => return Ok(probed),
        };
        let in_reach = error.missing_build().is_some_and(|build| build.cost().is_some());
        if !in_reach || self.tablebase.path().is_file() {
            Err(error.into())
        } else if self.args.generate {
            super::generate::build(self.generator(), &[position.material()])?;
            Ok(self.look_up(position)?)
        } else {
            Err(format!("{} (or add --generate)", error.with_remedy()).into())
        }
    }

    pub fn json(&self, probed: &Probed) -> ProbeJson {
        let line = probed.line().filter(|_| self.args.line);
        ProbeJson::new(&probed.position, &probed.answer, line.as_deref(), self.args.notation.get())
    }

    /// Whether the loser can repeat straight after the winner's best move.
    pub fn trap_ahead(&self, probed: &Probed) -> bool {
        let (Outcome::Win(_), Some(best)) = (probed.answer.outcome(), probed.answer.best()) else {
            return false;
        };
        let next = self.tablebase.probe(&probed.position.after(best), probed.metric);
        next.is_ok_and(|answer| answer.moves().iter().any(|ranked| ranked.repeats))
    }

    /// A long win is warned of even when its line was not asked for, if the line can be had.
    pub fn warning(&self, probed: &Probed) -> Option<String> {
        let line = probed.line().or_else(|| {
            probed.answer.outcome().plies().filter(|&plies| plies >= MOVE_LIMIT)?;
            self.tablebase.line(&probed.position, probed.metric).ok()
        })?;
        move_limit_warning(&probed.position, &line)
    }
}
