//! A plan as a Snakemake workflow, with one job for each table.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use canju_report::to_json;
use canju_tables::generate::{Under, product};
use canju_tables::work::Budget;
use canju_tables::{Job, Material, Metric, Rules, store};

/// On a cluster each job holds a Snakemake process too, which takes about 100 MB.
const SNAKEMAKE_MB: u64 = 192;
const MOST_THREADS: u64 = 64;

pub struct Workflow<'a> {
    pub dir: &'a Path,
    pub rules: Rules,
    pub under: Under,
    pub budget: &'a Budget,
}

/// A path as a Python string, which a JSON string also is.
fn literal(path: &Path) -> io::Result<String> {
    let refusal = || {
        io::Error::other(format!("a workflow cannot name {}, which is not Unicode", path.display()))
    };
    Ok(to_json(&path.to_str().ok_or_else(refusal)?))
}

/// This program, or its name on a system that does not say where it is.
fn program() -> PathBuf {
    // Installed by pip, this process is Python, and the command is on the path.
    let is_canju = |program: &PathBuf| {
        program
            .file_name()
            .is_some_and(|name| name.to_string_lossy().to_lowercase().contains("canju"))
    };
    std::env::current_exe().ok().filter(is_canju).unwrap_or_else(|| "canju".into())
}

impl Workflow<'_> {
    /// The names of a table's results and of any distances, as Python strings.
    fn files(&self, material: Material, metric: Option<Metric>) -> Vec<String> {
        let name = |content| store::path(Path::new(""), material, content, self.rules);
        product::files(metric).map(|content| format!("\"{}\"", name(content).display())).collect()
    }

    pub fn write(&self, out: &mut impl Write, jobs: &[Job]) -> io::Result<()> {
        writeln!(out, "# Builds canju's tables. It needs Snakemake 8.7 or later.")?;
        writeln!(out, "# Settings: --config canju=PROGRAM dir=FOLDER")?;
        writeln!(out, "import os\n")?;
        writeln!(out, "CANJU = config.get(\"canju\", {})", literal(&program())?)?;
        if let Some(scratch) = &self.budget.scratch {
            writeln!(out, "SCRATCH = {}", literal(&std::path::absolute(scratch)?)?)?;
        }
        let dir = literal(&std::path::absolute(self.dir)?)?;
        writeln!(out, "workdir: str(config.get(\"dir\", {dir}))\n")?;
        writeln!(
            out,
            "# Without a shared folder, Snakemake brings a job's files to one of its own."
        )?;
        writeln!(out, "def folder(wildcards, output):")?;
        writeln!(out, "    return os.path.dirname(output[-1]) or \".\"\n")?;
        writeln!(out, "rule all:\n    input:")?;
        for job in jobs {
            writeln!(out, "        {},", self.files(job.material(), job.metric()).join(", "))?;
        }
        // If any table gets results alone, no job may ask for the distances of another.
        let only = jobs.iter().any(|job| job.metric().is_none());
        jobs.iter().try_for_each(|job| self.write_rule(out, job, only))
    }

    fn write_rule(&self, out: &mut impl Write, job: &Job, only: bool) -> io::Result<()> {
        let material = job.material();
        let metric = job.metric();
        // A job would build any table under its own that it does not find, so all are inputs.
        // They are `ancient` because a table is the same whenever it was built.
        let smaller = self
            .under
            .with_smaller(&job.needs())
            .flat_map(|table| self.files(table, metric.filter(|_| !only)));
        let inputs: Vec<_> = smaller.map(|file| format!("ancient({file})")).collect();
        let mut outputs = self.files(material, metric);
        // Any other distances need the same results, so Snakemake must not delete them.
        outputs[0] = format!("update({})", outputs[0]);
        let threads = job.useful_threads().min(MOST_THREADS);
        // The job is held to this figure, since a cluster kills one that goes over its request.
        let memory = self.budget.memory.unwrap_or(job.memory_on(threads as usize) / 4 * 5);

        let name = product::last_file(metric).extension();
        let mut command = format!("{{CANJU:q}} generate {material} --metric {name}");
        if only && metric.is_some() {
            command += " --only";
        }
        if self.rules != Rules::Axf1 {
            command += &format!(" --rules {}", self.rules);
        }
        if self.under == Under::Needed {
            command += " --needed-only";
        }
        if self.budget.scratch.is_some() {
            command += " --scratch {SCRATCH:q}";
        }
        command += &format!(" --memory {memory} --threads {{threads}} --dir {{params.dir:q}}");

        writeln!(out, "\nrule {material}:")?;
        writeln!(out, "    input: [{}]", inputs.join(", "))?;
        writeln!(out, "    output: {}", outputs.join(", "))?;
        writeln!(out, "    params: dir=folder")?;
        writeln!(out, "    threads: {threads}")?;
        writeln!(out, "    resources: mem_mb={}", memory.div_ceil(1_000_000) + SNAKEMAKE_MB)?;
        writeln!(out, "    retries: 2")?;
        writeln!(out, "    shell: \"{command}\"")
    }
}
