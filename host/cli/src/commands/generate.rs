//! `canju generate`.

use std::io::IsTerminal;
use std::process::ExitCode;
use std::time::Duration;

use canju_tables::generate::product;
use canju_tables::{Color, Error, Generator, Material, Metric, Progress};
use canju_text::language::words;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::args::{BudgetArgs, ProductArgs, RulesArg};
use super::common::{Common, Status};
use super::language::spoken;
use super::output::{print, print_json};
use super::selection::{Narrowing, Selection};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    product: ProductArgs,
    /// Build these materials' tables again, whatever their files hold
    #[arg(long)]
    rebuild: bool,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    #[command(flatten)]
    budget: BudgetArgs,
    /// How often to save an unfinished table, in seconds
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = parse_seconds)]
    checkpoint_every: Duration,
    /// Report every iteration
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    rules: RulesArg,
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or_else(|| format!("{text:?} is not a number of seconds"))
}

/// The wins that one step of the solver has found.
fn wins(metric: Option<Metric>, winner: Color, plies: u32) -> String {
    match metric {
        Some(_) => format!("{winner}'s wins in {plies} plies"),
        None => format!("{winner}'s wins of iteration {}", plies.div_ceil(2)),
    }
}

/// A progress bar on a terminal, and a line for each table elsewhere.
struct Display {
    bar: ProgressBar,
    verbose: bool,
}

impl Display {
    const STEPS: f64 = 10_000.0;

    fn new(verbose: bool) -> Self {
        let style = ProgressStyle::with_template(&spoken(words!(
            "{{msg:18}} {{bar:30}} {{percent:>3}}% of all, about {{eta}} left",
            "{{msg:18}} {{bar:30}} 共 {{percent:>3}}%，还需约 {{eta}}"
        )));
        let bar = ProgressBar::new(Self::STEPS as u64)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { bar, verbose }
    }

    fn note(&self, text: std::fmt::Arguments<'_>) {
        // One write for the whole line, so that a killed run never leaves half of one.
        let line = super::output::without_escapes(text) + "\n";
        let _ =
            self.bar.suspend(|| std::io::Write::write_all(&mut std::io::stderr(), line.as_bytes()));
    }

    fn show(&self, news: Progress) {
        match news {
            Progress::Working { material, table, job, .. } => {
                self.bar.set_message(format!("{material} {:.0}%", 100.0 * table));
                self.bar.set_position((job * Self::STEPS) as u64);
            }
            Progress::Solved { material, metric, winner, plies, .. } if self.verbose => {
                self.note(format_args!("{material}: found {}", wins(metric, winner, plies)));
            }
            Progress::Resumed { material, metric, winner, plies, .. } => {
                let wins = wins(metric, winner, plies);
                self.note(format_args!("{material}: resuming from a checkpoint, after {wins}"));
            }
            Progress::CheckpointUnusable { material, .. } => {
                self.note(format_args!(
                    "{material}: its checkpoint is damaged or from another version; starting afresh"
                ));
            }
            Progress::Mending { material, metric, .. } => {
                let part = product::last_file(metric).extension();
                self.note(format_args!(
                    "{material}: its {part} file is damaged; building it again"
                ));
            }
            Progress::Waiting { material, .. } => {
                self.note(format_args!(
                    "{material}: waiting for another process that is building it"
                ));
            }
            Progress::Finished { material, done, total, .. }
                if self.verbose || !std::io::stderr().is_terminal() =>
            {
                let built = words!("built ({done} of {total})", "已生成（{done}/{total}）");
                self.note(format_args!("{material}: {}", spoken(built)));
            }
            _ => {}
        }
    }

    fn run(&self, generator: Generator<'_>, materials: &[Material]) -> Result<(), Error> {
        let result = generator.on_progress(|news| self.show(news)).run(materials);
        self.bar.finish_and_clear();
        result
    }
}

/// Builds what is missing of these materials, showing progress.
pub fn build(generator: Generator<'_>, materials: &[Material]) -> Result<(), Error> {
    Display::new(false).run(generator, materials)
}

#[derive(Serialize)]
struct GenerateJson {
    dir: String,
    metric: &'static str,
    rules: String,
    tables: Vec<String>,
}

pub fn run(common: &Common, args: &Args) -> Status {
    let dir = common.dir()?;
    let materials = args.selection.get(&args.narrowing)?;
    let rules = args.rules.get();
    let generator = || {
        args.product.generator(&dir).map(|it| {
            it.and(common.other_dirs()).rules(rules).needed_only(args.narrowing.needed_only)
        })
    };
    let tuned = generator()?
        .rebuild(args.rebuild)
        .threads(args.threads.unwrap_or(0).into())
        .budget(args.budget.get())
        .checkpoint_every(args.checkpoint_every);
    Display::new(args.verbose).run(tuned, &materials)?;
    let names: Vec<_> =
        generator()?.plan(&materials)?.iter().map(|job| job.material().to_string()).collect();
    if common.json {
        print_json(&GenerateJson {
            dir: dir.display().to_string(),
            metric: product::last_file(args.product.metric()).extension(),
            rules: rules.to_string(),
            tables: names,
        })?;
    } else {
        let noun = if names.len() == 1 { "table is" } else { "tables are" };
        print(format_args!("{} {noun} ready in {}\n", names.len(), common.dirs_in_words()?))?;
    }
    Ok(ExitCode::SUCCESS)
}
