//! `canju annotate`.

use std::io::{self, Write};
use std::path::PathBuf;

use canju_records::Pace;
use canju_report::{Annotated, to_json};
use canju_tables::generate::{Scope, Under};
use canju_tables::remedy::{Build, tables_for_files};
use canju_tables::study::{Annotation, Mark};
use canju_tables::{Detail, Generator, Position, Query, Tablebase, Value};
use canju_text::language::{Words, words};
use canju_text::notation::text::printable;
use canju_text::record::Record;
use serde::Serialize;

use super::args::{BudgetArgs, LimitArg, MetricArg, NotationArg, RanksArg, RulesArg};
use super::common::{Common, Failure, Status, describe, status};
use super::inputs::{Inputs, Origin, RefusalJson};
use super::language::{language, spoken};
use super::output::{complain, is_standard, note, print, print_if_read};
use super::selection::{USUAL_MAX_POSITIONS, parse_count};
use super::side_job::rounded_up;
use super::summary::Summary;
use super::target::{Guard, Target};
use super::worksheet::{SheetArgs, Worksheet, mixed_title};

#[derive(clap::Args)]
pub struct Args {
    /// Files and folders of games and studies (- for standard input)
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the games with their marks as PGN (- for standard output, in place of the report)
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    sheet: SheetArgs,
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
    pub notation: NotationArg,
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
    /// Whether standard output is taken by the PGN or the sheet.
    only_files: bool,
    sheet: Option<Worksheet>,
    summary: Summary,
    all_good: bool,
}

impl Annotator<'_> {
    fn detail(&self) -> Detail {
        Detail::of(self.args.metric.chosen())
    }

    fn annotate(&self, record: &Record) -> Result<Annotation<Value>, Failure> {
        let query = Query::new(record).detail(self.detail()).limit_if_any(self.args.limit.get());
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

    /// Sets as exercises the position in which a game enters the tables, and those in which its main
    /// line blunders.
    fn set_exercises(
        &mut self,
        record: &Record,
        annotation: &Annotation<Value>,
    ) -> Result<(), Failure> {
        let (detail, nodes) = (self.detail(), record.nodes());
        let Some(sheet) = &mut self.sheet else { return Ok(()) };
        let blunders = annotation
            .notes
            .iter()
            .filter(|it| it.mark == Mark::Blunder && nodes[it.node].is_on_main_line());
        let first = annotation.enters.map(|(node, _)| nodes[node].position());
        first
            .into_iter()
            .chain(blunders.map(|it| &it.position))
            .try_for_each(|it| sheet.add(&self.tables, it, detail))
    }

    /// A file is finished even if nobody reads the report any more.
    fn say(&self, text: String) -> io::Result<()> {
        match self.args.pgn.is_some() || self.sheet.is_some() {
            true if self.only_files => Ok(()),
            true => print_if_read(text),
            false => print(text),
        }
    }

    fn refuse(
        &mut self,
        origin: Origin<'_>,
        error: &Words,
        start: Option<&Position>,
    ) -> io::Result<()> {
        self.all_good = false;
        complain(origin.about(error));
        if self.json {
            let refusal = RefusalJson::new(error, start);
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
            complain(origin.at(cut).about(&cut.words));
            self.summary.counts.unreadable += 1;
            self.all_good = false;
        }
        let notation = self.args.notation.get();
        let annotation = self.annotate(record);
        let annotation =
            match annotation.and_then(|it| self.set_exercises(record, &it).map(|()| it)) {
                Ok(annotation) => annotation,
                Err(failure) => {
                    games.write_all(record.to_pgn(notation).as_bytes())?;
                    return self.refuse(origin, &describe(&failure), Some(record.start()));
                }
            };
        self.summary.add(origin.file, record, &annotation);
        let annotated =
            Annotated { record, annotation: &annotation, notation, language: language() };
        if self.args.pgn.is_some() {
            games.write_all(annotated.pgn().as_bytes())?;
        }
        self.say(if self.json {
            to_json(&origin.of(annotated.json())) + "\n"
        } else {
            let title =
                record.title().map_or(String::new(), |title| format!(": {}", printable(title)));
            format!("{}{title}\n{}", spoken(origin.words()), annotated.text())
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
                    self.refuse(origin, &error.words(), None)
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
    fn advice(&self) -> Words {
        let paths = &self.args.paths;
        let most = self.args.max_positions.unwrap_or(USUAL_MAX_POSITIONS);
        if let Some((positions, material)) =
            self.summary.smallest_missing().filter(|it| it.0 > most)
        {
            let (metric, rules) = (self.args.metric.or_dtm(), self.tables.rules());
            let build = Build { material, metric, rules, tables: Some(self.tables.path()) };
            words!(
                "each has over {} positions. The smallest is {material}: give --generate \
                 --max-positions {}, or {}",
                "每个都超过 {} 个局面。最小的是 {material}：请加 --generate --max-positions {}，或者{:#}",
                indicatif::HumanCount(most),
                rounded_up(positions),
                build.advice()
            )
        } else if paths.iter().any(|path| is_standard(path)) {
            words!("add --generate to build them", "加 --generate 即可生成")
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
    let sheet = args.sheet.start(&mut guard, args.notation.get())?;
    let only_files =
        target.iter().any(Target::is_standard) || sheet.iter().any(Worksheet::is_standard);
    let summary = Summary::default();
    let mut annotator = Annotator {
        args,
        tables,
        json: common.json,
        only_files,
        sheet,
        summary,
        all_good: inputs.is_whole,
    };
    match target {
        Some(target) => target.write(|games| annotator.all(&inputs, games))?,
        None => annotator.all(&inputs, &mut io::sink())?,
    }
    annotator.sheet.take().map_or(Ok(()), |sheet| sheet.finish(mixed_title()))?;
    // Most of any game lies outside the tables, so their lack is a failure only if it is total.
    let is_fruitless = annotator.summary.lacks_tables() && annotator.summary.counts.covered == 0;
    if annotator.summary.lacks_tables() {
        let lack =
            words!("some tables are missing: {}", "缺少一些残局库：{:#}", annotator.advice());
        if is_fruitless { complain(lack) } else { note(lack) }
    }
    status(annotator.all_good && !is_fruitless)
}
