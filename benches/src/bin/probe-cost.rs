//! Counts what a warm win/draw/loss probe of a random KRCKR position takes, under callgrind, and
//! fails if that is more than 1,500 instructions or any atomic operation, which a lock would need.
//! A probe in the part of the cache that evicts copies its pages, and may take 2,000.

use std::hint::black_box;
use std::path::Path;
use std::process::{Command, ExitCode};
use std::{env, fs};

use canju::{Generator, Position, Tablebase};
use canju_benches::{layout, positions};

const PROBES: usize = 20_000;

/// The parts of the cache, each with the most instructions that a probe in it may take.
const BUDGETS: [(&str, usize); 2] = [("fixed", 1500), ("evicting", 2000)];

fn probe(tables: &Tablebase, positions: &[Position]) {
    positions.iter().for_each(|position| _ = black_box(tables.wdl(position).unwrap()));
}

#[inline(never)]
fn counted_probes(tables: &Tablebase, positions: &[Position]) {
    probe(tables, black_box(positions));
    black_box(());
}

/// What callgrind runs.
fn warm_up_and_probe(dir: &Path, part_is_evicting: bool) {
    let positions = positions(&layout("KRCKR"), PROBES);
    let warm_tables = || {
        let tables = Tablebase::open(dir).unwrap();
        probe(&tables, &positions);
        tables
    };
    // Other openings of the same file fill the fixed part, which is a quarter of the limit.
    let mut others = Vec::new();
    if part_is_evicting {
        Tablebase::set_cache_limit(8 * dir.join("KRCKR.wdl").metadata().unwrap().len());
        others.resize_with(3, warm_tables);
    }
    let tables = warm_tables();
    // The first round may have evicted some of its own pages, along with those of the others.
    (0..3).for_each(|_| probe(&tables, &positions));
    counted_probes(&tables, &positions);
}

fn is_within_budget(dir: &Path, part: &str, most_instructions: usize) -> bool {
    let status = Command::new("valgrind")
        .args(["--quiet", "--tool=callgrind", "--collect-bus=yes", "--callgrind-out-file=counts"])
        .arg("--toggle-collect=*counted_probes*")
        .args([&env::current_exe().unwrap(), dir])
        .arg(part)
        .current_dir(dir)
        .status();
    assert!(status.expect("valgrind is installed").success());

    let counts = fs::read_to_string(dir.join("counts")).unwrap();
    let totals = counts.lines().find_map(|line| line.strip_prefix("totals:")).unwrap();
    // Callgrind leaves out counts of 0 at the end of a line.
    let mut totals = totals.split_whitespace().map(|count| count.parse::<usize>().unwrap());
    let instructions = totals.next().unwrap() / PROBES;
    let atomic = totals.next().unwrap_or(0);
    println!(
        "{part}: {instructions} instructions a probe; {atomic} atomic operations in {PROBES} probes"
    );
    (1..=most_instructions).contains(&instructions) && atomic == 0
}

fn main() -> ExitCode {
    if let [_, dir, part] = &Vec::from_iter(env::args_os())[..] {
        warm_up_and_probe(dir.as_ref(), part == "evicting");
        return ExitCode::SUCCESS;
    }
    let dir = tempfile::tempdir().unwrap();
    Generator::new(&dir).run(&[layout("KRCKR").material()]).unwrap();
    let within = BUDGETS.map(|(part, most)| is_within_budget(dir.path(), part, most));
    if within == [true; 2] { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
