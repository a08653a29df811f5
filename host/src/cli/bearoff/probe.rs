//! `canju bearoff probe`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use super::json::ProbeJson;
use super::report::Report;
use super::text;
use crate::Error;
use crate::bearoff::{Criterion, Roll, Setup, Tables};
use crate::cli::common::{Common, Failure, Status, describe};
use crate::cli::output::{ErrorJson, is_standard, print};
use crate::json::to_json;
use crate::xiangqi::notation::Lines;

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

impl Probe {
    fn report<'t>(&self, tables: &'t Tables, setup: Setup) -> Result<Report<'t>, Error> {
        let criterion = self.by.map(|by| match by {
            By::Equity => Criterion::Equity,
            By::Win => Criterion::Win,
            By::Gammon => Criterion::SaveGammon,
            By::Backgammon => Criterion::SaveBackgammon,
        });
        Report::new(tables, setup, self.roll, criterion)
    }

    fn tables(&self, common: &Common) -> Result<Tables, Failure> {
        Ok(if self.db.is_empty() {
            Tables::open_dir(common.dir()?)
        } else {
            Tables::open(&self.db)
        }?)
    }

    fn batch(&self, common: &Common, path: &Path) -> Status {
        let name = if is_standard(path) { Path::new("standard input") } else { path };
        let input: Box<dyn Read> = if is_standard(path) {
            Box::new(io::stdin().lock())
        } else {
            Box::new(File::open(path).map_err(Error::io("read", path))?)
        };
        let tables = self.tables(common)?;
        let mut lines = Lines::new(input).map_err(Error::io("read", name))?;
        let as_json = common.json || !io::stdout().is_terminal();
        let mut number = 0;
        let mut status = ExitCode::SUCCESS;
        while let Some(line) = lines.next_line().map_err(Error::io("read", name))? {
            number += 1;
            let report =
                match line.as_ref().map(|line| line.split('#').next().unwrap_or_default().trim()) {
                    Ok("") => continue,
                    Ok(text) => parse(text).and_then(|setup| Ok(self.report(&tables, setup)?)),
                    Err(error) => Err(error.to_string().into()),
                };
            if report.is_err() {
                status = ExitCode::FAILURE;
            }
            print(
                match report {
                    Ok(report) if as_json => to_json(&ProbeJson::new(&report)),
                    Ok(report) => text::line(&report),
                    Err(error) if as_json => {
                        to_json(&ErrorJson { error: describe(&error), input_line: number })
                    }
                    Err(error) => format!("error: line {number}: {}", describe(&error)),
                } + "\n",
            )?;
        }
        Ok(status)
    }

    pub fn run(self, common: &Common) -> Status {
        if let Some(path) = &self.batch {
            return self.batch(common, path);
        }
        let setup = parse(self.position.as_deref().unwrap_or_default())?;
        let tables = self.tables(common)?;
        let report = self.report(&tables, setup)?;
        print(
            if common.json { to_json(&ProbeJson::new(&report)) } else { text::page(&report) }
                + "\n",
        )?;
        Ok(ExitCode::SUCCESS)
    }
}

fn parse(text: &str) -> Result<Setup, Failure> {
    text.parse().map_err(|error| format!("not a backgammon position: {error}").into())
}

/// What `bearoff probe --json` prints.
pub fn probe_json(tables: &Tables, setup: Setup, roll: Option<Roll>) -> Result<String, Error> {
    Ok(to_json(&ProbeJson::new(&Report::new(tables, setup, roll, None)?)))
}
