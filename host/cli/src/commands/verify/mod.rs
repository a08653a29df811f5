//! `canju verify`: proves tables.

mod folders;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use canju_report::{strings, to_json};
use canju_tables::generate::Under;
use canju_tables::qualifier;
use canju_tables::{Error, Material, Metric, Rules, Tablebase, Verified, bearoff, store};
use canju_text::notation::parse_materials;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::args::{BudgetArgs, RulesArg};
use super::common::{Common, Failure, Status};
use super::output::{print_if_read, remark};
use folders::{Contents, dirs_to_prove};

#[derive(clap::Args)]
pub struct Args {
    /// Materials or patterns, which are proved with the tables under them; or paths of files or
    /// folders [default: every table in the folder]
    #[arg(value_name = "MATERIAL|PATH")]
    targets: Vec<String>,
    /// Prove only the tables that are named, and trust those under them
    #[arg(long, requires = "targets")]
    only: bool,
    /// Prove only the results, or those and one kind of distance [default: all that is there]
    #[arg(long, value_enum, ignore_case = true)]
    metric: Option<Part>,
    #[command(flatten)]
    budget: BudgetArgs,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<std::num::NonZeroUsize>,
    #[command(flatten)]
    rules: RulesArg,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    /// Results alone, which is far quicker
    Wdl,
    /// Plies to mate
    Dtm,
    /// Plies to mate or to the next capture
    Dtc,
}

impl Part {
    fn metric(self) -> Option<Metric> {
        match self {
            Self::Wdl => None,
            Self::Dtm => Some(Metric::Dtm),
            Self::Dtc => Some(Metric::Dtc),
        }
    }
}

