//! Whole jobs from an empty folder, beside an earlier canju whose path is `$CANJU_RELEASE`: results
//! alone, their proof, and DTM. Without that, the baseline is this canju's DTM.

use std::env;
use std::fs;
use std::path::Path;
use std::process::{Command, ExitCode};

use canju_benches::{Usage, bytes_in, canju, materials_or};
use tempfile::TempDir;

const TWO_THREADS: [&str; 2] = ["--threads", "2"];

/// Builds a material and all that it needs in a new folder.
fn build(mut program: Command, material: &str, metric: &str) -> (Usage, TempDir) {
    let dir = tempfile::tempdir().unwrap();
    program.args(["generate", material, "--needed-only", "--metric", metric]).args(TWO_THREADS);
    (Usage::of(program.arg("--dir").arg(dir.path())), dir)
}

/// Panics unless the other folder has each of this one's files, with the same bytes.
fn assert_same_files(dir: &Path, other: &Path) {
    for entry in fs::read_dir(dir).unwrap().map(Result::unwrap) {
        let others = fs::read(other.join(entry.file_name())).unwrap();
        assert!(fs::read(entry.path()).unwrap() == others, "{:?} differs", entry.file_name());
    }
}

fn measure(material: &str) {
    let (results, alone) = build(canju(), material, "wdl");
    let release =
        env::var_os("CANJU_RELEASE").map(|path| build(Command::new(path), material, "dtm"));
    let (distances, whole) = build(canju(), material, "dtm");
    let proof = Usage::of(canju().args(["verify", "--dir"]).arg(alone.path()).args(TWO_THREADS));

    let mut rows = vec![
        ("results", results, bytes_in(alone.path())),
        ("their proof", proof, bytes_in(alone.path())),
        ("DTM", distances, bytes_in(whole.path())),
    ];
    assert_same_files(alone.path(), whole.path());
    if let Some((usage, dir)) = &release {
        assert_same_files(whole.path(), dir.path());
        rows.push(("the release's DTM", *usage, bytes_in(dir.path())));
    }
    let baseline = release.map_or(distances, |(usage, _)| usage);
    println!("{material:<20}   CPU s  elapsed       bytes   x CPU");
    for (name, Usage { cpu, wall, .. }, bytes) in rows {
        println!("  {name:<18}{cpu:8.2} {wall:8.2} {bytes:11} {:7.2}", cpu / baseline.cpu);
    }
}

fn main() -> ExitCode {
    canju_benches::main(|| {
        for material in materials_or(&["KRCKR", "KRPKAAR", "KARPKAR", "KABRKAABN", "KANPKAABB"]) {
            measure(&material);
        }
    })
}
