//! Each command that canju suggests is pasted into a shell, and must do what was promised.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use canju::Metric;
use canju_tests::run::{Ran, arg, run};
use canju_tests::tables::{self, command, files};
use tempfile::{TempDir, tempdir};

const WON: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";

/// Runs the first command of a message, in another folder and with another default for `--dir`.
fn paste(message: &str) {
    let advice = message.split('`').nth(1).unwrap_or_else(|| panic!("no command in {message}"));
    let elsewhere = tempdir().unwrap();
    let script = format!("canju() {{ \"$PROGRAM\" \"$@\"; }}; {advice}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script]).current_dir(&elsewhere);
    Ran::of(shell.env("PROGRAM", tables::program()).env("CANJU_DIR", elsewhere.path())).ok();
    assert!(files(elsewhere.path()).is_empty(), "{advice}");
}

fn awkward_folder(home: &TempDir) -> PathBuf {
    home.path().join("my 残局 'tables' $HOME; x")
}

fn flip(path: &Path, at: impl FnOnce(usize) -> usize) {
    let mut bytes = fs::read(path).unwrap();
    let at = at(bytes.len());
    bytes[at] ^= 1;
    fs::write(path, bytes).unwrap();
}

#[test]
fn the_hint_for_a_missing_table_builds_it_where_it_was_looked_for() {
    let commands: [&[&str]; 10] = [
        &["probe", WON],
        &["probe", WON, "--metric", "dtc", "--line"],
        &["stats", "KNKB"],
        &["export", "KNKB", "--plain", "-"],
        &["results", "KNKB"],
        &["stats", "KNKB", "--metric", "wdl"],
        &["find", "KNKB", "--unique", "--metric", "wdl"],
        &["pack", "KNKB", "--metric", "wdl", "--out", "-"],
        &["verify", "KNK"],
        &["pack", "KNKB", "--out", "-"],
    ];
    for args in commands {
        let home = tempdir().unwrap();
        let dir = awkward_folder(&home);
        let relative = || {
            let mut canju = command(Path::new("unused"));
            canju.current_dir(&home).args(args).arg("--dir").arg(dir.file_name().unwrap());
            Ran::of(&mut canju)
        };
        paste(&relative().failure());
        relative().ok();
    }
}

#[test]
fn one_hint_brings_all_that_an_answer_needs() {
    let dir = tables::private(&["KRKN"], Metric::Dtm);
    for name in ["KRK.wdl", "KNK.wdl", "KRKN.dtm"] {
        fs::remove_file(dir.path().join(name)).unwrap();
    }
    let args = ["probe", "--line", "--metric", "dtm", "3k5/9/9/9/9/5n2R/9/9/9/5K3 b"];
    paste(&run(&dir, &args).failure());
    run(&dir, &args).ok();
}

#[test]
fn a_pack_is_never_offered_as_a_place_to_build() {
    let home = tempdir().unwrap();
    let pack = home.path().join("small.pak");
    run(tables::shared(&["KRK"], Metric::Dtm), &["pack", "KRK", "--out", arg(&pack)]).ok();
    let error = run(&pack, &["probe", WON]).failure();
    assert!(error.contains("cannot be added to") && !error.contains("--generate"), "{error}");
    paste(&error);
    run(home.path().join("small.tables"), &["probe", WON]).ok();
}

#[test]
fn a_large_job_comes_with_its_cost_and_a_hopeless_one_with_no_command() {
    let dir = tempdir().unwrap();
    let large = run(&dir, &["probe", "2bakab2/r8/9/9/9/P8/9/4B4/4A4/1R1AK1B2 w"]).failure();
    for part in ["KAABBRPKAABBR", "positions", "processor time", "of memory", "of disk"] {
        assert!(large.contains(part), "{large}");
    }
    let hopeless = run(&dir, &["probe", "startpos"]).failure();
    assert!(hopeless.contains("too large") && !hopeless.contains('`'), "{hopeless}");
}

#[test]
fn any_damage_is_mended_by_the_command_that_verify_gives() {
    let sound = files(tables::private(&["KRKN"], Metric::Dtm).path());
    // The file's mark, its version, its name, and two pages.
    let places: [fn(usize) -> usize; 5] = [|_| 1, |_| 9, |_| 33, |size| size / 2, |size| size - 1];
    for name in ["KRKN.dtm", "KRK.wdl"] {
        for place in places {
            let dir = tables::private(&["KRKN"], Metric::Dtm);
            flip(&dir.path().join(name), place);
            paste(&run(&dir, &["verify"]).failure());
            assert!(files(dir.path()) == sound, "{name}");
        }
    }
}

#[test]
fn generate_does_not_call_a_damaged_table_ready() {
    let dir = tables::private(&["KRKN"], Metric::Dtm);
    let sound = files(dir.path());
    flip(&dir.path().join("KRKN.dtm"), |size| size / 2);
    assert!(run(&dir, &["generate", "KRKN"]).ok().err.contains("damaged; building it again"));
    assert!(files(dir.path()) == sound);
}

#[test]
fn a_damaged_bearoff_table_is_mended_too() {
    let home = tempdir().unwrap();
    let dir = awkward_folder(&home);
    run(&dir, &["bearoff", "generate", "one-sided", "--points", "3", "--no-gammon"]).ok();
    let sound = files(&dir);
    flip(&dir.join(sound.keys().next().unwrap()), |size| size / 2);
    paste(&run(&dir, &["verify"]).failure());
    assert!(files(&dir) == sound);
}

/// Rook and pawn against rook, with an advisor and an elephant each.
const FROM_A_GAME: &str = "9/4a4/4k3b/9/9/9/2P2R3/3A5/5K1r1/6B2 w";

#[test]
fn no_command_starts_a_large_job_on_the_side() {
    let games = tempdir().unwrap();
    let game = games.path().join("game.pgn");
    fs::write(&game, format!("[FEN \"{FROM_A_GAME}\"]\n1. f3f4 *\n")).unwrap();
    let commands: [&[&str]; 5] = [
        &["probe", FROM_A_GAME],
        &["probe", "--batch", arg(&game)],
        &["annotate", arg(&game)],
        &["find", "KABRPKABR"],
        &["pack", "KABRPKABR", "--out", "-"],
    ];
    for args in commands {
        let dir = tempdir().unwrap();
        let ran = run(&dir, &[args, &["--generate"]].concat());
        let said = ran.out.clone() + &ran.failure();
        let parts = [
            "processor time",
            "of memory",
            "of disk",
            "`canju generate KABRPKABR",
            "--max-positions 3",
        ];
        assert!(parts.iter().all(|part| said.contains(part)), "{args:?}: {said}");
        assert!(files(dir.path()).is_empty(), "{args:?}");
    }
    let hopeless = run(&games, &["find", "KAABBRRNNCCKAABBRRNNCC", "--generate"]).failure();
    assert!(hopeless.contains("far too large"), "{hopeless}");
}

#[test]
fn a_job_over_the_limit_goes_ahead_in_either_way_that_is_offered() {
    let commands: [&[&str]; 2] = [&["probe", WON], &["find", "KNKB"]];
    for args in commands {
        let within = |dir: &TempDir, most: &str| {
            run(dir, &[args, &["--generate", "--max-positions", most]].concat())
        };
        let dir = tempdir().unwrap();
        let said = within(&dir, "1000").failure();
        within(&dir, said.trim_end().rsplit(' ').next().unwrap()).ok();

        let dir = tempdir().unwrap();
        paste(&within(&dir, "1000").failure());
        // The limit is on what is built, not on what is there.
        within(&dir, "1000").ok();
    }
}
