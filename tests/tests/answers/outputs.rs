//! No output destroys an input, nor any file unasked; each is written whole or not at all, and a
//! reader may leave early.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use canju::Metric;
use canju_tests::run::{Ran, arg, run};
use canju_tests::tables::{self, command, files};
use tempfile::tempdir;

const WON: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";

fn study() -> String {
    format!("[Event \"my study\"]\n[FEN \"{WON}\"]\n1. f7d6 {{the point}} *\n")
}

#[test]
fn an_input_is_refused_as_a_target_under_every_name() {
    let tables = tables::shared(&["KNKB"], Metric::Dtm);
    let dir = tempdir().unwrap();
    let input = dir.path().join("s.pgn");
    fs::write(&input, study()).unwrap();
    fs::create_dir(dir.path().join("inner")).unwrap();
    fs::hard_link(&input, dir.path().join("hard.pgn")).unwrap();
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut names = vec!["s.pgn", "inner/../s.pgn", "hard.pgn"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("s.pgn", dir.path().join("link.pgn")).unwrap();
        names.push("link.pgn");
    }
    for name in names {
        let target = dir.path().join(name);
        let error =
            run(&tables, &["probe", "--batch", arg(&input), "--force", "--pgn", arg(&target)])
                .failure();
        assert!(error.contains("would overwrite"), "{name}: {error}");
        assert_eq!(fs::read_to_string(&input).unwrap(), study());
    }

    let mut redirected = command(&tables);
    redirected.args(["probe", "--batch", "-", "--pgn", arg(&input)]);
    let error = Ran::of(redirected.stdin(fs::File::open(&input).unwrap())).failure();
    assert!(error.contains("standard input"), "{error}");
    assert_eq!(fs::read_to_string(&input).unwrap(), study());
}

#[test]
fn no_command_writes_over_a_table_or_a_pack() {
    let dir = tables::private(&["KNKB"], Metric::Dtm);
    let pack = dir.path().join("all.pak");
    run(&dir, &["pack", "--out", arg(&pack)]).ok();
    let before = files(dir.path());
    let writers: [&[&str]; 5] = [
        &["export", "KNKB", "--plain"],
        &["probe", WON, "--pgn"],
        &["probe", WON, "--svg"],
        &["pack", "KNKB", "--out"],
        &["bearoff", "generate", "one-sided", "--points", "2", "--out"],
    ];
    for writer in writers {
        // The last is no table yet, but would be taken for one.
        for name in ["KNKB.wdl", "KNK.dtm", "KRK.wdl"] {
            let error =
                run(&dir, &[writer, &[arg(&dir.path().join(name)), "--force"]].concat()).failure();
            assert!(error.contains("name another file"), "{writer:?} {name}: {error}");
        }
        run(&pack, &[writer, &[arg(&pack), "--force"]].concat()).failure();
    }
    assert!(files(dir.path()) == before);
}

#[test]
fn no_option_replaces_a_file_without_force() {
    let tables = tables::shared(&["KNKB"], Metric::Dtm);
    let dir = tempdir().unwrap();
    let (input, older) = (dir.path().join("b.pgn"), dir.path().join("a.pgn"));
    fs::write(&input, study()).unwrap();
    let writers: [&[&str]; 9] = [
        &["annotate", arg(&input), "--pgn"],
        &["probe", WON, "--pgn"],
        &["probe", WON, "--svg"],
        &["probe", "--batch", arg(&input), "--pgn"],
        &["find", "KNKB", "--pgn"],
        &["find", "KNKB", "--sheet"],
        &["export", "KNKB", "--plain"],
        &["pack", "KNKB", "--out"],
        &["bearoff", "generate", "one-sided", "--points", "2", "--out"],
    ];
    for writer in writers {
        fs::write(&older, "a week's work").unwrap();
        let error = run(&tables, &[writer, &[arg(&older)]].concat()).failure();
        assert!(error.contains("a.pgn: it exists") && error.contains("--force"), "{error}");
        assert_eq!(fs::read(&older).unwrap(), b"a week's work", "{writer:?}");
        run(&tables, &[writer, &[arg(&older), "--force"]].concat()).ok();
        assert_ne!(fs::read(&older).unwrap(), b"a week's work", "{writer:?}");
        // What it has just written is replaced unasked only if it is a pack or a database.
        let again = run(&tables, &[writer, &[arg(&older)]].concat());
        assert_eq!(again.status == 0, ["pack", "bearoff"].contains(&writer[0]), "{again:?}");
    }
    // Neither of those two replaces the other.
    run(&tables, &[writers[7], &[arg(&older)]].concat()).failure();
    run(&tables, &[writers[7], &[arg(&older), "--force"]].concat()).ok();
    run(&tables, &[writers[8], &[arg(&older)]].concat()).failure();
}

