//! `canju results`: a folder's tables as one table, to publish and to compare.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::{Mutex, RwLock, mpsc};
use std::thread;

use indicatif::ProgressBar;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::args;
use super::args::{BudgetArgs, FingerprintArg};
use super::common::{Common, Failure, Status};
use super::output::{print, remark};
use crate::store::{self, Content};
use crate::{Color, Error, Material, Metric, Tablebase, Wins};

#[derive(clap::Args)]
pub struct Args {
    /// The materials, or patterns such as 'KR*K*' [default: every table in the folder]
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
}

/// A table's columns in their order. What is not there is null.
type Row = Map<String, Value>;

/// The length and the SHA-256 of a table's file, if the folder has it.
fn digest(tables: &Tablebase, material: Material, content: Content) -> Result<[Value; 2], Error> {
    let path = store::path(tables.path(), material.canonical(), content);
    if !path.exists() {
        return Ok([Value::Null, Value::Null]);
    }
    let mut hash = Sha256::new();
    let bytes = File::open(&path).and_then(|mut file| io::copy(&mut file, &mut hash));
    Ok([bytes.map_err(Error::io("read", &path))?.into(), format!("{:x}", hash.finalize()).into()])
}

fn row(tables: &Tablebase, material: Material, fingerprint: &FingerprintArg) -> Result<Row, Error> {
    const METRICS: [Metric; 2] = [Metric::Dtm, Metric::Dtc];
    let mut row = Row::new();
    let mut put = |name: String, value: Value| drop(row.insert(name, value));
    put("material".into(), material.to_string().into());
    let at_hand = METRICS.into_iter().find(|&metric| tables.has(material, metric));
    let (counts, sha256) = fingerprint.count(tables, material, at_hand.unwrap_or(Metric::Dtm))?;
    for (side, counts) in ["red", "black"].into_iter().zip(counts) {
        for (result, count) in [("win", counts.win), ("draw", counts.draw), ("loss", counts.loss)] {
            put(format!("{side}_{result}"), count.into());
        }
    }
    for metric in METRICS {
        let mut longest = None;
        if tables.has(material, metric) {
            let [red, black] = Color::ALL.map(|winner| tables.wins(material, metric, winner));
            longest = Wins::longer(&[red?, black?]);
        }
        put(format!("longest_{metric}"), longest.map(|(plies, _)| plies).into());
        put(format!("longest_{metric}_fen"), longest.map(|(_, at)| at.to_string()).into());
    }
    put("sha256".into(), sha256.into());
    for content in [Content::Results].into_iter().chain(METRICS.map(Content::Distances)) {
        let [bytes, sha256] = digest(tables, material, content)?;
        put(format!("{}_bytes", content.extension()), bytes);
        put(format!("{}_sha256", content.extension()), sha256);
    }
    Ok(row)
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
        let dir = tables.path().display();
        return Err(format!("{dir} has no tables: build some with `canju generate`").into());
    }
    // A missing table is reported before hours go into the others.
    for &material in &materials {
        canju_core::xiangqi::index::Layout::new(material)?;
        tables.results(material.canonical())?;
    }
    Ok(materials)
}

pub fn run(common: &Common, args: Args) -> Status {
    let tables = args.budget.limit(Tablebase::open(common.dir()?)?);
    let materials = chosen(&tables, &args)?;
    let threads = args.threads.or(thread::available_parallelism().ok()).map_or(1, usize::from);
    let threads = threads.min(materials.len());
    let share = tables.memory_limit() / threads as u64;
    let reader = Reader {
        with_share: args.budget.limit(Tablebase::open(tables.path())?).memory(share),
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
                    Ok(row) if common.json => print(format_args!("{}\n", Value::Object(row))),
                    Ok(row) => {
                        if std::mem::take(&mut needs_header) {
                            print(tab_separated(row.keys().cloned()))?;
                        }
                        print(tab_separated(row.values().map(cell)))
                    }
                    Err(error) => {
                        remark(format_args!("error: {error}"));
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
