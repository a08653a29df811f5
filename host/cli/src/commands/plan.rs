//! `canju plan`.

use std::io::{self, Write};
use std::process::ExitCode;

use canju_report::{strings, to_json};
use canju_tables::Job;
use canju_tables::generate::product;
use canju_tables::units::at_least;
use indicatif::{BinaryBytes, HumanCount};
use serde::Serialize;

use super::args::{BudgetArgs, ProductArgs, RulesArg};
use super::common::{Common, Status};
use super::output::remark;
use super::selection::{Narrowing, Selection};
use super::snakemake::Workflow;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    product: ProductArgs,
    #[command(flatten)]
    budget: BudgetArgs,
    /// Write a Snakemake workflow, with one job for each table
    #[arg(long)]
    snakemake: bool,
    #[command(flatten)]
    rules: RulesArg,
}

#[derive(Serialize)]
struct JobJson {
    material: String,
    positions: u64,
    memory: u64,
    least_memory: u64,
    scratch: u64,
    disk: u64,
    built: bool,
    needs: Vec<String>,
    metric: &'static str,
}

fn write_json(out: &mut impl Write, jobs: &[Job]) -> io::Result<()> {
    jobs.iter().try_for_each(|job| {
        let object = JobJson {
            material: job.material().to_string(),
            positions: job.positions(),
            memory: job.memory(),
            least_memory: job.least_memory(),
            scratch: job.scratch(),
            disk: job.disk(),
            built: job.is_built(),
            needs: strings(job.needs()),
            metric: product::last_file(job.metric()).extension(),
        };
        writeln!(out, "{}", to_json(&object))
    })
}

fn write_line(out: &mut impl Write, name: &str, cells: [String; 5], note: &str) -> io::Result<()> {
    let [positions, memory, least, scratch, disk] = cells;
    writeln!(
        out,
        "{name:<14} {positions:>19} {memory:>12} {least:>12} {scratch:>12} {disk:>12}{note}"
    )
}

fn write_table(out: &mut impl Write, jobs: &[Job]) -> io::Result<()> {
    // Tables are built one after another, so only their positions and files add up.
    let cells = |jobs: &[&Job]| {
        let total = |of: fn(&Job) -> u64| jobs.iter().copied().map(of).fold(0, u64::saturating_add);
        let peak = |of: fn(&Job) -> u64| jobs.iter().copied().map(of).max().unwrap_or(0);
        [
            HumanCount(total(Job::positions)).to_string(),
            BinaryBytes(peak(Job::memory)).to_string(),
            BinaryBytes(peak(Job::least_memory)).to_string(),
            BinaryBytes(peak(Job::scratch)).to_string(),
            BinaryBytes(total(Job::disk)).to_string(),
        ]
    };
    let headings = ["positions", "memory", "least memory", "scratch", "disk"];
    write_line(out, "table", headings.map(String::from), "")?;
    let has_distances = jobs.iter().any(|job| job.metric().is_some());
    for job in jobs {
        let note = match job.metric() {
            _ if job.is_built() => "  (built)",
            None if has_distances => "  (results alone)",
            _ => "",
        };
        write_line(out, &job.material().to_string(), cells(&[job]), note)?;
    }
    let left: Vec<_> = jobs.iter().filter(|job| !job.is_built()).collect();
    write_line(out, &format!("{} to build", left.len()), cells(&left), "")
}

pub fn run(common: &Common, args: &Args) -> Status {
    let dir = common.dir()?;
    let needed_only = args.narrowing.needed_only;
    let materials = args.selection.get(&args.narrowing)?;
    let budget = args.budget.get();
    let rules = args.rules.get();
    let generator = args
        .product
        .generator(&dir)?
        .and(common.other_dirs())
        .rules(rules)
        .needed_only(needed_only);
    let jobs = generator.budget(budget.clone()).plan(&materials)?;
    let largest = jobs.iter().filter(|job| !job.is_built()).max_by_key(|job| job.least_memory());
    if let Some(job) = largest.filter(|job| budget.memory.is_some_and(|it| it < job.least_memory()))
    {
        let least = at_least(job.least_memory());
        remark(format_args!("warning: {} needs a --memory of at least {least}", job.material()));
    }
    let mut out = io::BufWriter::new(io::stdout().lock());
    if args.snakemake {
        let under = args.narrowing.under();
        Workflow { dir: &dir, rules, under, budget: &budget }.write(&mut out, &jobs)?;
    } else if common.json {
        write_json(&mut out, &jobs)?;
    } else {
        write_table(&mut out, &jobs)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
