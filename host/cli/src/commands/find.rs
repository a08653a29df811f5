//! `canju find`.

use std::io::{self, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::process::ExitCode;

use canju_report::{Depth, Probed, pgn, to_json};
use canju_tables::remedy::Build;
use canju_tables::store::Content;
use canju_tables::study::{Fortress, Place, Search};
use canju_tables::{Color, Error, Material, Metric, Move, Position, Query, Tablebase, Wdl};
use canju_text::Game;
use canju_text::language::{material_name, words};
use canju_text::notation::text::fold;
use canju_text::notation::{parse_material, parse_place};
use clap::ValueEnum;
use rayon::prelude::*;
use serde::Serialize;

use super::args::{BudgetArgs, MetricArg, NotationArg, RulesArg};
use super::common::{Common, Failure, Status};
use super::language::language;
use super::output::{note, print, print_if_read};
use super::side_job::{GenerateArgs, SideJob};
use super::target::{Guard, Target};
use super::worksheet::{SheetArgs, Worksheet};

const USUAL_COUNT: u32 = 20;
const LINES_AT_ONCE: usize = 2048;

#[derive(Clone, Copy, ValueEnum)]
enum ResultName {
    Win,
    Draw,
    Loss,
}

#[derive(Clone, Copy, ValueEnum)]
enum TurnName {
    #[value(alias = "w", alias = "r")]
    Red,
    #[value(alias = "b")]
    Black,
}

#[derive(clap::Args)]
pub struct Args {
    /// A name such as KRCKR or 车炮对车. Red is the side written first
    material: String,
    /// The result for the side to move
    #[arg(long, value_enum, ignore_case = true)]
    result: Option<ResultName>,
    /// The distance in plies, such as 9, 5-15, or 31- for 31 or more
    #[arg(long, value_name = "A-B", value_parser = parse_plies, allow_hyphen_values = true)]
    plies: Option<RangeInclusive<u32>>,
    /// The side to move
    #[arg(long, value_enum, ignore_case = true)]
    turn: Option<TurnName>,
    /// Exactly one move keeps the result
    #[arg(long)]
    unique: bool,
    /// Nobody is in check, and neither side has a capture
    #[arg(long)]
    quiet: bool,
    /// Each side does worse if it has to move than if the other has
    #[arg(long)]
    zugzwang: bool,
    /// List the weaker side's set-ups that hold against every quiet placement of the stronger
    #[arg(long, conflicts_with_all = ["result", "plies", "turn", "unique", "zugzwang", "pgn"])]
    fortress: bool,
    /// Where a piece stands: P@5-7 (ranks), R@a-c (files) or k@e9,d8. Red's are in capitals
    #[arg(long = "where", value_name = "PIECE@SQUARES", value_parser = parse_place)]
    places: Vec<Place>,
    /// How many to choose at random [default: 20, or every fortress]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: Option<u32>,
    /// List every one, with mirror images apart
    #[arg(long, conflicts_with = "count")]
    all: bool,
    /// Another seed gives another choice
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write each position with its best line as PGN (- for standard output, in place of the list)
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    sheet: SheetArgs,
    #[command(flatten)]
    building: GenerateArgs,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    metric: MetricArg,
    #[command(flatten)]
    pub notation: NotationArg,
    #[command(flatten)]
    rules: RulesArg,
}

fn parse_plies(text: &str) -> Result<RangeInclusive<u32>, String> {
    let plain = fold(text);
    let (first, last) = plain.split_once('-').unwrap_or((&plain, &plain));
    let end = |text: &str, open| {
        if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() }
    };
    match end(first, 0).zip(end(last, u32::MAX)) {
        Some((first, last)) if first <= last && plain.contains(char::is_numeric) => {
            Ok(first..=last)
        }
        _ => Err(format!("{text:?} is not a distance: write it as 9, 5-15 or 31-")),
    }
}

