//! `canju pack`: one file for a device.

mod files;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use canju_core::pack::MAX_BEAROFF_TABLES;
use canju_report::to_json;
use canju_tables::generate::product;
use canju_tables::pack::{Packer, is_whole};
use canju_tables::remedy::first_table;
use canju_tables::store::{Partial, is_pack};
use canju_tables::{Material, Metric, Tablebase, bearoff};
use canju_text::notation::parse_materials;
use indicatif::HumanBytes;
use serde::Serialize;

use super::args::{BudgetArgs, MetricArg, RulesArg, materials, parse_size};
use super::common::{Common, Failure, Status};
use super::inputs::Inputs;
use super::output::{print, remark};
use super::selection::{Collections, Narrowing, materials_in};
use super::side_job::SideJob;
use super::target::Guard;

#[derive(clap::Args)]
pub struct Args {
    /// Materials or patterns, which go in with the tables under them; or paths of bearoff files
    /// [default: every xiangqi table in the folder]
    #[arg(value_name = "MATERIAL|PATH")]
    targets: Vec<String>,
    #[command(flatten)]
    collections: Collections,
    #[command(flatten)]
    narrowing: Narrowing,
    /// The file to write
    #[arg(long, short, value_name = "FILE")]
    out: PathBuf,
    /// Take only the most useful tables that fit in this size, such as 4M
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<u64>,
    /// The largest file to write; a larger pack goes into several [default: just under 4G, as FAT32 needs]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    part_size: Option<u64>,
    /// Store the distances of wins too: a larger pack, and fewer reads for each answer
    #[arg(long)]
    wins: bool,
    /// First solve the tables that are missing
    #[arg(long)]
    generate: bool,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    metric: MetricArg,
    #[command(flatten)]
    rules: RulesArg,
}

/// A table that was considered, and its bytes if it went in.
type Line = (String, Option<u64>);

/// Whether an argument names a file. A material is not taken for one that happens to share its name.
fn is_path(target: &str) -> bool {
    let path = Path::new(target);
    let has_extension = path.extension().is_some_and(|extension| !extension.is_empty());
    parse_materials(target).is_err()
        && (path.exists() || has_extension || target.contains(['/', '\\']))
}