pub fn run(common: &Common, args: &Args) -> Status {
    let mut materials = Vec::new();
    let mut paths = Vec::new();
    for target in &args.targets {
        match parse_materials(target) {
            Ok(named) if !Path::new(target).is_file() => materials.extend(named),
            Err(error) if !Path::new(target).exists() && !target.contains(['.', '/', '\\']) => {
                return Err(error.into());
            }
            _ => paths.push(PathBuf::from(target)),
        }
    }
    let threads = rayon::ThreadPoolBuilder::new().num_threads(args.threads.map_or(0, Into::into));
    threads.build()?.install(|| {
        let mut report =
            Report { args, named: &materials, json: common.json, failures: 0, dirs: Vec::new() };
        if !common.other_dirs().is_empty() {
            report.dirs = common.dirs()?;
        }
        if args.targets.is_empty() {
            let dirs = dirs_to_prove(common, args.rules.get())?;
            report.folder(&dirs[0])?;
            dirs[1..].iter().try_for_each(|path| report.path(path))?;
        } else if !materials.is_empty() {
            report.tables(&common.dir()?, args.rules.get(), &materials)?;
        }
        paths.iter().try_for_each(|path| report.path(path))?;
        Ok(if report.failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    })
}

/// Some materials with the tables under them. Those that no game can reach need not be there.
fn with_smaller(tables: &Tablebase, named: &[Material]) -> Result<Vec<Material>, Error> {
    let present = BTreeSet::from_iter(tables.materials()?);
    let mut wanted = named.to_vec();
    wanted.extend(Under::All.with_smaller(named).filter(|material| present.contains(material)));
    // A named material without an attacker stays, so that it is refused and not passed over.
    let mut all: Vec<_> = named.iter().map(|material| material.canonical()).collect();
    all.extend(Under::Needed.with_smaller(&wanted));
    Ok(all)
}

/// One verdict, on a material or on a path.
#[derive(Default, Serialize)]
struct VerifyJson {
    #[serde(skip_serializing_if = "Option::is_none")]
    material: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    proved: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    metrics: Option<Vec<String>>,
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl VerifyJson {
    fn on_path(path: &Path) -> Self {
        Self { path: Some(path.display().to_string()), ..Self::default() }
    }
}

/// Prints each verdict as it is reached. One bad table does not stop the others.
struct Report<'a> {
    args: &'a Args,
    /// The materials that were asked for by name.
    named: &'a [Material],
    json: bool,
    /// Where the smaller tables may be, if several folders or packs were named.
    dirs: Vec<PathBuf>,
    failures: usize,
}

type Done = Result<(), Failure>;

/// Prints a line. A reader that has gone does not stop the proof: the exit status must be earned.
fn say(line: impl std::fmt::Display) -> Done {
    Ok(print_if_read(format_args!("{line}\n"))?)
}

impl Report<'_> {
    /// Verifies whatever a path names. Each kind of file has its branch here.
    fn path(&mut self, path: &Path) -> Done {
        if path.is_dir() || store::is_pack(path) {
            return self.folder(path);
        }
        path.metadata().map_err(Error::io("read", path))?;
        if let Some((material, _, rules)) = store::table_named(path) {
            return self.tables(store::folder_of(path), rules, &[material]);
        }
        if bearoff::is_bearoff_file(path) {
            return self.bearoff(path);
        }
        let error = format!("{} is not a file that canju can verify", path.display());
        self.fail(VerifyJson::on_path(path), &error)
    }

    fn folder(&mut self, dir: &Path) -> Done {
        if store::is_pack(dir) {
            return self.pack(dir);
        }
        let rules = self.args.rules.get();
        let contents = Contents::of(dir, rules)?;
        if let Some(other) = contents.other_rules {
            remark(format_args!(
                "note: the folder's {other} tables are proved with --rules {other}"
            ));
        }
        if contents.is_empty() {
            return Err(format!(
                "there are no tables{} in {}",
                qualifier(None, rules),
                dir.display()
            )
            .into());
        }
        self.tables(dir, rules, &contents.materials)?;
        contents.bearoffs.iter().try_for_each(|path| self.bearoff(path))
    }

    /// Checks a pack's catalogue and checksums, and then proves each table in it.
    fn pack(&mut self, path: &Path) -> Done {
        match store::PackFile::open(path).and_then(|pack| pack.check().map(|()| pack)) {
            Ok(pack) => self.tables(path, pack.rules(), &pack.materials())?,
            Err(error) => return self.fail(VerifyJson::on_path(path), &error.with_remedy()),
        }
        bearoff::Table::all_in(path)?
            .into_iter()
            .try_for_each(|table| self.race(path, prove(&table)))
    }

    fn bearoff(&mut self, path: &Path) -> Done {
        let is_hypergammon =
            path.extension().is_some_and(|it| it == bearoff::Hypergammon::EXTENSION)
                || bearoff::Hypergammon::is_file(path);
        let proof = match is_hypergammon {
            true => bearoff::Hypergammon::open(path)
                .and_then(|it| Ok((it.verify()?, format!("hypergammon-{}", it.chequers())))),
            false => bearoff::Table::open(path).and_then(|table| prove(&table)),
        };
        self.race(path, proof)
    }

    fn race(&mut self, path: &Path, proof: Result<(u64, String), Error>) -> Done {
        let mut about = VerifyJson::on_path(path);
        match proof {
            Ok((values, shape)) => {
                about.table = Some(shape.clone());
                about.proved = Some(true);
                self.pass(about, &format!("{}: proved ({shape}, {values} values)", path.display()))
            }
            Err(error) => self.fail(about, &error.with_remedy()),
        }
    }

    /// Proves some tables of a folder or pack and, without `--only`, those under them.
    fn tables(&mut self, path: &Path, rules: Rules, named: &[Material]) -> Done {
        let tables = self.args.budget.limit(Tablebase::open(path)?.and(&self.dirs)?.under(rules));
        let mut order = match self.args.only {
            true => named.iter().map(|material| material.canonical()).collect(),
            false => with_smaller(&tables, named)?,
        };
        order.sort_by_cached_key(|material| (material.men(), material.to_string()));
        order.dedup();
        let mut failed = BTreeSet::new();
        let total = order.len();
        for (number, material) in order.into_iter().enumerate() {
            let mut about = VerifyJson {
                material: Some(material.to_string()),
                rules: Some(rules.to_string()),
                ..Default::default()
            };
            let needed = Under::Needed.one_capture(material);
            let error = match material
                .successors()
                .find(|smaller| needed.contains(smaller) && failed.contains(smaller))
            {
                Some(smaller) => format!("{material} cannot be proved until {smaller} is"),
                None => {
                    match self.prove(&tables, material, &format!("{} of {total}", number + 1)) {
                        Ok(verified) => {
                            self.table(about, &verified, rules)?;
                            continue;
                        }
                        Err(error) => {
                            if let Error::Wrong { position: Some(position), .. } = &error {
                                about.fen = Some(position.to_string());
                            }
                            error.with_remedy()
                        }
                    }
                }
            };
            failed.insert(material);
            self.fail(about, &error)?;
        }
        Ok(())
    }

    /// Proves one table. On a terminal it shows a bar meanwhile, with the table's `place` among all.
    fn prove(
        &self,
        tables: &Tablebase,
        material: Material,
        place: &str,
    ) -> Result<Verified, Error> {
        const STEPS: f64 = 1000.0;
        let mut proof = tables.proof(material);
        if let Some(part) = self.args.metric {
            // A table that is named must have the distances. Any other may have results alone.
            let is_named = self.named.iter().any(|named| named.canonical() == material);
            let metric = part.metric().filter(|&metric| is_named || tables.has(material, metric));
            proof = match metric {
                Some(metric) => proof.metric(metric),
                None => proof.results_only(),
            };
        }
        let style =
            ProgressStyle::with_template("{msg:28} {bar:30} {percent:>3}%, {elapsed} so far");
        let bar = ProgressBar::new(STEPS as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(format!("{material} ({place})"));
        let verified = proof.on_progress(|done| bar.set_position((done * STEPS) as u64)).run();
        bar.finish_and_clear();
        verified
    }

    fn table(&self, mut about: VerifyJson, verified: &Verified, rules: Rules) -> Done {
        let metrics = strings(verified.metrics());
        let verdict =
            format!("proved ({})", [&["wdl".to_owned()], &metrics[..]].concat().join(", "));
        about.proved = Some(verified.is_proved());
        about.metrics = Some(metrics);
        self.pass(about, &format!("{}{}: {verdict}", verified.material(), qualifier(None, rules)))
    }

    /// Reports something that passed: `about` for scripts, and `verdict` for people.
    fn pass(&self, mut about: VerifyJson, verdict: &str) -> Done {
        about.ok = true;
        if self.json { say(to_json(&about)) } else { say(verdict) }
    }

    /// Reports something that failed.
    fn fail(&mut self, mut about: VerifyJson, error: &str) -> Done {
        self.failures += 1;
        remark(format_args!("error: {error}"));
        if self.json {
            about.error = Some(error.to_owned());
            say(to_json(&about))?;
        }
        Ok(())
    }
}

/// The number of a bearoff table's values, which all follow from the rules, and its name.
fn prove(table: &bearoff::Table) -> Result<(u64, String), Error> {
    Ok((table.verify()?, table.shape().to_string()))
}