impl Args {
    fn search(&self) -> Result<Search, Failure> {
        let usual_count = (!self.all && !self.fortress).then_some(USUAL_COUNT);
        let mut search = Search::new(parse_material(&self.material)?);
        search.result = self.result.map(|name| [Wdl::Win, Wdl::Draw, Wdl::Loss][name as usize]);
        search.plies = self.plies.clone();
        search.turn = self.turn.map(|name| Color::ALL[name as usize]);
        search.unique = self.unique;
        search.quiet = self.quiet;
        search.zugzwang = self.zugzwang;
        search.places = self.places.clone();
        search.count = self.count.or(usual_count).map(|count| count as usize);
        search.seed = self.seed;
        if search.plies.is_some() && search.result == Some(Wdl::Draw) {
            return Err(words!(
                "a draw has no distance: leave out --plies",
                "和棋没有距离：请去掉 --plies"
            )
            .into());
        }
        Ok(search)
    }

    /// The first option that results alone cannot serve.
    fn needs_distances(&self) -> Option<&'static str> {
        let options = [
            (self.plies.is_some(), "--plies"),
            (self.pgn.is_some(), "--pgn"),
            (self.sheet.is_given() && !self.fortress, "--sheet"),
        ];
        options.into_iter().find_map(|(is_given, name)| is_given.then_some(name))
    }

    /// The distances to search in, which are none for results alone.
    fn metric(&self, tables: &Tablebase, material: Material) -> Result<Option<Metric>, Failure> {
        let metric = self.metric.or_most(tables, material);
        match (self.metric.chosen(), self.needs_distances()) {
            (Some(Content::Results), Some(option)) => Err(words!(
                "{option} needs distances: give --metric dtm or dtc, not wdl",
                "{option} 需要距离：请用 --metric dtm 或 dtc，不要用 wdl"
            )
            .into()),
            (Some(_), _) => Ok(metric),
            (None, None) if metric.is_none() => Ok(None),
            (None, _) if self.building.generate => Ok(Some(Metric::Dtm)),
            (None, Some(option)) if metric.is_none() => {
                let rules = tables.rules();
                let build = Build {
                    material,
                    metric: Some(Metric::Dtm),
                    rules,
                    tables: Some(tables.path()),
                };
                let advice = build.advice();
                Err(words!(
                    "{option} needs distances, and {material} has results alone: {advice}",
                    "{option} 需要距离，而 {material} 只有胜负和：{advice:#}"
                )
                .into())
            }
            (None, _) => {
                if metric == Some(Metric::Dtc) {
                    note(words!(
                        "the table has no DTM, so distances count to the next capture",
                        "此残局库没有 DTM，距离算到下一次吃子为止"
                    ));
                }
                Ok(metric)
            }
        }
    }
}

#[derive(Serialize)]
struct FoundJson {
    fen: String,
    result: String,
    plies: Option<u32>,
    best: Option<String>,
    /// For a fortress, how many placements of the attacker it holds against.
    #[serde(skip_serializing_if = "Option::is_none")]
    placements: Option<u64>,
}

/// Where the finds go.
struct Output<'a> {
    args: &'a Args,
    tables: &'a Tablebase,
    /// `None` for results alone.
    metric: Option<Metric>,
    json: bool,
    /// Whether standard output is free for the list.
    lists: bool,
    sheet: Option<Worksheet>,
    count: u64,
}

