//! `canju results`: a folder's tables as one table, to publish and to compare.

use std::collections::BTreeMap;
use std::fs::File;
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::{Mutex, RwLock, mpsc};
use std::{io, thread};

use canju_tables::generate::product;
use canju_tables::remedy::first_table;
use canju_tables::store::{self, Content};
use canju_tables::{Color, Error, Material, Metric, Tablebase, Wins};
use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::args::{self, BudgetArgs, FingerprintArg, RulesArg};
use super::common::{Common, Failure, Status};
use super::output::{print, print_json, remark};

#[derive(clap::Args)]
pub struct Args {
    /// The materials, or patterns such as "KR*K*" [default: every table in the folder]
    #[arg(value_name = "MATERIAL")]
    materials: Vec<String>,
    /// Every material of at most N pieces
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(3..=32))]
    men: Option<u8>,
    /// How many tables to read at once [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    fingerprint: FingerprintArg,
    #[command(flatten)]
    budget: BudgetArgs,
    #[command(flatten)]
    rules: RulesArg,
}

/// A table's columns in their order. What is not there is null.
#[derive(Serialize)]
struct Row {
    material: String,
    red_win: u64,
    red_draw: u64,
    red_loss: u64,
    black_win: u64,
    black_draw: u64,
    black_loss: u64,
    longest_dtm: Option<u32>,
    longest_dtm_fen: Option<String>,
    longest_dtc: Option<u32>,
    longest_dtc_fen: Option<String>,
    sha256: Option<String>,
    wdl_bytes: Option<u64>,
    wdl_sha256: Option<String>,
    dtm_bytes: Option<u64>,
    dtm_sha256: Option<String>,
    dtc_bytes: Option<u64>,
    dtc_sha256: Option<String>,
}

/// The length and the SHA-256 of a table's file, if the folder has it.
fn digest(
    tables: &Tablebase,
    material: Material,
    content: Content,
) -> Result<Option<(u64, String)>, Error> {
    let path = store::path(tables.path(), material.canonical(), content, tables.rules());
    if !path.exists() {
        return Ok(None);
    }
    let mut hash = Sha256::new();
    let bytes = File::open(&path).and_then(|mut file| io::copy(&mut file, &mut hash));
    Ok(Some((bytes.map_err(Error::io("read", &path))?, format!("{:x}", hash.finalize()))))
}

/// The distance and the FEN of the longest win, if there is one and the folder has the metric.
fn longest(
    tables: &Tablebase,
    material: Material,
    metric: Metric,
) -> Result<Option<(u32, String)>, Error> {
    if !tables.has(material, metric) {
        return Ok(None);
    }
    let [red, black] = Color::ALL.map(|winner| tables.wins(material, metric, winner));
    Ok(Wins::longer(&[red?, black?]).map(|(plies, position)| (plies, position.to_string())))
}

fn row(tables: &Tablebase, material: Material, fingerprint: &FingerprintArg) -> Result<Row, Error> {
    let ([red, black], sha256) =
        fingerprint.count(tables, material, product::most_in(tables, material))?;
    let (longest_dtm, longest_dtm_fen) = longest(tables, material, Metric::Dtm)?.unzip();
    let (longest_dtc, longest_dtc_fen) = longest(tables, material, Metric::Dtc)?.unzip();
    let digest = |content| digest(tables, material, content).map(Option::unzip);
    let (wdl_bytes, wdl_sha256) = digest(Content::Results)?;
    let (dtm_bytes, dtm_sha256) = digest(Content::Distances(Metric::Dtm))?;
    let (dtc_bytes, dtc_sha256) = digest(Content::Distances(Metric::Dtc))?;
    Ok(Row {
        material: material.to_string(),
        red_win: red.win,
        red_draw: red.draw,
        red_loss: red.loss,
        black_win: black.win,
        black_draw: black.draw,
        black_loss: black.loss,
        longest_dtm,
        longest_dtm_fen,
        longest_dtc,
        longest_dtc_fen,
        sha256,
        wdl_bytes,
        wdl_sha256,
        dtm_bytes,
        dtm_sha256,
        dtc_bytes,
        dtc_sha256,
    })
}

