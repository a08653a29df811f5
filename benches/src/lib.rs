//! What the benchmarks share.

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use canju::{Color, Position};
use canju_core::xiangqi::index::{Layout, Slot};
use wait4::Wait4;

/// The index of a material.
pub fn layout(material: &str) -> Layout {
    Layout::new(material.parse().unwrap()).unwrap()
}

/// Seeded legal positions: either side to move, either colour the stronger, and on either wing.
pub fn positions(layout: &Layout, count: usize) -> Vec<Position> {
    let mut rng = fastrand::Rng::with_seed(1);
    let attempt = || {
        let position = layout.position(Slot(rng.u64(..layout.slots())), rng.choice(Color::ALL)?)?;
        let position = if rng.bool() { position.mirrored() } else { position };
        Some(if rng.bool() { position.swapped() } else { position })
    };
    std::iter::repeat_with(attempt).flatten().take(count).collect()
}

/// When this is set, a benchmark's program acts as `canju`.
const AS_CANJU: &str = "CANJU_BENCH_CHILD";

/// The `main` of a benchmark that measures whole processes.
pub fn main(benchmark: impl FnOnce()) -> ExitCode {
    if env::var_os(AS_CANJU).is_some() {
        return canju_cli::main();
    }
    // `cargo test --all-targets` runs benchmarks too, but without this argument.
    if env::args().any(|argument| argument == "--bench") {
        benchmark();
    }
    ExitCode::SUCCESS
}

/// The materials named on the command line, or else these.
pub fn materials_or(default: &[&str]) -> Vec<String> {
    let named: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    if named.is_empty() { default.iter().map(ToString::to_string).collect() } else { named }
}

/// The `canju` command: `$CANJU`, or else as built for this benchmark.
pub fn canju() -> Command {
    if let Some(built) = env::var_os("CANJU") {
        return Command::new(built);
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.env(AS_CANJU, "1");
    command
}

/// What a process has used.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    /// User plus system time, in seconds.
    pub cpu: f64,
    /// Elapsed time, in seconds.
    pub wall: f64,
    /// Peak resident memory, in MiB.
    pub peak: f64,
}

impl Usage {
    /// Runs a command, which must succeed.
    pub fn of(command: &mut Command) -> Self {
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
        let start = Instant::now();
        let ended = command.spawn().and_then(|mut child| child.wait4());
        let ended = ended.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
        assert!(ended.status.success(), "{command:?} failed");
        let used = ended.rusage;
        let wall = start.elapsed().as_secs_f64();
        Self { cpu: (used.utime + used.stime).as_secs_f64(), wall, peak: mib(used.maxrss) }
    }

    /// The median times and the highest peak of several runs.
    pub fn median(runs: &[Self]) -> Self {
        let sorted = |of: fn(&Self) -> f64| {
            let mut values: Vec<_> = runs.iter().map(of).collect();
            values.sort_by(f64::total_cmp);
            values
        };
        let middle = runs.len() / 2;
        let last = runs.len() - 1;
        Self {
            cpu: sorted(|run| run.cpu)[middle],
            wall: sorted(|run| run.wall)[middle],
            peak: sorted(|run| run.peak)[last],
        }
    }
}

/// Bytes as MiB.
pub fn mib(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

/// The size of the files in a folder.
pub fn bytes_in(dir: &Path) -> u64 {
    dir.read_dir().unwrap().map(|entry| entry.unwrap().metadata().unwrap().len()).sum()
}