impl Output<'_> {
    /// A position's result, its distance if there is a metric, and a move that keeps those.
    fn value(&self, position: &Position) -> Result<(Wdl, Option<u32>, Option<Move>), Error> {
        if let Some(metric) = self.metric {
            let (outcome, best) = self.tables.best(position, metric)?;
            return Ok((outcome.wdl(), outcome.plies(), best));
        }
        let result = self.tables.wdl(position)?;
        for mv in position.moves() {
            if self.tables.wdl(&position.after(mv))? == result.reversed() {
                return Ok((result, None, Some(mv)));
            }
        }
        Ok((result, None, None))
    }

    fn line(&self, position: &Position) -> Result<String, Error> {
        if !self.json {
            return Ok(format!("{position}\n"));
        }
        let (result, plies, best) = self.value(position)?;
        let best = best.map(|mv| mv.to_string());
        Ok(to_json(&FoundJson {
            fen: position.to_string(),
            result: result.to_string(),
            plies,
            best,
            placements: None,
        }) + "\n")
    }

    /// Files are finished even if nobody reads the list any more.
    fn say(&self, lines: String) -> io::Result<()> {
        if self.args.pgn.is_some() || self.sheet.is_some() {
            print_if_read(lines)
        } else {
            print(lines)
        }
    }

    fn sheet_with_room(&mut self) -> Result<Option<&mut Worksheet>, Failure> {
        self.sheet.iter().try_for_each(Worksheet::require_room)?;
        Ok(self.sheet.as_mut())
    }

    fn positions(&mut self, positions: &[Position], games: &mut dyn Write) -> Result<(), Failure> {
        self.count += positions.len() as u64;
        let (tables, metric) = (self.tables, self.metric.unwrap_or_default());
        for position in positions {
            if let Some(sheet) = self.sheet_with_room()? {
                sheet.add(tables, position, metric.into())?;
            }
            if self.args.pgn.is_some() {
                let game = Game::new(*position);
                let query = Query::new(&game).detail(metric).limit(0);
                let probed = Probed::look_up(tables, &query, Depth::Line)?;
                games.write_all(pgn(&probed, self.args.notation.get(), language()).as_bytes())?;
            }
        }
        for some in positions.chunks(LINES_AT_ONCE).filter(|_| self.lists) {
            self.say(
                some.par_iter().map(|position| self.line(position)).collect::<Result<_, _>>()?,
            )?;
        }
        Ok(())
    }

    fn fortresses(&mut self, fortresses: &[Fortress]) -> Result<(), Failure> {
        self.count += fortresses.len() as u64;
        for fortress in fortresses {
            self.sheet_with_room()?.into_iter().for_each(|sheet| sheet.add_fortress(fortress));
            let fen = fortress.to_string();
            let placements = Some(fortress.placements());
            if self.lists && self.json {
                self.say(
                    to_json(&FoundJson {
                        fen,
                        result: Wdl::Draw.to_string(),
                        plies: None,
                        best: None,
                        placements,
                    }) + "\n",
                )?;
            } else if self.lists {
                self.say(fen + "\n")?;
            }
        }
        Ok(())
    }
}

pub fn run(common: &Common, args: &Args) -> Status {
    let mut search = args.search()?;
    let tables = &args.budget.limit_with_cache(common.tables(&args.rules)?);
    let metric = args.metric(tables, search.material)?;
    search.metric = metric.unwrap_or_default();
    let mut guard = Guard::new(common).tables(tables.path());
    let pgn_target = guard.optional(args.pgn.as_deref())?;
    let sheet = args.sheet.start(&mut guard, args.notation.get())?;
    if args.building.generate {
        let job = SideJob {
            tables,
            metric,
            needed_only: true,
            budget: args.budget.get(),
            max_positions: args.building.max_positions,
        };
        job.run(&[search.material])?;
    }
    let lists =
        !pgn_target.iter().any(Target::is_standard) && !sheet.iter().any(Worksheet::is_standard);
    let mut output = Output { args, tables, metric, json: common.json, lists, sheet, count: 0 };
    let mut find = |games: &mut dyn Write| {
        let found = match args.fortress {
            true => tables.fortresses(&search, |found| output.fortresses(found)),
            false => tables.find(&search, |found| output.positions(found, games)),
        };
        found.map_err(|failure| match failure.downcast::<Error>() {
            Ok(error) => args.budget.restate(*error, 2).wanted_for(search.material, metric).into(),
            Err(failure) => failure,
        })
    };
    match &pgn_target {
        Some(target) => target.write(find)?,
        None => find(&mut io::sink())?,
    }
    output.sheet.map_or(Ok(()), |sheet| sheet.finish(material_name(search.material)))?;
    if output.count == 0 {
        note(words!(
            "nothing in the table meets these conditions",
            "残局库里没有符合这些条件的局面"
        ));
    } else if search.count.is_some_and(|wanted| output.count < wanted as u64) {
        note(words!(
            "there are only {}, apart from mirror images",
            "不计左右对称的，只有 {} 个",
            output.count
        ));
    }
    Ok(ExitCode::SUCCESS)
}
