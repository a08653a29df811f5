//! Where the time of a run goes, and how near each stage comes to the memory's bandwidth.
//!
//! Red's run is made twice on one thread: against the clock, and under callgrind, whose model of a
//! 512 KiB cache gives the bytes moved. A larger cache spares the memory some of those.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs};

use canju::generate::Run;
use canju::{Color, Generator, Metric, Tablebase};
use canju_benches::{STAGES, layout, materials_or, stage};

/// When this names a material, the program makes its run and prints each stage's time.
const CHILD: &str = "CANJU_BENCH_RUN";

/// Examining traps and entering captures.
const BETWEEN: &str = "between passes";

/// Callgrind closes a set of counts whenever this returns.
#[inline(never)]
fn stage_ended(name: &str, time: Duration) {
    println!("{name}\t{}", time.as_secs_f64());
}

fn run(material: &str) {
    let (dir, layout) = (Path::new("."), layout(material));
    let (tables, start) = (Tablebase::open(dir).unwrap(), Instant::now());
    let mut run = Run::new(&tables, dir, &layout, Color::Red, Metric::Dtm).unwrap();
    stage_ended("set-up", start.elapsed());
    let (mut last, mut between) = (Instant::now(), Duration::ZERO);
    run.time_passes(|pass, time| {
        between += last.elapsed().saturating_sub(time);
        stage_ended(stage(pass), time);
        last = Instant::now();
    });
    while run.step().unwrap() {}
    let start = Instant::now();
    black_box(run.finish());
    stage_ended("encoding", start.elapsed());
    println!("{BETWEEN}\t{}", between.as_secs_f64());
}

/// The stages that a child goes through, in order, with their seconds.
fn stages(command: &mut Command, material: &str, dir: &Path) -> Vec<(String, f64)> {
    let output = command.env(CHILD, material).env("RAYON_NUM_THREADS", "1").current_dir(dir);
    let output = output.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = str::from_utf8(&output.stdout).unwrap().lines();
    let fields = lines.map(|line| line.split_once('\t').unwrap());
    fields.map(|(name, seconds)| (name.to_owned(), seconds.parse().unwrap())).collect()
}

/// The bytes that each stage brings into the modelled cache or writes back from it.
fn traffic(material: &str, dir: &Path) -> BTreeMap<String, f64> {
    let mut callgrind = Command::new("valgrind");
    callgrind
        .args(["--quiet", "--tool=callgrind", "--callgrind-out-file=counts", "--combine-dumps=yes"])
        .args(["--cache-sim=yes", "--simulate-wb=yes", "--LL=524288,8,64", "--dump-line=no"])
        .args(["--dump-before=*Solver*::run", "--dump-after=*stage_ended"])
        .arg(env::current_exe().unwrap());
    let mut names = stages(&mut callgrind, material, dir).into_iter().map(|(name, _)| name);
    let (mut bytes, mut name) = (BTreeMap::new(), String::new());
    for line in fs::read_to_string(dir.join("counts")).unwrap().lines() {
        if let Some(trigger) = line.strip_prefix("desc: Trigger:") {
            let ended = trigger.contains("stage_ended");
            name = if ended { names.next().unwrap() } else { BETWEEN.to_owned() };
        } else if let Some(totals) = line.strip_prefix("totals:") {
            // The first six counts are of instructions, accesses and misses in the first level.
            let lines = totals.split_whitespace().skip(6).map(|n| n.parse::<f64>().unwrap());
            *bytes.entry(name.clone()).or_default() += 64.0 * lines.sum::<f64>();
        }
    }
    assert_eq!(names.collect::<Vec<_>>(), [BETWEEN], "callgrind missed some stages");
    bytes
}

/// The bytes a second that one thread reads and writes in a large copy, at best.
fn bandwidth() -> f64 {
    let (from, mut to) = (vec![1u8; 512 << 20], vec![2u8; 512 << 20]);
    let copy = |_| {
        let start = Instant::now();
        black_box(&mut to).copy_from_slice(&from);
        2.0 * from.len() as f64 / start.elapsed().as_secs_f64()
    };
    (0..10).map(copy).fold(0.0, f64::max)
}

fn measure() {
    let (dir, bandwidth) = (tempfile::tempdir().unwrap(), bandwidth());
    println!("a copy moves {:.1} GB/s", bandwidth / 1e9);
    for material in materials_or(&["KRCKR"]) {
        Generator::new(&dir).run(&[material.parse().unwrap()]).unwrap();
        let times = stages(&mut Command::new(env::current_exe().unwrap()), &material, dir.path());
        let total: f64 = times.iter().map(|(_, seconds)| seconds).sum();
        let traffic = traffic(&material, dir.path());
        println!("{material:<22}     ms  share      MB   GB/s  of a copy");
        for name in STAGES.into_iter().chain([BETWEEN]) {
            let Some(bytes) = traffic.get(name) else { continue };
            let seconds: f64 = times.iter().filter(|time| time.0 == name).map(|time| time.1).sum();
            println!(
                "{name:<22} {:6.1} {:5.1}% {:7.1} {:6.2} {:9.0}%",
                1e3 * seconds,
                100.0 * seconds / total,
                bytes / 1e6,
                bytes / seconds / 1e9,
                100.0 * bytes / seconds / bandwidth
            );
        }
    }
}

fn main() -> ExitCode {
    match env::var(CHILD) {
        Ok(material) => {
            run(&material);
            ExitCode::SUCCESS
        }
        Err(_) => canju_benches::main(measure),
    }
}
