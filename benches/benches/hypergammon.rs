//! `canju bearoff generate hypergammon` beside GNU Backgammon's makehyper, whose path is `$MAKEHYPER`.
//!
//! Both run as processes that write the table of two chequers. With the argument `3`, canju alone
//! writes that of three.

use std::process::{Command, ExitCode};
use std::{env, fs};

use canju_benches::{Usage, canju, materials_or};
use canju_core::bearoff::gnubg::HEADER;
use canju_core::bearoff::hyper::Record;

fn values(file: &[u8]) -> impl Iterator<Item = f32> {
    let records = file[HEADER..].as_chunks().0.iter().map(Record::from_bytes);
    records.flat_map(|record| record.chances.into_iter().chain(record.equities))
}

fn compare() {
    let dir = tempfile::tempdir().unwrap();
    let [ours, theirs] = ["ours.bd", "theirs.bd"].map(|name| dir.path().join(name));
    for chequers in materials_or(&["2"]) {
        let mut command = canju();
        command
            .args(["bearoff", "generate", "hypergammon", "--chequers", &chequers, "--out"])
            .arg(&ours);
        let runs: Vec<_> =
            (0..if chequers == "3" { 1 } else { 5 }).map(|_| Usage::of(&mut command)).collect();
        let Usage { cpu, wall, peak } = Usage::median(&runs);
        println!(
            "{chequers} chequers\n  canju      {cpu:7.3} s of CPU, {wall:7.3} s in all, {peak:6.1} MiB"
        );
        if let Some(rival) = env::var_os("MAKEHYPER").filter(|_| chequers != "3") {
            let usage =
                Usage::of(Command::new(rival).args(["-n", "-c", &chequers, "-f"]).arg(&theirs));
            let [ours, theirs] = [&ours, &theirs].map(|path| fs::read(path).unwrap());
            let difference =
                values(&ours).zip(values(&theirs)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            println!("  makehyper  {:7.3} s of CPU", usage.cpu);
            println!(
                "  {:.0} times as fast; no value differs by more than {difference:.1e}",
                usage.cpu / cpu
            );
        }
    }
}

fn main() -> ExitCode {
    canju_benches::main(compare)
}