pub fn run(common: &Common, args: &Args) -> Status {
    let (paths, names): (Vec<_>, Vec<_>) = args.targets.iter().partition(|target| is_path(target));
    let mut named = materials(&names.into_iter().cloned().collect::<Vec<_>>())?;
    named.extend(args.collections.listed());
    let inputs = Inputs::gather(&args.collections.files)?;
    if !args.collections.files.is_empty() {
        named.extend(materials_in(&inputs, &args.narrowing)?);
    }
    let whole_folder = args.targets.is_empty() && args.collections.is_empty();
    let has_xiangqi = whole_folder || !named.is_empty();
    let metric = if has_xiangqi { metric(common, args, &named)? } else { Some(Metric::Dtm) };
    if args.wins && metric.is_none() {
        return Err("--wins stores distances, which a pack of results alone does not have".into());
    }
    let mut guard = Guard::new(common).renewing(is_pack).reading(&paths).reading(&inputs.files);
    if has_xiangqi {
        guard = guard.tables(&common.dir()?);
    }
    let target = guard.target(&args.out)?;
    let mut scratch = None;
    let bearoff = open_bearoff(&paths, &mut scratch)?;
    let mut packer =
        Packer::new(metric, args.rules.get(), args.wins, args.max_size.unwrap_or(u64::MAX));

    let mut lines = add_bearoff(&mut packer, &bearoff)?;
    if has_xiangqi {
        let tables = args.budget.limit(common.tables(&args.rules)?);
        if whole_folder {
            named = usable(&tables, metric)?;
        }
        named = args.narrowing.keep(&named);
        if args.generate && !whole_folder {
            let job = SideJob {
                tables: &tables,
                metric,
                needed_only: args.narrowing.needed_only,
                budget: args.budget.get(),
                max_positions: args.narrowing.max_positions,
            };
            job.run(&named)?;
        }
        packer.add_tables(&tables, &named, args.narrowing.under())?;
    }
    lines
        .extend(packer.tables().into_iter().map(|(material, bytes)| (material.to_string(), bytes)));
    if lines.is_empty() && named.is_empty() {
        return Err("there is nothing to pack".into());
    } else if lines.is_empty() {
        return Err("there is nothing to pack: a material with no attacker needs no table".into());
    } else if lines.iter().all(|(_, bytes)| bytes.is_none()) {
        let budget = HumanBytes(args.max_size.unwrap_or_default());
        return Err(format!("not even the smallest table fits in {budget}").into());
    }

    let is_standard = target.is_standard();
    let part_size = args.part_size.unwrap_or(files::LARGEST_ON_A_CARD);
    let files = files::write(&packer, (target, &args.out), guard, part_size)?;
    let report = if common.json {
        json(args, metric, &packer, &lines, &files)
    } else {
        text(args, &packer, &lines, &files)
    };
    if is_standard {
        remark(report);
    } else {
        print(report + "\n")?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The distances to pack. Unless the user says, they are DTM, or none if the folder has only the
/// results of the `named` tables, or with none named of all.
fn metric(common: &Common, args: &Args, named: &[Material]) -> Result<Option<Metric>, Failure> {
    if args.metric.chosen().is_some() || args.generate || args.wins {
        return Ok(args.metric.or_dtm());
    }
    let tables = common.tables(&args.rules)?;
    let mut wanted = if named.is_empty() { tables.materials()? } else { named.to_vec() };
    wanted.retain(|material| !material.is_dead_draw());
    if wanted.is_empty() || wanted.iter().any(|&it| product::most_in(&tables, it).is_some()) {
        return Ok(Some(Metric::Dtm));
    }
    remark("note: these tables have no distances, so the pack holds results alone");
    Ok(None)
}

/// The folder's tables that have these distances, as do all the tables that they need.
fn usable(tables: &Tablebase, metric: Option<Metric>) -> Result<Vec<Material>, Failure> {
    let name = product::last_file(metric).extension();
    let complete = |&material: &Material| is_whole(tables, material, metric);
    let (usable, rest): (Vec<_>, Vec<_>) = tables.materials()?.into_iter().partition(complete);
    if usable.is_empty() {
        let dir = tables.path();
        let advice = first_table(tables, metric);
        return Err(format!("there are no {name} tables in {}: {advice}", dir.display()).into());
    }
    let lack = if metric.is_some() { format!("{name} distances") } else { "results".to_owned() };
    for material in rest {
        remark(format_args!("{material} is left out: it or a table under it has no {lack}"));
    }
    Ok(usable)
}

/// The tables in some bearoff files. They are in the order in which the host asks
/// them, so that a device answers alike.
///
/// GNU Backgammon's files have no checksums and no pages, so their tables are solved again in
/// `scratch`.
fn open_bearoff(
    paths: &[&String],
    scratch: &mut Option<Partial>,
) -> Result<bearoff::Tables, Failure> {
    let mut sources = Vec::new();
    for path in paths.iter().map(Path::new) {
        let foreign =
            bearoff::Table::all_in(path)?.into_iter().find(|table| table.pages().is_none());
        let Some(shape) = foreign.map(|table| table.shape()) else {
            sources.push(path.to_owned());
            continue;
        };
        let path = path.display();
        remark(format_args!("{path} is in GNU Backgammon's format: solving {shape} in canju's"));
        let dir = scratch.take().map_or_else(Partial::folder, Ok)?;
        let copy = scratch.insert(dir).path().join(shape.to_string());
        bearoff::Generator::new(shape).write(&copy)?;
        sources.push(copy);
    }
    Ok(bearoff::Tables::open(sources)?)
}

fn add_bearoff<'a>(
    packer: &mut Packer<'a>,
    tables: &'a bearoff::Tables,
) -> Result<Vec<Line>, Failure> {
    let mut lines = Vec::<Line>::new();
    for table in tables.tables() {
        let name = table.shape().to_string();
        if let Some(file) = table.pages().filter(|_| lines.iter().all(|line| line.0 != name)) {
            lines.push((name, packer.add_bearoff(file).then(|| file.header().bytes())));
        }
    }
    if lines.len() > MAX_BEAROFF_TABLES {
        return Err(format!("a pack holds at most {MAX_BEAROFF_TABLES} bearoff tables").into());
    }
    Ok(lines)
}

fn left_out(lines: &[Line]) -> Vec<&str> {
    lines.iter().filter(|(_, bytes)| bytes.is_none()).map(|(name, _)| name.as_str()).collect()
}

#[derive(Serialize)]
struct PackJson<'a> {
    path: String,
    files: Vec<String>,
    bytes: u64,
    metric: &'static str,
    rules: String,
    wins: bool,
    tables: Vec<MemberJson<'a>>,
    left_out: Vec<&'a str>,
}

#[derive(Serialize)]
struct MemberJson<'a> {
    name: &'a str,
    bytes: u64,
}

fn json(
    args: &Args,
    metric: Option<Metric>,
    packer: &Packer,
    lines: &[Line],
    files: &[PathBuf],
) -> String {
    let members =
        lines.iter().filter_map(|(name, bytes)| Some(MemberJson { name, bytes: (*bytes)? }));
    to_json(&PackJson {
        path: args.out.display().to_string(),
        files: files.iter().map(|file| file.display().to_string()).collect(),
        bytes: packer.size(),
        metric: product::last_file(metric).extension(),
        rules: args.rules.get().to_string(),
        wins: args.wins,
        tables: members.collect(),
        left_out: left_out(lines),
    })
}

fn text(args: &Args, packer: &Packer, lines: &[Line], files: &[PathBuf]) -> String {
    let mut text = String::new();
    let left_out = left_out(lines);
    let width = lines.iter().map(|(name, _)| name.len()).max().unwrap_or_default();
    for (name, bytes) in lines {
        if let Some(bytes) = bytes {
            let _ = writeln!(text, "{name:width$}  {:>11}", HumanBytes(*bytes).to_string());
        }
    }
    if !left_out.is_empty() {
        let _ = writeln!(text, "No room for: {}", left_out.join(" "));
    }
    let count = lines.len() - left_out.len();
    let tables = if count == 1 { "table" } else { "tables" };
    let _ = write!(text, "{}: {count} {tables}, {}", args.out.display(), HumanBytes(packer.size()));
    if files.len() > 1 {
        let names = Vec::from_iter(files.iter().map(|file| file.display().to_string()));
        let _ = write!(
            text,
            "\nIt is in {} files, which go together: {}",
            files.len(),
            names.join(" ")
        );
    }
    text
}
