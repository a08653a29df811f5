//! How time and memory for each position grow with the table, and how good `plan`'s estimate is.
//!
//! Each table is built alone, once the smaller ones are there. Those are kept in `$CANJU_DIR` if
//! it is set, which saves minutes on a second run.

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, fs};

use canju::generate::Job;
use canju::{Generator, Material};
use canju_benches::{Usage, canju, materials_or, mib};

/// A time is the median of this many runs, unless the table has `LARGE` positions.
const RUNS: usize = 5;
const LARGE: u64 = 1_000_000_000;

fn measure() {
    let scratch = tempfile::tempdir().unwrap();
    let kept = env::var_os("CANJU_DIR").map_or_else(|| scratch.path().to_owned(), PathBuf::from);
    println!(
        "table           positions    CPU s  elapsed  ns each  peak MiB  bytes each  plan MiB"
    );
    for name in materials_or(&["KRCKR", "KARCKR", "KNPKAABB", "KABCPKAABB"]) {
        let material: Material = name.parse().unwrap();
        let mut jobs = Generator::new(&kept).plan(&[material]).unwrap();
        let job = jobs.pop().unwrap();
        // In a process of its own, since a child's peak starts from its parent's.
        Usage::of(
            canju()
                .args(["generate", "KRK", "--dir"])
                .arg(&kept)
                .args(job.needs().iter().map(ToString::to_string)),
        );
        let files = |job: &Job| ["wdl", "dtm"].map(|kind| format!("{}.{kind}", job.material()));
        let build = |_| {
            let dir = tempfile::tempdir_in(&kept).unwrap();
            for file in jobs.iter().flat_map(files) {
                fs::hard_link(kept.join(&file), dir.path().join(&file)).unwrap();
            }
            let usage = Usage::of(canju().args(["generate", &name, "--dir"]).arg(dir.path()));
            for file in files(&job) {
                fs::rename(dir.path().join(&file), kept.join(&file)).unwrap();
            }
            usage
        };
        let runs = if job.positions() < LARGE { RUNS } else { 1 };
        let Usage { cpu, wall, peak } = Usage::median(&(0..runs).map(build).collect::<Vec<_>>());
        let positions = job.positions();
        let [time, memory] = [cpu * 1e9, peak / mib(1)].map(|total| total / positions as f64);
        println!(
            "{name:<12} {positions:>12} {cpu:8.2} {wall:8.2} {time:8.1} {peak:9.1} {memory:11.2} {:9.1}",
            mib(job.memory())
        );
    }
}

fn main() -> ExitCode {
    canju_benches::main(measure)
}