/// Divides the memory among the tables that are read at once.
struct Reader {
    with_share: Tablebase,
    with_all: Tablebase,
    /// A table for which a share is too little has this to itself.
    memory: RwLock<()>,
}

impl Reader {
    fn row(&self, material: Material, fingerprint: &FingerprintArg) -> Result<Row, Error> {
        let sharing = self.memory.read();
        let outcome = row(&self.with_share, material, fingerprint);
        drop(sharing);
        if !matches!(outcome, Err(Error::TooLarge { .. })) {
            return outcome;
        }
        let _alone = self.memory.write();
        row(&self.with_all, material, fingerprint)
    }
}

fn tab_separated(cells: impl Iterator<Item = String>) -> String {
    cells.collect::<Vec<_>>().join("\t") + "\n"
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        _ => value.to_string(),
    }
}

fn chosen(tables: &Tablebase, args: &Args) -> Result<Vec<Material>, Failure> {
    let mut materials = args::materials(&args.materials)?;
    let mut set = Vec::from_iter(args.men.into_iter().flat_map(|men| Material::up_to(men.into())));
    set.retain(|material| !materials.contains(material));
    set.sort_by_cached_key(|material| (material.men(), material.to_string()));
    materials.extend(set);
    if materials.is_empty() {
        materials = tables.materials()?;
    }
    if materials.is_empty() {
        let advice = first_table(tables, Metric::Dtm);
        return Err(format!("{} has no tables: {advice}", tables.path().display()).into());
    }
    // A missing table is reported before hours go into the others.
    for &material in &materials {
        canju_core::xiangqi::index::Layout::new(material)?;
        tables.results(material.canonical())?;
    }
    Ok(materials)
}

pub fn run(common: &Common, args: Args) -> Status {
    let tables = args.budget.limit(common.tables(&args.rules)?);
    let materials = chosen(&tables, &args)?;
    let threads = args.threads.or(thread::available_parallelism().ok()).map_or(1, usize::from);
    let threads = threads.min(materials.len());
    let share = tables.memory_limit() / threads as u64;
    let reader = Reader {
        with_share: args.budget.limit(common.tables(&args.rules)?).memory(share),
        with_all: tables,
        memory: RwLock::new(()),
    };
    let progress = ProgressBar::new(materials.len() as u64);
    let queue = Mutex::new(materials.iter().copied().enumerate());
    let (finish, finished) = mpsc::channel();
    // These are threads of their own: a rayon worker that waits would start further tables, and
    // the memory would have no bound.
    thread::scope(|scope| {
        for finish in std::iter::repeat_n(finish, threads) {
            let queue = &queue;
            let reader = &reader;
            let row = |material| reader.row(material, &args.fingerprint);
            scope.spawn(move || {
                let next = || queue.lock().ok()?.next();
                std::iter::from_fn(next)
                    .try_for_each(|(at, material)| finish.send((at, row(material))).ok())
            });
        }
        let mut waiting = BTreeMap::new();
        let mut next = 0;
        let mut status = ExitCode::SUCCESS;
        let mut needs_header = !common.json;
        for (at, row) in finished {
            progress.inc(1);
            waiting.insert(at, row);
            while let Some(row) = waiting.remove(&next) {
                next += 1;
                progress.suspend(|| match row {
                    Ok(row) if common.json => print_json(&row),
                    Ok(row) => {
                        let row = serde_json::to_value(row)?;
                        let columns = || row.as_object().into_iter().flatten();
                        if std::mem::take(&mut needs_header) {
                            print(tab_separated(columns().map(|(name, _)| name.clone())))?;
                        }
                        print(tab_separated(columns().map(|(_, value)| cell(value))))
                    }
                    Err(error) => {
                        remark(format_args!("error: {}", error.with_remedy()));
                        status = ExitCode::FAILURE;
                        Ok(())
                    }
                })?;
            }
        }
        progress.finish_and_clear();
        Ok(status)
    })
}
