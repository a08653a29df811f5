//! What dead runs have left is swept away, and what live ones hold is not.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Stdio};

use canju::Metric;
use canju_tests::run::{arg, run};
use canju_tests::tables::{self, command, files};

const WON: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";

fn unfinished(dir: &Path) -> usize {
    files(dir).keys().filter(|name| name.ends_with(".partial")).count()
}

/// A process that is in the middle of writing a file in `dir`, and stays so while its input is open.
fn writer(dir: &Path, name: &str) -> Child {
    let mut probe = command(dir);
    probe.args(["probe", "--batch", "-", "--pgn", arg(&dir.join(name))]);
    let mut child = probe.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "{WON}").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    child
}

#[test]
fn a_finished_run_sweeps_up_after_the_dead_and_spares_the_living() {
    let dir = tables::private(&["KNKB"], Metric::Dtm);
    let mut expected = Vec::from_iter(files(dir.path()).into_keys());
    let mut living = writer(dir.path(), "living.pgn");
    let mut dead = writer(dir.path(), "dead.pgn");
    dead.kill().unwrap();
    dead.wait().unwrap();
    assert_eq!(unfinished(dir.path()), 2);

    run(&dir, &["generate", "KNKB"]).ok();
    assert_eq!(unfinished(dir.path()), 1);
    drop(living.stdin.take());
    assert!(living.wait().unwrap().success());
    expected.push("living.pgn".into());
    assert_eq!(Vec::from_iter(files(dir.path()).into_keys()), expected);
}

#[test]
fn old_leavings_go_and_the_users_files_stay() {
    let dir = tables::private(&["KNKB"], Metric::Dtm);
    let put = |name: &str| fs::write(dir.path().join(name), "some bytes").unwrap();
    // The last is the checkpoint of a table that is still to be built.
    for kept in ["notes.partial", ".canju.notes.partial", "a.lock", "KRKN.dtm.checkpoint"] {
        put(kept);
    }
    let expected = files(dir.path());
    for litter in [".KNKB.dtm.lock", "KNKB.dtm.checkpoint"] {
        put(litter);
    }
    run(&dir, &["generate", "KNKB"]).ok();
    assert_eq!(Vec::from_iter(files(dir.path()).keys()), Vec::from_iter(expected.keys()));
}

#[test]
fn another_machines_file_is_swept_only_once_its_lease_has_lain_still() {
    let dir = tables::private(&["KNKB"], Metric::Dtm);
    let partial = dir.path().join(".canju.00000000.0123456789abcdef.partial");
    fs::write(&partial, "half a table").unwrap();
    let lease = fs::File::create(partial.with_extension("lease")).unwrap();
    run(&dir, &["generate", "KNKB"]).ok();
    assert!(partial.exists());
    lease.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    run(&dir, &["generate", "KNKB"]).ok();
    assert!(!partial.exists() && !partial.with_extension("lease").exists());
}