#[test]
fn a_file_that_appears_during_the_work_is_kept_too() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("late.pgn");
    let mut probe = command(&tables::shared(&["KNKB"], Metric::Dtm));
    probe.args(["probe", "--batch", "-", "--pgn", arg(&path)]).stderr(Stdio::null());
    let mut child = probe.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    writeln!(child.stdin.as_ref().unwrap(), "{WON}").unwrap();
    BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    fs::write(&path, "saved meanwhile").unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(Vec::from_iter(files(dir.path()).into_values()), [b"saved meanwhile"]);
}

#[test]
fn two_options_cannot_share_a_file() {
    let dir = tempdir().unwrap();
    let both = dir.path().join("both");
    let tables = tables::shared(&["KNKB"], Metric::Dtm);
    let error = run(tables, &["probe", WON, "--pgn", arg(&both), "--svg", arg(&both)]).failure();
    assert!(error.contains("another option") && !both.exists(), "{error}");
}

#[test]
fn a_failure_leaves_the_older_file_and_nothing_else() {
    let dir = tempdir().unwrap();
    let empty = tempdir().unwrap();
    let older = dir.path().join("older");
    fs::write(&older, "kept").unwrap();
    let before = files(dir.path());
    run(&empty, &["export", "KNKB", "--force", "--plain", arg(&older)]).failure();
    run(&empty, &["pack", "KNKB", "--force", "--out", arg(&older)]).failure();
    run(&empty, &["probe", WON, "--force", "--pgn", arg(&older)]).failure();
    assert_eq!(files(dir.path()), before);
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_its_file_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let dir = tempdir().unwrap();
    let file = dir.path().join("file.pgn");
    let link = dir.path().join("link.pgn");
    fs::write(&file, "older").unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o600)).unwrap();
    symlink("file.pgn", &link).unwrap();
    run(tables::shared(&["KNKB"], Metric::Dtm), &["probe", WON, "--force", "--pgn", arg(&link)])
        .ok();
    assert!(link.is_symlink() && fs::read_to_string(&file).unwrap().contains("F7-D6"));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_file_that_another_process_has_open_is_replaced() {
    let dir = tempdir().unwrap();
    let path = dir.path().join("open.pgn");
    fs::write(&path, "older").unwrap();
    let reader = fs::File::open(&path).unwrap();
    run(tables::shared(&["KNKB"], Metric::Dtm), &["probe", WON, "--force", "--pgn", arg(&path)])
        .ok();
    assert_eq!(std::io::read_to_string(reader).unwrap(), "older");
    assert!(fs::read_to_string(&path).unwrap().contains("F7-D6"));
}

#[test]
fn every_command_ends_quietly_when_its_reader_has_gone() {
    let dir = tables::private(&["KNKB"], Metric::Dtm);
    let commands: [(&[&str], &str); 16] = [
        (&["plan", "--men", "6"], ""),
        (&["plan", "--men", "4", "--snakemake"], ""),
        (&["generate", "KNKB"], ""),
        (&["verify"], ""),
        (&["probe", WON], ""),
        (&["probe", WON, "--pgn", "-"], ""),
        (&["probe", "--batch", "-"], WON),
        (&["stats", "KNKB"], ""),
        (&["export", "KNKB", "--plain", "-"], ""),
        (&["results"], ""),
        (&["pack", "--out", "-"], ""),
        (&["judge", "startpos"], ""),
        (&["engine"], "uci\nisready"),
        (&["completions", "bash"], ""),
        (&["bearoff", "generate", "one-sided", "--points", "2"], ""),
        (&["--help"], ""),
    ];
    for (args, input) in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut canju = command(dir.path());
        canju.args(args).stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped());
        let child = canju.spawn().unwrap();
        let _ = writeln!(child.stdin.as_ref().unwrap(), "{input}");
        let output = child.wait_with_output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && !said.contains("error"), "{args:?}: {said}");
    }
}
