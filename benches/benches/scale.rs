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

use canju::generate::Job;
use canju::{Generator, Material};
use canju_benches::{Usage, canju, materials_or};

/// The budget under which each table is built once more.
const SMALL_MEMORY: &str = "100M";

fn files(job: &Job) -> [String; 2] {
    ["wdl", "dtm"].map(|kind| format!("{}.{kind}", job.material()))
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

    /// A hash of the table's files. They are not read whole, since a child's peak starts from its
    /// parent's.
    fn contents(&self, dir: &Path) -> u64 {
        let mut hasher = DefaultHasher::new();
        for file in files(self.job) {
            let bytes = BufReader::new(File::open(dir.join(file)).unwrap()).bytes();
            bytes.for_each(|byte| hasher.write_u8(byte.unwrap()));
        }
        hasher.finish()
    }

    fn show(&self, name: &str, usage: Usage, baseline: Usage, dir: &Path) {
        let Usage { cpu, wall, peak } = usage;
        let size = |file: &String| fs::metadata(dir.join(file)).unwrap().len();
        println!(
            "  {name:<14} {cpu:8.2} {wall:8.2} {:8.1} {peak:9.1} {:11} {:7.2} {:8.2} {:6.2}",
            cpu * 1e9 / self.job.positions() as f64,
            files(self.job).iter().map(size).sum::<u64>(),
            cpu / baseline.cpu,
            wall / baseline.wall,
            peak / baseline.peak,
        );
    }

    fn measure(&self) {
        let name = self.job.material().to_string();
        println!("{name}, {} positions", self.job.positions());
        println!(
            "                    CPU s  elapsed  ns each  peak MiB       bytes   x CPU x elapsed x peak"
        );
        let (baseline, dir) = self.build(canju(), &["--threads", "2"]);
        self.show("two threads", baseline, baseline, dir.path());

        let variants = [
            ("one thread", &["--threads", "1"][..]),
            (SMALL_MEMORY, &["--threads", "2", "--memory", SMALL_MEMORY]),
        ];
        for (variant, options) in variants {
            let (usage, other) = self.build(canju(), options);
            self.show(variant, usage, baseline, other.path());
            assert!(self.contents(other.path()) == self.contents(dir.path()), "the files differ");
        }
        let mut verify = canju();
        verify.args(["verify", "--only", &name, "--threads", "2", "--dir"]).arg(dir.path());
        self.show("verify", Usage::of(&mut verify), baseline, dir.path());
        if let Some(release) = env::var_os("CANJU_RELEASE") {
            let (usage, other) = self.build(Command::new(release), &["--threads", "2"]);
            self.show("the release", usage, baseline, other.path());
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
