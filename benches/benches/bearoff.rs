//! `canju bearoff generate` beside GNU Backgammon's makebearoff, whose path is `$MAKEBEAROFF`.
//!
//! Both run as processes that write a file. The figures are user plus system time, and peak memory.

use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::{env, fs};

use wait4::Wait4;

/// When this is set, the benchmark's program acts as `canju`.
const AS_CANJU: &str = "CANJU_BENCH_CHILD";

/// makebearoff's arguments, and ours for the same file.
const TABLES: [(&str, &str); 2] =
    [("-o 8", "one-sided --points 8"), ("-t 6x6", "two-sided --points 6 --chequers 6")];

/// The seconds and the MiB that a command takes to write `file`, which is its last argument.
fn measure(command: &mut Command, file: &Path) -> (f64, f64) {
    command.arg(file).stdout(Stdio::null()).stderr(Stdio::null());
    let ended = command.spawn().and_then(|mut child| child.wait4());
    let ended = ended.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(ended.status.success(), "{command:?} failed");
    let used = ended.rusage;
    ((used.utime + used.stime).as_secs_f64(), used.maxrss as f64 / f64::from(1 << 20))
}

fn main() -> ExitCode {
    if env::var_os(AS_CANJU).is_some() {
        return canju::cli::main();
    }
    // `cargo test --all-targets` runs benchmarks too, but without this argument.
    if !env::args().any(|argument| argument == "--bench") {
        return ExitCode::SUCCESS;
    }
    let rival = env::var_os("MAKEBEAROFF");
    if rival.is_none() {
        println!("MAKEBEAROFF does not name makebearoff, so canju runs alone");
    }
    let dir = tempfile::tempdir().unwrap();
    let (ours, theirs) = (dir.path().join("ours.bd"), dir.path().join("theirs.bd"));
    for (their_arguments, our_arguments) in TABLES {
        let mut runs = [(); 5].map(|()| {
            let mut canju = Command::new(env::current_exe().unwrap());
            canju.env(AS_CANJU, "1").args(["bearoff", "generate"]).args(our_arguments.split(' '));
            measure(canju.arg("--out"), &ours)
        });
        runs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (seconds, peak) = (runs[2].0, runs.iter().map(|run| run.1).fold(0.0, f64::max));
        let size = fs::metadata(&ours).unwrap().len() as f64 / f64::from(1 << 20);
        println!("{our_arguments} ({size:.1} MiB)");
        println!("  canju        {seconds:7.3} s {peak:6.1} MiB  (median of {})", runs.len());
        if let Some(rival) = &rival {
            let mut makebearoff = Command::new(rival);
            makebearoff.args(their_arguments.split(' ')).arg("-f");
            let (their_seconds, their_peak) = measure(&mut makebearoff, &theirs);
            assert!(fs::read(&ours).unwrap() == fs::read(&theirs).unwrap(), "the files differ");
            println!("  makebearoff  {their_seconds:7.3} s {their_peak:6.1} MiB");
            println!("  {:.0} times as fast, for the same bytes", their_seconds / seconds);
        }
    }
    ExitCode::SUCCESS
}
