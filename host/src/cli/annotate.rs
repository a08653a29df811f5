//! `canju annotate`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::args::{BudgetArgs, LimitArg, MetricArg, NotationArg, RanksArg, RulesArg};
use super::common::{Common, Failure, Status, describe, status};
use super::inputs::{Inputs, Origin, RefusalJson};
use super::output::{is_standard, print, print_if_read, remark};
use super::selection::{USUAL_MAX_POSITIONS, parse_count};
use super::side_job::rounded_up;
use super::summary::Summary;
use super::target::{Guard, Target};
use crate::json::to_json;
use crate::remedy::{Build, tables_for_files};
use crate::xiangqi::generate::{Scope, Under};
use crate::xiangqi::notation::text::printable;
use crate::xiangqi::records::{Pace, Record};
use crate::xiangqi::report::Annotated;
use crate::xiangqi::study::Annotation;
use crate::{Detail, Generator, Query, Tablebase, Value};

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders of games and studies (- for standard input)
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the games with their marks as PGN (- for standard output, in place of the report)
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// First solve the tables that are missing
    #[arg(long)]
    generate: bool,
    /// With --generate, leave out the tables of more positions than this [default: 300M]
    #[arg(long, value_name = "N", value_parser = parse_count, requires = "generate")]
    max_positions: Option<u64>,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    metric: MetricArg,
    #[command(flatten)]
    notation: NotationArg,
    #[command(flatten)]
    ranks: RanksArg,
    #[command(flatten)]
    rules: RulesArg,
    #[command(flatten)]
    limit: LimitArg,
}

/// What is printed for a game that has no annotation. Scripts find its `notes` all the same.
#[derive(Serialize)]
struct UnreadJson {
    #[serde(flatten)]
    refusal: RefusalJson,
    notes: [(); 0],
}

struct Annotator<'a> {
    args: &'a Args,
    tables: Tablebase,
    json: bool,
    /// Whether standard output is taken by the PGN.
    only_games: bool,
    summary: Summary,
    all_good: bool,
}

