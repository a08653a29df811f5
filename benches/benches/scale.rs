//! Single tables beside an earlier canju, whose path is `$CANJU_RELEASE`: time, memory and size,
//! and what one thread, a small budget and a proof cost.
//!
//! Each table is built alone, with DTM, once the smaller ones are there. Those are kept in
//! `$CANJU_DIR` if it is set, which saves minutes on a second run.

use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use canju::Job;
use canju::{Generator, Material};
use canju_benches::{Usage, canju, materials_or};

/// The budget under which each table is built once more.
const SMALL_MEMORY: &str = "100M";

/// A machine's speed drifts, so each figure is the median of runs that take turns: as many as add up
/// to about so many positions, and at most seven.
const POSITIONS_TO_REPEAT: u64 = 1_000_000_000;

fn files(job: &Job) -> [String; 2] {
    ["wdl", "dtm"].map(|kind| format!("{}.{kind}", job.material()))
}

/// One way of building or proving a table, and the size of the files.
struct Run {
    name: &'static str,
    usage: Usage,
    bytes: u64,
}

/// One table, and the folder that has those under it.
struct Bench<'a> {
    job: &'a Job,
    smaller: &'a [Job],
    kept: &'a Path,
}

impl Bench<'_> {
    /// Builds the table in a new folder.
    fn build(&self, mut program: Command, options: &[&str]) -> (Usage, tempfile::TempDir) {
        let dir = tempfile::tempdir_in(self.kept).unwrap();
        for file in self.smaller.iter().flat_map(files) {
            fs::hard_link(self.kept.join(&file), dir.path().join(&file)).unwrap();
        }
        program.args(["generate", &self.job.material().to_string(), "--dir"]).arg(dir.path());
        (Usage::of(program.args(options)), dir)
    }

    /// The size and a hash of the table's files. They are not read whole, since a child's peak
    /// starts from its parent's.
    fn contents(&self, dir: &Path) -> (u64, u64) {
        let mut hasher = DefaultHasher::new();
        let mut size = 0;
        for file in files(self.job) {
            for byte in BufReader::new(File::open(dir.join(file)).unwrap()).bytes() {
                hasher.write_u8(byte.unwrap());
                size += 1;
            }
        }
        (size, hasher.finish())
    }

    /// Builds and proves the table once in each way. The first is the baseline.
    fn round(&self) -> Vec<Run> {
        let (usage, dir) = self.build(canju(), &["--threads", "2"]);
        let contents = self.contents(dir.path());
        let mut runs = vec![Run { name: "two threads", usage, bytes: contents.0 }];
        if let Some(release) = env::var_os("CANJU_RELEASE") {
            let (usage, other) = self.build(Command::new(release), &["--threads", "2"]);
            runs.push(Run { name: "the release", usage, bytes: self.contents(other.path()).0 });
        }
        let variants = [
            ("one thread", &["--threads", "1"][..]),
            (SMALL_MEMORY, &["--threads", "2", "--memory", SMALL_MEMORY]),
        ];
        for (name, options) in variants {
            let (usage, other) = self.build(canju(), options);
            assert!(self.contents(other.path()) == contents, "the files differ");
            runs.push(Run { name, usage, bytes: contents.0 });
        }
        let mut verify = canju();
        verify.args(["verify", "--only", &self.job.material().to_string(), "--threads", "2"]);
        let usage = Usage::of(verify.arg("--dir").arg(dir.path()));
        runs.push(Run { name: "verify", usage, bytes: contents.0 });
        runs
    }

    fn measure(&self) {
        let positions = self.job.positions();
        let count = (POSITIONS_TO_REPEAT / positions).clamp(1, 7);
        let rounds: Vec<_> = (0..count).map(|_| self.round()).collect();
        let median = |way: usize| {
            Usage::median(&rounds.iter().map(|round| round[way].usage).collect::<Vec<_>>())
        };
        println!("{}, {positions} positions, runs: {count}", self.job.material());
        println!(
            "                    CPU s  elapsed  ns each  peak MiB       bytes   x CPU x elapsed x peak"
        );
        let baseline = median(0);
        for (way, Run { name, bytes, .. }) in rounds[0].iter().enumerate() {
            let Usage { cpu, wall, peak } = median(way);
            println!(
                "  {name:<14} {cpu:8.2} {wall:8.2} {:8.1} {peak:9.1} {bytes:11} {:7.2} {:8.2} {:6.2}",
                cpu * 1e9 / positions as f64,
                cpu / baseline.cpu,
                wall / baseline.wall,
                peak / baseline.peak,
            );
        }
    }
}

fn measure() {
    let scratch = tempfile::tempdir().unwrap();
    let kept = env::var_os("CANJU_DIR").map_or_else(|| scratch.path().to_owned(), PathBuf::from);
    for name in materials_or(&["KANPKAABB", "KRPKAAR", "KABRKABR", "KABRKAABN"]) {
        let material: Material = name.parse().unwrap();
        let mut jobs = Generator::new(&kept).plan(&[material]).unwrap();
        let job = jobs.pop().unwrap();
        // In a process of its own, since a child's peak starts from its parent's.
        let smaller = jobs.iter().map(|job| job.material().to_string());
        Usage::of(canju().args(["generate", "KRK", "--dir"]).arg(&kept).args(smaller));
        Bench { job: &job, smaller: &jobs, kept: &kept }.measure();
    }
}

fn main() -> ExitCode {
    canju_benches::main(measure)
}
