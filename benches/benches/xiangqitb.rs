//! `canju generate` beside chessdb's xiangqitb, whose path is `$XIANGQITB`.
//!
//! Each builds results and DTM on two threads, from an empty folder to finished files.

use std::process::{Command, ExitCode};
use std::{env, fs};

use canju_benches::{Usage, bytes_in, canju, materials_or};

const RUNS: usize = 5;

const SETTINGS: &str = "Threads = 2\nMaxMem = 20000\nMaxPieces = 12\nGenerateRunList = 0\n\
    GenerateTablebases = 1\nSaveWDL = 1\nSaveDTC = 0\nSaveDTM = 1\n";

fn ours(material: &str, threads: &str) -> (Usage, u64) {
    let dir = tempfile::tempdir().unwrap();
    let usage = Usage::of(
        canju().args(["generate", material, "--threads", threads, "--dir"]).arg(dir.path()),
    );
    (usage, bytes_in(dir.path()))
}

fn theirs(program: &std::ffi::OsStr, material: &str) -> (Usage, u64) {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("option.ini"), SETTINGS).unwrap();
    fs::write(dir.path().join("autoList.txt"), format!("{material}\n")).unwrap();
    let usage = Usage::of(Command::new(program).current_dir(&dir));
    (usage, ["wdl", "dtm"].iter().map(|kind| bytes_in(&dir.path().join(kind))).sum())
}

fn show(name: &str, Usage { cpu, wall, peak }: Usage, bytes: u64) {
    println!("  {name:<18} {cpu:7.2} s CPU {wall:7.2} s elapsed {peak:6.1} MiB {bytes:>10} bytes");
}

fn compare() {
    let rival = env::var_os("XIANGQITB");
    if rival.is_none() {
        println!("XIANGQITB does not name xiangqitb's generator, so canju runs alone");
    }
    for material in materials_or(&["KRCKR", "KRKNC", "KNPKAABB"]) {
        let runs = [(); RUNS].map(|()| ["1", "2"].map(|threads| ours(&material, threads)));
        let [one, two] = [0, 1].map(|i| Usage::median(&runs.map(|run| run[i].0)));
        let bytes = runs[0][0].1;
        println!("{material} (canju: the median of {RUNS} runs)");
        show("canju, one thread", one, bytes);
        show("canju", two, bytes);
        println!("  two threads are {:.2} times as fast as one", one.wall / two.wall);
        if let Some(program) = &rival {
            let (usage, their_bytes) = theirs(program, &material);
            show("xiangqitb", usage, their_bytes);
            let [memory, size] =
                [two.peak / usage.peak, bytes as f64 / their_bytes as f64].map(|part| 100.0 * part);
            println!(
                "  canju takes 1/{:.1} of the CPU time, {memory:.0}% of the memory and {size:.0}% of the bytes",
                usage.cpu / two.cpu
            );
        }
    }
}

fn main() -> ExitCode {
    canju_benches::main(compare)
}
