//! `canju bearoff probe`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use canju_report::to_json;
use canju_tables::Error;
use canju_tables::bearoff::{
    Criterion, Hypergammon, MatchEquityTable, PositionError, Roll, Setup, Tables,
};
use canju_text::notation::Lines;
use canju_text::notation::text::fold;
use clap::{Args, ValueEnum};

use super::entries::Entries;
use super::hypergammon::{self, HyperReport};
use super::json::ProbeJson;
use super::progress::Progress;
use super::report::{Order, Question, Report, Solving};
use super::rules::RuleArgs;
use super::text;
use crate::commands::args::parse_size;
use crate::commands::common::{Common, Failure, Status, describe};
use crate::commands::output::{ErrorJson, is_standard, print};

#[derive(Args)]
#[command(after_long_help = MatchEquityTable::NOTICE)]
pub struct Probe {
    /// A Position ID (with or without a Match ID), an XGID, an OGID, any text that holds them, or chequers
    /// per point from the 1-point, the roller's first: 0,1,0,0,1/0,1,1. - reads a paste from
    /// standard input
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    #[arg(allow_hyphen_values = true, value_parser = not_an_option)]
    position: Option<String>,
    /// The other words of a text that was not put in quotes
    #[arg(hide = true)]
    rest: Vec<String>,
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
    /// What to rank plays by [default: the first of these that can be judged]
    #[arg(long, value_enum, ignore_case = true, value_name = "CRITERION")]
    by: Option<By>,
    /// Solve the position exactly, however large [default: small positions are solved, and the
    /// others estimated]
    #[arg(long)]
    exact: bool,
    /// Never solve or estimate: answer from the tables alone
    #[arg(long, conflicts_with_all = ["exact", "met"])]
    tables_only: bool,
    /// The most memory for solving, such as 2G [default: what is free]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    memory: Option<u64>,
    /// Read the position as one of hypergammon, with so many chequers a side
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=3))]
    hypergammon: Option<u8>,
    #[command(flatten)]
    rules: RuleArgs,
}

/// What answers.
enum Oracle {
    Races(Tables),
    Hypergammon(Hypergammon),
}

/// How an answer is printed.
#[derive(Clone, Copy)]
enum Form {
    Json,
    Line,
    Page,
}

/// An XGID without its label starts with a hyphen, but so does a mistyped option.
fn not_an_option(text: &str) -> Result<String, String> {
    if text.len() > 1 && text.starts_with('-') && !text.contains(':') {
        return Err("there is no such option".to_owned());
    }
    Ok(text.to_owned())
}

#[derive(Clone, Copy, ValueEnum)]
enum By {
    /// The highest equity with the cube in play, at the score
    Cubeful,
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
    fn question(&self) -> Result<Question, Error> {
        let mut solver = self.rules.solver()?;
        if let Some(bytes) = self.memory {
            solver = solver.memory(bytes);
        }
        let solving = match (self.exact, self.tables_only) {
            (true, _) => Solving::Always,
            (_, true) => Solving::Never,
            _ => Solving::IfSmall,
        };
        let order = self.by.map(|by| match by {
            By::Cubeful => Order::Cubeful,
            By::Equity => Order::Cubeless(Criterion::Equity),
            By::Win => Order::Cubeless(Criterion::Win),
            By::Gammon => Order::Cubeless(Criterion::SaveGammon),
            By::Backgammon => Order::Cubeless(Criterion::SaveBackgammon),
        });
        Ok(Question { roll: self.roll, order, solving, solver })
    }

    fn parse(&self, text: &str) -> Result<Setup, Failure> {
        let setup = parse(text).map_err(|error| format!("not a backgammon position: {error}"))?;
        Ok(self.rules.apply(setup))
    }

    fn answer(
        &self,
        oracle: &Oracle,
        setup: Setup,
        question: &Question,
        form: Form,
    ) -> Result<String, Error> {
        let tables = match oracle {
            Oracle::Races(tables) => tables,
            Oracle::Hypergammon(table) => {
                let report = HyperReport::new(table, setup, question)?;
                return Ok(match form {
                    Form::Json => to_json(&ProbeJson::of_hypergammon(&report)),
                    Form::Line => report.line(),
                    Form::Page => report.page(),
                });
            }
        };
        let progress = self.exact.then(|| Progress::new(setup.board.to_string()));
        let report = Report::new(tables, setup, question, |done, total| {
            progress.iter().for_each(|progress| progress.show(done, total));
        })?;
        Ok(match form {
            Form::Json => to_json(&ProbeJson::new(&report)),
            Form::Line => text::line(&report),
            Form::Page => text::page(&report),
        })
    }

    fn oracle(&self, common: &Common) -> Result<Oracle, Failure> {
        Ok(match self.hypergammon {
            Some(chequers) => Oracle::Hypergammon(hypergammon::open(common, &self.db, chequers)?),
            None if self.db.is_empty() => {
                Oracle::Races(Tables::open_dir(common.dir()?)?.and(common.other_dirs())?)
            }
            None => Oracle::Races(Tables::open(&self.db)?),
        })
    }

    fn batch(&self, common: &Common, path: &Path) -> Status {
        let name = if is_standard(path) { Path::new("standard input") } else { path };
        let input: Box<dyn Read> = if is_standard(path) {
            Box::new(io::stdin().lock())
        } else {
            Box::new(File::open(path).map_err(Error::io("read", path))?)
        };
        let question = self.question()?;
        let oracle = self.oracle(common)?;
        let as_json = common.json || !io::stdout().is_terminal();
        let form = if as_json { Form::Json } else { Form::Line };
        let mut status = ExitCode::SUCCESS;
        let mut entries = Entries::new(Lines::new(input).map_err(Error::io("read", name))?);
        while let Some((number, entry)) = entries.next().map_err(Error::io("read", name))? {
            let setup = entry.map_err(Failure::from).and_then(|text| self.parse(&text));
            let report = setup.and_then(|setup| Ok(self.answer(&oracle, setup, &question, form)?));
            if report.is_err() {
                status = ExitCode::FAILURE;
            }
            print(
                match report {
                    Ok(answer) => answer,
                    Err(error) if as_json => to_json(&ErrorJson {
                        error: describe(&error).to_string(),
                        input_line: number,
                    }),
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
        let setup = match self.position.as_deref().unwrap_or_default() {
            "-" if self.rest.is_empty() => self.parse(&pasted()?)?,
            first => self.parse(&format!("{first} {}", self.rest.join(" ")))?,
        };
        let question = self.question()?;
        let form = if common.json { Form::Json } else { Form::Page };
        print(self.answer(&self.oracle(common)?, setup, &question, form)? + "\n")?;
        Ok(ExitCode::SUCCESS)
    }
}

/// Reads a position as it was typed or pasted, perhaps in full-width characters.
pub fn parse(text: &str) -> Result<Setup, PositionError> {
    fold(text).parse()
}

/// All of standard input.
fn pasted() -> Result<String, Failure> {
    let unreadable = || Error::io("read", Path::new("standard input"));
    let mut lines = Lines::new(io::stdin().lock()).map_err(unreadable())?;
    let mut text = String::new();
    while let Some(line) = lines.next_line().map_err(unreadable())? {
        text += &line.map_err(|error| error.to_string())?;
        text.push('\n');
    }
    Ok(text)
}

/// What `bearoff probe --json` prints.
pub fn probe_json(
    tables: &Tables,
    setup: Setup,
    question: &Question,
    progress: impl FnMut(u64, u64),
) -> Result<String, Error> {
    Ok(to_json(&ProbeJson::new(&Report::new(tables, setup, question, progress)?)))
}
