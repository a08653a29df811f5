//! Answering positions as the options of `canju probe` say.

use canju_core::xiangqi::probe::MOVE_LIMIT;
use canju_report::{Depth, ProbeJson, Probed};
use canju_tables::limit::Reason;
use canju_tables::remedy::Build;
use canju_tables::{Detail, Ending, Error, Metric, Position, Query, Rules, Tablebase};
use canju_text::Game;
use canju_text::language::{Words, words};
use canju_text::notation::Notation;

use super::args::{BudgetArgs, LimitArg, MetricArg, NotationArg, RulesArg, cache_within};
use super::common::{Common, Failure};
use super::side_job::{GenerateArgs, SideJob};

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
    pub notation: NotationArg,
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
            tables: &self.tablebase,
            metric,
            needed_only: true,
            budget,
            max_positions: self.args.building.max_positions,
        };
        job.run(&[position.material()]).map_err(|failure| match failure.downcast::<Error>() {
            Ok(error) => self.args.budget.restate(*error, self.is_batch.into()).into(),
            Err(failure) => failure,
        })
    }

    pub fn detail(&self) -> Detail {
        Detail::of(self.args.metric.chosen())
    }

    fn look_up(&self, game: &Game) -> Result<Probed, Error> {
        let query = Query::new(game).detail(self.detail()).limit_if_any(self.args.limit.get());
        let depth = match (self.args.line || self.writes_pgn, self.is_batch) {
            (true, _) => Depth::Line,
            (false, true) => Depth::Moves,
            (false, false) => Depth::Delay,
        };
        Probed::look_up(&self.tablebase, &query, depth)
    }

    /// Answers a game's last position.
    pub fn probe(&self, game: &Game) -> Result<Probed, Failure> {
        let probed = self.probe_or_build(game)?;
        let lacks_dtc = probed.ranking.limit().is_some_and(|(_, reason)| reason == Reason::NoDtc)
            && (probed.is_limit_named || !probed.is_bare);
        let wanted = match self.detail() {
            Detail::Distances(metric) if probed.ending() == Some(Ending::NoDistances) => metric,
            Detail::Distances(_) | Detail::Most if lacks_dtc => Metric::Dtc,
            _ => return Ok(probed),
        };
        if !self.args.building.generate || self.tablebase.path().is_file() {
            return Ok(probed);
        }
        self.build(game.position(), Some(wanted))?;
        Ok(self.look_up(game)?)
    }

    fn probe_or_build(&self, game: &Game) -> Result<Probed, Failure> {
        let error = match self.look_up(game) {
            Err(error) => error,
            Ok(probed) => return Ok(probed),
        };
        let in_reach = error.missing_build().filter(|build| build.cost().is_some());
        let Some(Build { metric, .. }) = in_reach.filter(|_| !self.tablebase.path().is_file())
        else {
            return Err(error.into());
        };
        if self.args.building.generate {
            self.build(game.position(), metric)?;
            Ok(self.look_up(game)?)
        } else {
            Err(words!("{} (or add --generate)", "{:#}（或者加 --generate）", error.explained())
                .into())
        }
    }

    pub fn json(&self, probed: &Probed) -> ProbeJson {
        ProbeJson::of(probed, self.args.line, self.args.notation.get())
    }

    /// A long win is warned of even when its line was not asked for, if the line can be had.
    pub fn warning(&self, probed: &Probed) -> Option<Words> {
        probed.ranking.limit().is_none().then_some(())?;
        let line = probed.line().or_else(|| {
            probed.ranking.table().plies().filter(|&plies| plies >= MOVE_LIMIT)?;
            self.tablebase.line(&probed.position, probed.ranking.metric()?).ok()
        })?;
        let warning = probed.warning(&line)?;
        Some(words!(
            "{warning}; leave out --limit 0 to see whether it is",
            "{warning:#}；去掉 --limit 0 即可确定"
        ))
    }

    /// How to get the tables that would settle an unknown verdict.
    pub fn advice(&self, probed: &Probed) -> Option<Words> {
        let rules = match probed.ranking.limit()?.1 {
            _ if probed.is_bare && !probed.is_limit_named || probed.ranking.is_study() => {
                return None;
            }
            Reason::NoDtc | Reason::NoDistances => self.tablebase.rules(),
            Reason::Traps => Rules::NoFouls,
            _ => return None,
        };
        let tables = Some(self.tablebase.path()).filter(|path| !path.is_file());
        let material = probed.position.material().canonical();
        let build = Build { material, metric: Some(Metric::Dtc), rules, tables: Some(tables?) };
        Some(words!(
            "one more table would tell more: {}",
            "再有一个残局库就能知道得更多：{:#}",
            build.advice()
        ))
    }
}
