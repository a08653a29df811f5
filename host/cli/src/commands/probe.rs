//! `canju probe`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use canju_report::{pgn, svg, to_json};
use canju_text::language::material_name;
use canju_text::notation::parse_game_with;

use super::args::RanksArg;
use super::batch::{At, Batch};
use super::common::{Common, Status, status};
use super::inputs::Inputs;
use super::language::language;
use super::output::{is_standard, note, print, warn};
use super::prober::{Prober, Question};
use super::target::{Guard, Target};
use super::worksheet::{SheetArgs, Worksheet, mixed_title};

#[derive(clap::Args)]
pub struct Args {
    /// A FEN, a URL that holds one, or "FEN moves ..."
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    position: Vec<String>,
    /// Answer every position or game of these files and folders (- for standard input)
    #[arg(long, value_name = "PATH", num_args = 1..)]
    batch: Vec<PathBuf>,
    #[command(flatten)]
    pub question: Question,
    /// Write the best line as PGN (- for standard output, in place of the answer)
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    /// Draw the position and its best move as SVG (- for standard output, in place of the answer)
    #[arg(long, value_name = "FILE", conflicts_with = "batch")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    sheet: SheetArgs,
    /// Which positions of a batch's games to answer
    #[arg(long, value_enum, default_value = "start", conflicts_with = "position")]
    at: At,
    #[command(flatten)]
    ranks: RanksArg,
}

fn single(common: &Common, args: &Args, prober: &Prober<'_>) -> Status {
    let mut guard = Guard::new(common).tables(prober.tablebase.path());
    let pgn_target = guard.optional(args.pgn.as_deref())?;
    let svg_target = guard.optional(args.svg.as_deref())?;
    let notation = prober.notation();
    let sheet = args.sheet.start(&mut guard, notation)?;
    let game = parse_game_with(&args.position.join(" "), args.ranks.get())?;
    let position = *game.position();
    let probed = prober.probe(&game);
    // A diagram needs no table, only its arrow does.
    if let Some(target) = &svg_target {
        let best = probed.as_ref().ok().and_then(|found| found.best());
        target.write_text(&svg(&position, best, notation))?;
    }
    let probed = probed?;
    if let Some(target) = &pgn_target {
        target.write_text(&pgn(&probed, notation, language()))?;
    }
    let only_files = pgn_target.iter().chain(&svg_target).any(Target::is_standard)
        || sheet.as_ref().is_some_and(Worksheet::is_standard);
    if let Some(mut sheet) = sheet {
        sheet.add(&prober.tablebase, &position, prober.detail())?;
        sheet.finish(material_name(position.material()))?;
    }
    if !only_files {
        print(if common.json {
            to_json(&prober.json(&probed)) + "\n"
        } else {
            probed.page(notation, language())
        })?;
    }
    if let Some(warning) = prober.warning(&probed) {
        warn(warning);
    }
    if let Some(advice) = prober.advice(&probed) {
        note(advice);
    }
    Ok(ExitCode::SUCCESS)
}

fn batch(common: &Common, args: &Args, prober: &Prober<'_>) -> Status {
    let inputs = Inputs::gather(&args.batch)?;
    if args.batch.iter().any(|path| is_standard(path)) {
        super::side_job::never_ask();
    }
    let mut guard = Guard::new(common).reading(&inputs.files).tables(prober.tablebase.path());
    let target = guard.optional(args.pgn.as_deref())?;
    let sheet = args.sheet.start(&mut guard, prober.notation())?;
    let only_files =
        target.iter().any(Target::is_standard) || sheet.iter().any(Worksheet::is_standard);
    let mut batch = Batch::new(prober, args.at, common.json, only_files);
    batch.sheet = sheet;
    match target {
        Some(target) => target.write(|games| batch.run(&inputs, args.ranks.get(), games))?,
        None => batch.run(&inputs, args.ranks.get(), &mut io::sink())?,
    }
    batch.sheet.map_or(Ok(()), |sheet| sheet.finish(mixed_title()))?;
    status(batch.all_good && inputs.is_whole)
}

pub fn run(common: &Common, args: Args) -> Status {
    let mut prober = Prober::open(common, &args.question)?;
    prober.writes_pgn = args.pgn.is_some();
    prober.is_batch = !args.batch.is_empty();
    if prober.is_batch { batch(common, &args, &prober) } else { single(common, &args, &prober) }
}
