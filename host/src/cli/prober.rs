//! Answering positions as the options of `canju probe` say.

use canju_core::xiangqi::probe::MOVE_LIMIT;

use super::args::{BudgetArgs, LimitArg, MetricArg, NotationArg, RulesArg, cache_within};
use super::common::{Common, Failure};
use super::side_job::{GenerateArgs, SideJob};
use crate::remedy::Build;
use crate::xiangqi::limit::{Limit, Reason};
use crate::xiangqi::notation::Notation;
use crate::xiangqi::report::{ProbeJson, Probed};
use crate::{Detail, Ending, Error, Metric, Position, Rules, Tablebase, Wdl};

/// What is asked of each position.
#[derive(clap::Args)]
pub struct Question {
    #[command(flatten)]
    building: GenerateArgs,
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

    /// Builds the tables that a game from a position can reach: with a metric's distances, or with none.
    fn build(&self, position: &Position, metric: Option<Metric>) -> Result<(), Failure> {
        let mut budget = self.args.budget.get();
        if self.is_batch {
            budget.memory = budget.memory.map(|memory| memory - cache_within(memory));
        }
        let job = SideJob {
            dir: self.tablebase.path(),
            metric,
            rules: self.tablebase.rules(),
            needed_only: true,
            budget,
            max_positions: self.args.building.max_positions,
        };
        job.run(&[position.material()]).map_err(|failure| match failure.downcast::<Error>() {
            Ok(error) => self.args.budget.restate(*error, self.is_batch.into()).into(),
            Err(failure) => failure,
        })
    }

    fn detail(&self) -> Detail {
        Detail::of(self.args.metric.chosen())
    }

    fn look_up(&self, position: &Position, clock: u32) -> Result<Probed, Error> {
        let limit = self.args.limit.get().map(|plies| Limit { plies, clock });
        let with_line = self.args.line || self.writes_pgn;
        Probed::look_up(&self.tablebase, position, self.detail(), limit, with_line)
    }

    /// Answers a position that has had `clock` plies without a capture.
    pub fn probe(&self, position: &Position, clock: u32) -> Result<Probed, Failure> {
        let probed = self.probe_or_build(position, clock)?;
        let lacks_dtc = probed.ranking.limit().is_some_and(|(_, reason)| reason == Reason::NoDtc);
        let wanted = match self.detail() {
            Detail::Distances(metric) if probed.ending() == Some(Ending::NoDistances) => metric,
            Detail::Distances(_) | Detail::Most if lacks_dtc => Metric::Dtc,
            _ => return Ok(probed),
        };
        if !self.args.building.generate || self.tablebase.path().is_file() {
            return Ok(probed);
        }
        self.build(position, Some(wanted))?;
        Ok(self.look_up(position, clock)?)
    }

    fn probe_or_build(&self, position: &Position, clock: u32) -> Result<Probed, Failure> {
        let error = match self.look_up(position, clock) {
            Err(error) => error,
            Ok(probed) => return Ok(probed),
        };
        let in_reach = error.missing_build().filter(|build| build.cost().is_some());
        let Some(Build { metric, .. }) = in_reach.filter(|_| !self.tablebase.path().is_file())
        else {
            return Err(error.into());
        };
        if self.args.building.generate {
            self.build(position, metric)?;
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
        let best = probed.best().filter(|_| probed.ranking.table().wdl() == Wdl::Win);
        let Some((best, metric)) = best.zip(probed.ranking.metric()) else { return false };
        let next = self.tablebase.probe(&probed.position.after(best), metric);
        next.is_ok_and(|answer| answer.moves().iter().any(|ranked| ranked.repeats))
    }

    /// A long win is warned of even when its line was not asked for, if the line can be had.
    pub fn warning(&self, probed: &Probed) -> Option<String> {
        let line = probed.line().or_else(|| {
            probed.ranking.table().plies().filter(|&plies| plies >= MOVE_LIMIT)?;
            self.tablebase.line(&probed.position, probed.ranking.metric()?).ok()
        })?;
        Some(probed.warning(&line)? + "; --limit says whether it is")
    }

    /// How to get the tables that would settle an unknown verdict.
    pub fn advice(&self, probed: &Probed) -> Option<String> {
        let rules = match probed.ranking.limit()?.1 {
            Reason::NoDtc | Reason::NoDistances => self.tablebase.rules(),
            Reason::Traps => Rules::NoFouls,
            _ => return None,
        };
        let tables = Some(self.tablebase.path()).filter(|path| !path.is_file());
        let material = probed.position.material().canonical();
        let build = Build { material, metric: Some(Metric::Dtc), rules, tables: Some(tables?) };
        Some(format!("one more table would tell more: {}", build.advice()))
    }
}