impl Annotator<'_> {
    fn annotate(&self, record: &Record) -> Result<Annotation<Value>, Failure> {
        let detail = Detail::of(self.args.metric.chosen());
        let query = Query::new(record).detail(detail).limit_if_any(self.args.limit.get());
        let annotation = self.tables.review(&query)?;
        if !self.args.generate {
            return Ok(annotation);
        }
        let max_positions = self.args.max_positions.or(Some(USUAL_MAX_POSITIONS));
        let scope = Scope { under: Under::Needed, max_positions };
        let wanted = scope.keep(&Vec::from_iter(annotation.missing.iter().copied()));
        if wanted.is_empty() {
            return Ok(annotation);
        }
        let generator = Generator::new(self.tables.path())
            .and(self.tables.other_paths())
            .rules(self.tables.rules())
            .distances(self.args.metric.or_dtm())
            .needed_only(true);
        super::generate::build(generator.budget(self.args.budget.get()), &wanted)?;
        Ok(self.tables.review(&query)?)
    }

    /// A file of games is finished even if nobody reads the report any more.
    fn say(&self, text: String) -> io::Result<()> {
        match &self.args.pgn {
            Some(_) if self.only_games => Ok(()),
            Some(_) => print_if_read(text),
            None => print(text),
        }
    }

    fn refuse(&mut self, origin: Origin<'_>, refusal: RefusalJson) -> io::Result<()> {
        self.all_good = false;
        remark(format_args!("error: {origin}: {}", printable(&refusal.error)));
        if self.json {
            self.say(to_json(&origin.of(UnreadJson { refusal, notes: [] })) + "\n")
        } else {
            Ok(())
        }
    }

    fn game(
        &mut self,
        origin: Origin<'_>,
        record: &Record,
        games: &mut dyn Write,
    ) -> io::Result<()> {
        origin.warn(record.problems().iter().filter(|problem| !problem.cuts_main_line));
        if let Some(cut) = record.cut() {
            remark(format_args!("error: {}: {}", origin.at(cut), printable(&cut.reason)));
            self.summary.counts.unreadable += 1;
            self.all_good = false;
        }
        let notation = self.args.notation.get();
        let annotation = match self.annotate(record) {
            Ok(annotation) => annotation,
            Err(failure) => {
                games.write_all(record.to_pgn(notation).as_bytes())?;
                let fen = Some(record.start().to_string());
                return self.refuse(origin, RefusalJson { error: describe(&failure), fen });
            }
        };
        self.summary.add(origin.file, &annotation);
        let annotated = Annotated { record, annotation: &annotation, notation };
        if self.args.pgn.is_some() {
            games.write_all(annotated.pgn().as_bytes())?;
        }
        self.say(if self.json {
            to_json(&origin.of(annotated.json())) + "\n"
        } else {
            let title =
                record.title().map_or(String::new(), |title| format!(": {}", printable(title)));
            format!("{origin}{title}\n{}", annotated.text())
        })
    }

    fn all(&mut self, inputs: &Inputs, games: &mut dyn Write) -> Result<(), Failure> {
        self.summary.counts.files = inputs.files.len();
        inputs.for_each(self.args.ranks.get(), Pace::Whole, |origin, record| {
            self.summary.counts.games += 1;
            Ok(match record {
                Ok(record) => self.game(origin, &record, games),
                Err(error) => {
                    self.summary.counts.unreadable += 1;
                    self.refuse(origin, RefusalJson { error: error.to_string(), fen: None })
                }
            }?)
        })?;
        if inputs.has_folder {
            self.say(if self.json {
                to_json(&self.summary.json()) + "\n"
            } else {
                self.summary.text()
            })?;
        } else if self.summary.counts.games > 1 && !self.json {
            self.say(self.summary.text())?;
        }
        Ok(())
    }

    /// How to get the tables that were missing.
    fn advice(&self) -> String {
        let paths = &self.args.paths;
        let most = self.args.max_positions.unwrap_or(USUAL_MAX_POSITIONS);
        if let Some((positions, material)) =
            self.summary.smallest_missing().filter(|it| it.0 > most)
        {
            let (metric, rules) = (self.args.metric.or_dtm(), self.tables.rules());
            let build = Build { material, metric, rules, tables: Some(self.tables.path()) };
            format!(
                "each has over {} positions. The smallest is {material}: give --generate \
                 --max-positions {}, or {}",
                indicatif::HumanCount(most),
                rounded_up(positions),
                build.advice()
            )
        } else if paths.iter().any(|path| is_standard(path)) {
            "add --generate to build them".to_owned()
        } else {
            tables_for_files(paths, self.args.metric.or_dtm(), &self.tables)
        }
    }
}

pub fn run(common: &Common, args: &Args) -> Status {
    let tables = common.tables(&args.rules)?;
    let inputs = Inputs::gather(&args.paths)?;
    let mut guard = Guard::new(common).reading(&inputs.files).tables(tables.path());
    let target = guard.optional(args.pgn.as_deref())?;
    let only_games = target.as_ref().is_some_and(Target::is_standard);
    let summary = Summary::default();
    let mut annotator = Annotator {
        args,
        tables,
        json: common.json,
        only_games,
        summary,
        all_good: inputs.is_whole,
    };
    match target {
        Some(target) => target.write(|games| annotator.all(&inputs, games))?,
        None => annotator.all(&inputs, &mut io::sink())?,
    }
    // Most of any game lies outside the tables, so their lack is a failure only if it is total.
    let is_fruitless = annotator.summary.lacks_tables() && annotator.summary.counts.covered == 0;
    if annotator.summary.lacks_tables() {
        let kind = if is_fruitless { "error" } else { "note" };
        remark(format_args!("{kind}: some tables are missing: {}", annotator.advice()));
    }
    status(annotator.all_good && !is_fruitless)
}
