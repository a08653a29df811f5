//! `canju bearoff generate` beside GNU Backgammon's makebearoff, whose path is `$MAKEBEAROFF`.
//!
//! Both run as processes that write a file. The figures are user plus system time, and peak memory.

use std::process::{Command, ExitCode};
use std::{env, fs};

use canju_benches::{Usage, canju, mib};

const RUNS: usize = 5;

/// makebearoff's arguments, and ours for the same file.
const TABLES: [(&str, &str); 2] =
    [("-o 8", "one-sided --points 8"), ("-t 6x6", "two-sided --points 6 --chequers 6")];

fn compare() {
    let rival = env::var_os("MAKEBEAROFF");
    if rival.is_none() {
        println!("MAKEBEAROFF does not name makebearoff, so canju runs alone");
    }
    let dir = tempfile::tempdir().unwrap();
    let ours = dir.path().join("ours.bd");
    let theirs = dir.path().join("theirs.bd");
    for (their_arguments, our_arguments) in TABLES {
        let mut command = canju();
        command
            .args(["bearoff", "generate"])
            .args(our_arguments.split(' '))
            .arg("--out")
            .arg(&ours);
        let Usage { cpu, peak, .. } = Usage::median(&[(); RUNS].map(|()| Usage::of(&mut command)));
        println!("{our_arguments} ({:.1} MiB)", mib(fs::metadata(&ours).unwrap().len()));
        println!("  canju        {cpu:7.3} s {peak:6.1} MiB  (median of {RUNS})");
        if let Some(rival) = &rival {
            let usage = Usage::of(
                Command::new(rival).args(their_arguments.split(' ')).arg("-f").arg(&theirs),
            );
            assert!(fs::read(&ours).unwrap() == fs::read(&theirs).unwrap(), "the files differ");
            println!("  makebearoff  {:7.3} s {:6.1} MiB", usage.cpu, usage.peak);
            println!("  {:.0} times as fast, for the same bytes", usage.cpu / cpu);
        }
    }
}

fn main() -> ExitCode {
    canju_benches::main(compare)
}
