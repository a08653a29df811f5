//! `canju bearoff probe`.

use std::error::Error;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::{json, text};
use crate::bearoff::{Answer, Criterion, Ranking, Roll, Setup, Tables};
use crate::cli::{Common, Status};

#[derive(Args)]
pub struct Probe {
    /// A Position ID (with or without a Match ID), an XGID, or chequers per point from the
    /// 1-point, the roller's first: 0,1,0,0,1/0,1,1
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    position: Option<String>,
    /// Answer each line of this file; - is standard input
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    /// A table to use, canju's or gnubg's; may be repeated [default: those in the tables' folder,
    /// where three small ones are built the first time]
    #[arg(long, value_name = "FILE")]
    db: Vec<PathBuf>,
    /// Rank the plays of this roll, such as 65 [default: the position's dice, if it has any]
    #[arg(long)]
    roll: Option<Roll>,
    /// What to rank plays by [default: the first of these that the tables can judge]
    #[arg(long, value_enum, ignore_case = true, value_name = "CRITERION")]
    by: Option<By>,
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    /// The highest cubeless money equity
    Equity,
    /// The highest chance of winning
    Win,
    /// The lowest chance of losing a gammon
    Gammon,
    /// The lowest chance of losing a backgammon
    Backgammon,
}

/// Everything that is printed for one position.
pub(super) struct Report<'t> {
    pub(super) setup: Setup,
    pub(super) answer: Answer<'t>,
    pub(super) ranking: Option<Ranking>,
}

impl Report<'_> {
    /// What limits the advice.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(score) = self.setup.score {
            notes.push(format!(
                "The advice is for money play: it ignores the score, {}-{} in a match to {}.",
                score.roller, score.opponent, score.length
            ));
        }
        let board = self.setup.board;
        if self.answer.equities.is_some_and(|equities| equities.decision(self.setup.cube).is_some())
            && (board.roller().can_lose_gammon() || board.opponent().can_lose_gammon())
        {
            notes.push("The cube decision ignores gammons, which are still possible.".to_owned());
        }
        notes
    }
}

impl Probe {
    fn report<'t>(&self, tables: &'t Tables, setup: Setup) -> Result<Report<'t>, crate::Error> {
        let criterion = self.by.map(|by| match by {
            By::Equity => Criterion::Equity,
            By::Win => Criterion::Win,
            By::Gammon => Criterion::SaveGammon,
            By::Backgammon => Criterion::SaveBackgammon,
        });
        let answer = tables.probe(&setup.board)?;
        let plays = |roll| tables.plays(&setup.board, roll, criterion);
        let ranking = match (self.roll, setup.roll) {
            (Some(roll), _) => Some(plays(roll)?),
            // Dice that merely came with the position are no reason to withhold its chances.
            (_, Some(roll)) => match plays(roll) {
                Err(crate::Error::NoBearoffTable(_)) if criterion.is_none() => None,
                ranking => Some(ranking?),
            },
            _ => None,
        };
        Ok(Report { setup, answer, ranking })
    }

    fn tables(&self, common: &Common) -> Result<Tables, Box<dyn Error + Send + Sync>> {
        Ok(if self.db.is_empty() {
            Tables::open_dir(common.dir()?)
        } else {
            Tables::open(&self.db)
        }?)
    }

    pub fn run(self, common: &Common) -> Status {
        let parse = |text: &str| {
            text.parse::<Setup>().map_err(|error| format!("not a backgammon position: {error}"))
        };
        let setup = parse(self.position.as_deref().unwrap_or_default())?;
        let tables = self.tables(common)?;
        let report = self.report(&tables, setup)?;
        let shown =
            if common.json { json::report(&report).to_string() } else { text::page(&report) };
        writeln!(io::stdout(), "{shown}")?;
        Ok(ExitCode::SUCCESS)
    }
}
