//! Counts what a warm win/draw/loss probe of a random KRCKR position takes, under callgrind, and
//! fails if that is more than 1,500 instructions or any atomic operation, which a lock would need.

use std::hint::black_box;
use std::process::{Command, ExitCode};
use std::{env, fs};

use canju::{Generator, Position, Tablebase};
use canju_benches::{layout, positions};

const PROBES: usize = 20_000;
const MOST_INSTRUCTIONS: usize = 1500;

fn probe(tables: &Tablebase, positions: &[Position]) {
    positions.iter().for_each(|position| _ = black_box(tables.wdl(position).unwrap()));
}

#[inline(never)]
fn counted_probes(tables: &Tablebase, positions: &[Position]) {
    probe(tables, black_box(positions));
    black_box(());
}

fn main() -> ExitCode {
    let layout = layout("KRCKR");
    if let Some(dir) = env::args_os().nth(1) {
        let (tables, positions) = (Tablebase::open(dir).unwrap(), positions(&layout, PROBES));
        probe(&tables, &positions);
        counted_probes(&tables, &positions);
        return ExitCode::SUCCESS;
    }
    let dir = tempfile::tempdir().unwrap();
    Generator::new(&dir).run(&[layout.material()]).unwrap();
    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", "--collect-bus=yes", "--callgrind-out-file=counts"])
        .arg("--toggle-collect=*counted_probes*")
        .args([&env::current_exe().unwrap(), dir.path()])
        .current_dir(&dir)
        .status();
    assert!(status.expect("valgrind is installed").success());

    let counts = fs::read_to_string(dir.path().join("counts")).unwrap();
    let totals = counts.lines().find_map(|line| line.strip_prefix("totals:")).unwrap();
    // Callgrind leaves out counts of 0 at the end of a line.
    let mut totals = totals.split_whitespace().map(|count| count.parse::<usize>().unwrap());
    let (instructions, atomic) = (totals.next().unwrap() / PROBES, totals.next().unwrap_or(0));
    println!("{instructions} instructions a probe; {atomic} atomic operations in {PROBES} probes");
    let within = (1..=MOST_INSTRUCTIONS).contains(&instructions) && atomic == 0;
    if within { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
