//! `canju plan`.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use indicatif::{BinaryBytes, HumanCount};
use serde_json::{Value, json};

use super::args::MetricArg;
use super::choice::{Narrowing, Selection};
use super::{Common, Status};
use crate::{Generator, Job, Metric};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    narrowing: Narrowing,
    #[command(flatten)]
    metric: MetricArg,
    /// Write a Snakemake workflow, with one job for each table
    #[arg(long)]
    snakemake: bool,
}

fn write_json(out: &mut impl Write, jobs: &[Job]) -> io::Result<()> {
    jobs.iter().try_for_each(|job| {
        let needs: Vec<_> = job.needs().iter().map(ToString::to_string).collect();
        let object = json!({
            "material": job.material().to_string(),
            "positions": job.positions(),
            "memory": job.memory(),
            "disk": job.disk(),
            "built": job.is_built(),
            "needs": needs,
        });
        writeln!(out, "{object}")
    })
}

fn write_table(out: &mut impl Write, jobs: &[Job]) -> io::Result<()> {
    let mut line = |name: &str, positions: u64, memory: u64, disk: u64, note: &str| {
        let [memory, disk] = [memory, disk].map(|bytes| BinaryBytes(bytes).to_string());
        writeln!(
            out,
            "{name:<14} {:>19} {memory:>12} {disk:>12}{note}",
            HumanCount(positions).to_string()
        )
    };
    for job in jobs {
        let note = if job.is_built() { "  (built)" } else { "" };
        line(&job.material().to_string(), job.positions(), job.memory(), job.disk(), note)?;
    }
    let left: Vec<_> = jobs.iter().filter(|job| !job.is_built()).collect();
    let total = |of: fn(&Job) -> u64| left.iter().map(|job| of(job)).fold(0, u64::saturating_add);
    let peak = left.iter().map(|job| job.memory()).max().unwrap_or(0);
    line(&format!("{} to build", left.len()), total(Job::positions), peak, total(Job::disk), "")
}

/// A path as a Python string, which a JSON string also is.
fn literal(path: &Path) -> io::Result<Value> {
    let refusal = || {
        io::Error::other(format!("a workflow cannot name {}, which is not Unicode", path.display()))
    };
    Ok(std::path::absolute(path)?.to_str().ok_or_else(refusal)?.into())
}

/// The distances are written last, so their file stands for the whole table. Inputs are `ancient`
/// because a table is the same whenever it was built.
fn write_workflow(
    out: &mut impl Write,
    jobs: &[Job],
    dir: &Path,
    metric: Metric,
    needed_only: bool,
) -> io::Result<()> {
    let narrowing = if needed_only { " --needed-only" } else { "" };
    writeln!(
        out,
        "# Builds canju's tables. The folder must be shared by every machine that runs a job."
    )?;
    writeln!(out, "# Settings: --config canju=PROGRAM dir=FOLDER")?;
    writeln!(out, "CANJU = config.get(\"canju\", {})", literal(&std::env::current_exe()?)?)?;
    writeln!(out, "workdir: str(config.get(\"dir\", {}))\n", literal(dir)?)?;
    writeln!(out, "rule all:\n    input:")?;
    jobs.iter().try_for_each(|job| writeln!(out, "        \"{}.{metric}\",", job.material()))?;
    for job in jobs {
        let material = job.material();
        let inputs: Vec<_> =
            job.needs().iter().map(|need| format!("ancient(\"{need}.{metric}\")")).collect();
        writeln!(out, "\nrule {material}:")?;
        writeln!(out, "    input: [{}]", inputs.join(", "))?;
        writeln!(out, "    output: \"{material}.{metric}\"")?;
        writeln!(out, "    threads: {}", job.useful_threads().min(64))?;
        // A quarter more than the estimate, since a cluster kills a job that goes over.
        writeln!(out, "    resources: mem_mb={}", job.memory() / 800_000 + 16)?;
        writeln!(out, "    retries: 2")?;
        writeln!(
            out,
            "    shell: \"{{CANJU:q}} generate {material} --metric {metric}{narrowing} --threads {{threads}} --dir .\""
        )?;
    }
    Ok(())
}

pub fn run(common: &Common, args: &Args) -> Status {
    let (dir, metric) = (common.dir()?, args.metric.get());
    let needed_only = args.narrowing.needed_only;
    let materials = args.narrowing.keep(&args.selection.get()?);
    let jobs = Generator::new(&dir).metric(metric).needed_only(needed_only).plan(&materials)?;
    let mut out = io::BufWriter::new(io::stdout().lock());
    if args.snakemake {
        write_workflow(&mut out, &jobs, &dir, metric, needed_only)?;
    } else if common.json {
        write_json(&mut out, &jobs)?;
    } else {
        writeln!(out, "{:<14} {:>19} {:>12} {:>12}", "table", "positions", "memory", "disk")?;
        write_table(&mut out, &jobs)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
