//! `canju probe`.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use canju_core::xiangqi::probe::MOVE_LIMIT;

use super::args::{BudgetArgs, MetricArg, NotationArg, RanksArg};
use super::common::{Common, Failure, Status, describe};
use super::output::{ErrorJson, is_standard, print, print_if_read, remark};
use super::target::{Guard, Target};
use crate::json::to_json;
use crate::xiangqi::notation::{At, Batch, Entry, parse_game_with};
use crate::xiangqi::report::{ProbeJson, Probed, move_limit_warning, pgn, svg};
use crate::{Error, Generator, Outcome, Position, Tablebase};

#[derive(clap::Args)]
pub struct Args {
    /// A FEN, a URL that holds one, or "FEN moves ..."
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    position: Vec<String>,
    /// Answer every position of a list, EPD, PGN or DhtmlXQ file (- for standard input)
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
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
    /// Write the best line as PGN (- for standard output, in place of the answer)
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Draw the position and its best move as SVG (- for standard output, in place of the answer)
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    svg: Option<PathBuf>,
    /// Which positions of a batch's PGN and DhtmlXQ games to answer
    #[arg(long, value_enum, default_value = "start", conflicts_with = "position")]
    at: At,
    #[command(flatten)]
    ranks: RanksArg,
}

struct Prober {
    tablebase: Tablebase,
    args: Args,
    json: bool,
    pgn: Option<Target>,
    svg: Option<Target>,
}

/// The share of `--memory` that is for the pages which have been probed.
fn cache_within(memory: u64) -> u64 {
    memory / 8
}

impl Prober {
    fn generator(&self) -> Generator<'_> {
        let mut budget = self.args.budget.get();
        // In a batch, the pages of earlier answers stay in memory while a table is built.
        if self.args.batch.is_some() {
            budget.memory = budget.memory.map(|memory| memory - cache_within(memory));
        }
        let generator = Generator::new(self.tablebase.path()).metric(self.args.metric.get());
        generator.needed_only(true).budget(budget)
    }

    fn look_up(&self, position: &Position) -> Result<Probed, Error> {
        let metric = self.args.metric.get();
        let answer = self.tablebase.probe(position, metric)?;
        let wants_line = self.args.line || self.args.pgn.is_some();
        let steps = wants_line.then(|| self.tablebase.steps(position, metric)).transpose()?;
        Ok(Probed { position: *position, metric, answer, steps })
    }

    fn probe(&self, position: &Position) -> Result<Probed, Failure> {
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

    fn json(&self, probed: &Probed) -> ProbeJson {
        let line = probed.line().filter(|_| self.args.line);
        ProbeJson::new(&probed.position, &probed.answer, line.as_deref(), self.args.notation.get())
    }

    /// Whether the loser can repeat straight after the winner's best move.
    fn trap_ahead(&self, probed: &Probed) -> bool {
        let (Outcome::Win(_), Some(best)) = (probed.answer.outcome(), probed.answer.best()) else {
            return false;
        };
        let next = self.tablebase.probe(&probed.position.after(best), probed.metric);
        next.is_ok_and(|answer| answer.moves().iter().any(|ranked| ranked.repeats))
    }

    /// A long win is warned of even when its line was not asked for, if the line can be had.
    fn warning(&self, probed: &Probed) -> Option<String> {
        let line = probed.line().or_else(|| {
            probed.answer.outcome().plies().filter(|&plies| plies >= MOVE_LIMIT)?;
            self.tablebase.line(&probed.position, probed.metric).ok()
        })?;
        move_limit_warning(&probed.position, &line)
    }

    fn single(&self) -> Status {
        let Args { position, ranks, notation, .. } = &self.args;
        let position = *parse_game_with(&position.join(" "), ranks.get())?.position();
        let probed = self.probe(&position);
        // A diagram needs no table, only its arrow does.
        if let Some(target) = &self.svg {
            target.write_text(&svg(
                &position,
                probed.as_ref().ok().and_then(|found| found.answer.best()),
            ))?;
        }
        let probed = probed?;
        if let Some(target) = &self.pgn {
            target.write_text(&pgn(&probed, notation.get()))?;
        }
        if !self.pgn.iter().chain(&self.svg).any(Target::is_standard) {
            print(if self.json {
                to_json(&self.json(&probed)) + "\n"
            } else {
                probed.page(notation.get(), self.trap_ahead(&probed))
            })?;
        }
        if let Some(warning) = self.warning(&probed) {
            remark(format_args!("warning: {warning}"));
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Answers every position, and says whether all were good.
    fn answer_all(&self, path: &Path, games: &mut dyn Write) -> Result<bool, Failure> {
        let name = if is_standard(path) { Path::new("standard input") } else { path };
        let input: Box<dyn Read> = if is_standard(path) {
            Box::new(io::stdin().lock())
        } else {
            Box::new(File::open(path).map_err(Error::io("read", path))?)
        };
        let batch = Batch::new(input, self.args.at, self.args.ranks.get());
        let mut batch = batch.map_err(Error::io("read", name))?;
        let json = self.json || !io::stdout().is_terminal();
        let only_games = self.pgn.as_ref().is_some_and(Target::is_standard);
        // A file of games is finished even if nobody reads the answers any more.
        let say = |line: String| {
            if self.pgn.is_some() { print_if_read(line + "\n") } else { print(line + "\n") }
        };
        let notation = self.args.notation.get();
        let mut all_good = true;
        let mut is_empty = true;
        while let Some(entry) = batch.next_entry().map_err(Error::io("read", name))? {
            let (line, position) = match entry {
                Entry::Position(line, position) => (line, position),
                Entry::Title(line) => {
                    remark(format_args!("note: line {line} has no position: taken for a title"));
                    continue;
                }
            };
            let probed = position.map_err(Failure::from).and_then(|found| self.probe(&found));
            (all_good, is_empty) = (all_good && probed.is_ok(), false);
            if let (Ok(probed), Some(_)) = (&probed, &self.args.pgn) {
                games.write_all(pgn(probed, notation).as_bytes())?;
            }
            match probed.map_err(|failure| describe(&failure)) {
                Ok(_) if only_games => games.flush()?,
                Ok(probed) if json => say(to_json(&self.json(&probed)))?,
                Ok(probed) => say(probed.row(notation))?,
                Err(error) if only_games => remark(format_args!("error: line {line}: {error}")),
                Err(error) if json => say(to_json(&ErrorJson { error, input_line: line }))?,
                Err(error) => say(format!("error: line {line}: {error}"))?,
            }
        }
        if is_empty {
            remark(format_args!("warning: {} has no positions", name.display()));
        }
        Ok(all_good)
    }

    fn batch(&self, path: &Path) -> Status {
        let mut all_good = false;
        let mut answer = |games: &mut dyn Write| {
            all_good = self.answer_all(path, games)?;
            Ok(())
        };
        match &self.pgn {
            Some(games) => games.write(answer)?,
            None => answer(&mut io::sink())?,
        }
        Ok(if all_good { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

pub fn run(common: &Common, args: Args) -> Status {
    if let Some(memory) = args.budget.get().memory {
        Tablebase::set_cache_limit(cache_within(memory));
    }
    let tablebase = Tablebase::open(common.dir()?)?;
    let mut guard = Guard::default().reading(&args.batch).tables(tablebase.path());
    let pgn = guard.optional(args.pgn.as_deref())?;
    let svg = guard.optional(args.svg.as_deref())?;
    let prober = Prober { tablebase, args, json: common.json, pgn, svg };
    match &prober.args.batch {
        Some(path) => prober.batch(path),
        None => prober.single(),
    }
}
