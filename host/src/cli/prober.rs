//! Answering positions as the options of `canju probe` say.

use canju_core::xiangqi::probe::MOVE_LIMIT;

use super::args::{BudgetArgs, LimitArg, MetricArg, NotationArg, RulesArg, cache_within};
use super::common::{Common, Failure};
use crate::remedy::Build;
use crate::xiangqi::limit::{Limit, Reason};
use crate::xiangqi::notation::Notation;
use crate::xiangqi::report::{ProbeJson, Probed};
use crate::{Error, Generator, Metric, Outcome, Position, Rules, Tablebase};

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
    #[command(flatten)]
    rules: RulesArg,
    #[command(flatten)]
    limit: LimitArg,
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
        Ok(Self {
            tablebase: common.tables(&args.rules)?,
            args,
            writes_pgn: false,
            is_batch: false,
        })
    }

    pub fn notation(&self) -> Notation {
        self.args.notation.get()
    }

    fn generator(&self) -> Generator<'_> {
        let mut budget = self.args.budget.get();
        if self.is_batch {
            budget.memory = budget.memory.map(|memory| memory - cache_within(memory));
        }
        let generator = Generator::new(self.tablebase.path())
            .rules(self.tablebase.rules())
            .metric(self.args.metric.get());
        generator.needed_only(true).budget(budget)
    }

    fn look_up(&self, position: &Position, clock: u32) -> Result<Probed, Error> {
        let limit = self.args.limit.get().map(|plies| Limit { plies, clock });
        let with_line = self.args.line || self.writes_pgn;
        Probed::look_up(&self.tablebase, position, self.args.metric.get(), limit, with_line)
    }

    /// Answers a position that has had `clock` plies without a capture.
    pub fn probe(&self, position: &Position, clock: u32) -> Result<Probed, Failure> {
        let probed = self.probe_or_build(position, clock)?;
        let lacks_dtc = probed.limited.as_ref().is_some_and(|it| it.reason() == Reason::NoDtc);
        if lacks_dtc && self.args.generate && !self.tablebase.path().is_file() {
            super::generate::build(self.generator().metric(Metric::Dtc), &[position.material()])?;
            return Ok(self.look_up(position, clock)?);
        }
        Ok(probed)
    }

    fn probe_or_build(&self, position: &Position, clock: u32) -> Result<Probed, Failure> {
        let error = match self.look_up(position, clock) {
            Err(error) => error,
            Ok(probed) => return Ok(probed),
        };
        let in_reach = error.missing_build().is_some_and(|build| build.cost().is_some());
        if !in_reach || self.tablebase.path().is_file() {
            Err(error.into())
        } else if self.args.generate {
            super::generate::build(self.generator(), &[position.material()])?;
            Ok(self.look_up(position, clock)?)
        } else {
            Err(format!("{} (or add --generate)", error.with_remedy()).into())
        }
    }

    pub fn json(&self, probed: &Probed) -> ProbeJson {
        ProbeJson::of(probed, self.args.line, self.args.notation.get())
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
        Some(probed.warning(&line)? + "; --limit says whether it is")
    }

    /// How to get the tables that would settle an unknown verdict.
    pub fn advice(&self, probed: &Probed) -> Option<String> {
        let rules = match probed.limited.as_ref()?.reason() {
            Reason::NoDtc => self.tablebase.rules(),
            Reason::Traps => Rules::NoFouls,
            _ => return None,
        };
        let tables = Some(self.tablebase.path()).filter(|path| !path.is_file());
        let material = probed.position.material().canonical();
        let build = Build { material, metric: Some(Metric::Dtc), rules, tables: Some(tables?) };
        Some(format!("one more table would tell more: {}", build.advice()))
    }
}
