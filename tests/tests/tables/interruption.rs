//! Runs that are killed, or whose folder fails them, lose nothing that was finished.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use canju::{Error, Generator, Metric, Progress};
use canju_tests::tables::{self, command, files};
use tempfile::tempdir;

/// How far a table is solved: whether it is Black's run, and the distance.
type Stage = (bool, u32);

fn stage(line: &str) -> Option<Stage> {
    let (before, after) = line.split_once("'s wins in ")?;
    Some((before.ends_with("Black"), after.split(' ').next()?.parse().ok()?))
}

/// Generates `material` with a checkpoint at every iteration, and kills the process once it has
/// reported so many of them. Gives its lines on that table, and whether it got to the end.
///
/// The process runs on meanwhile, so the kill lands anywhere in the next steps. What the tests
/// require holds wherever that is.
fn run_until(dir: &Path, material: &str, iterations: usize) -> (Vec<String>, bool) {
    let mut generate = command(dir);
    generate.args(["generate", material, "--verbose", "--checkpoint-every", "0"]);
    let mut child = generate.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = Vec::new();
    let mut seen = 0;
    for line in BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap) {
        assert!(!line.contains("error") && !line.contains("afresh"), "{line}");
        if line.starts_with(&format!("{material}:")) {
            seen += usize::from(line.contains("found"));
            lines.push(line);
            if seen == iterations {
                child.kill().unwrap();
            }
        }
    }
    (lines, child.wait().unwrap().success())
}

/// Every file, hidden or not: a finished run leaves nothing but tables.
fn tables_in(dir: &Path) -> Vec<(String, Vec<u8>)> {
    files(dir).into_iter().collect()
}

#[test]
fn a_run_killed_twenty_times_resumes_mid_table_and_gives_the_same_bytes() {
    // Both colours win in KNKPP, and the traps leave guides to be saved.
    const TABLE: &str = "KNKPP";
    let expected = tables_in(tables::private(&[TABLE], Metric::Dtm).path());
    let mut rng = fastrand::Rng::with_seed(3);
    let mut kills = 0;
    let mut resumed_runs = Vec::new();
    let has_resumed_both = |runs: &[bool]| runs.contains(&false) && runs.contains(&true);
    for _round in 0..50 {
        if kills >= 20 && has_resumed_both(&resumed_runs) {
            break;
        }
        let dir = tempdir().unwrap();
        let mut reported = None;
        loop {
            let (lines, finished) = run_until(dir.path(), TABLE, rng.usize(1..4));
            let stages: Vec<Stage> = lines.iter().filter_map(|line| stage(line)).collect();
            if let (Some(reported), Some(&resumed)) = (reported, stages.first()) {
                assert!(lines[0].contains("resuming") && resumed >= reported, "{lines:?}");
                resumed_runs.push(resumed.0);
            }
            assert!(stages.is_sorted_by(|a, b| a < b), "an iteration was redone: {lines:?}");
            reported = stages.last().copied().or(reported);
            if finished {
                break;
            }
            kills += 1;
        }
        assert!(tables_in(dir.path()) == expected);
    }
    assert!(kills >= 20 && has_resumed_both(&resumed_runs), "{resumed_runs:?}");
}

#[test]
fn a_damaged_checkpoint_is_set_aside() {
    let dir = tempdir().unwrap();
    let (material, stop) = ("KRKAABB".parse().unwrap(), AtomicBool::new(false));
    let generator = Generator::new(&dir).checkpoint_every(Duration::ZERO).cancel_on(&stop);
    let generator = generator.on_progress(|news| {
        if matches!(news, Progress::Solved { material: solved, .. } if solved == material) {
            stop.store(true, Ordering::Relaxed);
        }
    });
    assert!(matches!(generator.run(&[material]), Err(Error::Cancelled)));
    let checkpoint = dir.path().join("KRKAABB.dtm.checkpoint");
    let mut bytes = fs::read(&checkpoint).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 4;
    fs::write(&checkpoint, bytes).unwrap();
    let output = command(dir.path()).args(["generate", "KRKAABB"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("starting afresh"));
    assert!(tables_in(dir.path()) == tables_in(tables::private(&["KRKAABB"], Metric::Dtm).path()));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{MetadataExt, PermissionsExt};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::*;

    const PROGRAM: &str = env!("CARGO_BIN_EXE_canju-under-test");

    /// Has `failing` fail for `reason`, and then shows that the same job carries on.
    fn fails_and_recovers(dir: &Path, mut failing: Command, reason: &str, mend: impl FnOnce()) {
        let expected = tables_in(tables::private(&["KRKAABB"], Metric::Dtm).path());
        let output = failing.args(["generate", "KRKAABB", "--dir"]).arg(dir).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{said}");
        assert!(said.contains(reason) && said.contains(dir.to_str().unwrap()), "{said}");
        let left = Vec::from_iter(files(dir));
        assert!(!left.is_empty() && left.iter().all(|file| expected.contains(file)));
        mend();
        assert!(command(dir).args(["generate", "KRKAABB"]).output().unwrap().status.success());
        assert!(tables_in(dir) == expected);
    }

    #[test]
    fn a_disk_that_takes_no_more_keeps_the_finished_tables() {
        // A limit on the size of files makes writes fail part-way, as a full disk does.
        let dir = tempdir().unwrap();
        let mut limited = Command::new("sh");
        limited.args(["-c", "trap '' XFSZ; ulimit -f 60; exec \"$@\"", "sh", PROGRAM]);
        fails_and_recovers(dir.path(), limited, "cannot write", || {});
    }

    #[test]
    fn a_read_only_folder_keeps_the_finished_tables() {
        let dir = tables::private(&["KRKA"], Metric::Dtm);
        let home = tempdir().unwrap();
        let allow = |path: &Path, mode| {
            fs::set_permissions(path, fs::Permissions::from_mode(mode)).unwrap()
        };
        let mut canju = Command::new(PROGRAM);
        if dir.path().metadata().unwrap().uid() == 0 {
            // Root may write anywhere, so another user runs a copy that it can reach. Another
            // process makes the copy: a file that this one had open could not be run.
            assert!(
                Command::new("cp")
                    .arg(PROGRAM)
                    .arg(home.path().join("canju"))
                    .status()
                    .unwrap()
                    .success()
            );
            allow(home.path(), 0o755);
            canju = Command::new(home.path().join("canju"));
            canju.uid(65534);
        }
        allow(dir.path(), 0o555);
        fails_and_recovers(dir.path(), canju, "Permission denied", || allow(dir.path(), 0o755));
    }
}
