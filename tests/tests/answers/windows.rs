//! What only Windows has: cmd.exe, and files that cannot be renamed while a program holds them.

use std::fs::{self, File};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use canju::Metric;
use canju_tests::run::{Ran, arg, run};
use canju_tests::tables::{self, command};
use tempfile::TempDir;

const WON: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";

/// Types a line into cmd.exe, in a folder that has a `canju.exe`.
fn type_in(folder: &Path, tables: &Path, line: &str) -> Ran {
    fs::copy(tables::program(), folder.join("canju.exe")).unwrap();
    let mut shell = Command::new("cmd");
    shell.current_dir(folder).env("CANJU_DIR", tables).env("CANJU_LANGUAGE", "en");
    Ran::of(shell.arg("/c").raw_arg(line))
}

#[test]
fn wildcards_name_files_and_a_pattern_of_materials_does_not() {
    let (folder, tables) = (TempDir::new().unwrap(), tables::shared(&["KNKB"], Metric::Dtm));
    fs::create_dir(folder.path().join("残局 [1]")).unwrap();
    for name in [r"残局 [1]\a.pgn", r"残局 [1]\B.PGN", "c.pgn", "KNKB.txt"] {
        fs::write(folder.path().join(name), format!("[FEN \"{WON}\"]\r\n1. 帅五退一 *\r\n"))
            .unwrap();
    }
    let typed = |line| type_in(folder.path(), &tables, line);
    assert_eq!(typed(r#"canju annotate --json "残局 [1]\*.pgn" ?.pgn"#).ok().objects().len(), 3);
    assert!(typed("canju annotate *.xqf").failure().contains("*.xqf"));
    assert!(typed("canju plan KNK*").ok().out.contains("KNKAABB"));
}

#[test]
fn a_suggested_command_can_be_pasted_into_cmd() {
    let folder = TempDir::new().unwrap();
    for name in ["plain", "残局 库", "it's R&D (100%)", "a;b,c=d^e"] {
        let tables = folder.path().join(name);
        let probe = || run(folder.path(), &["probe", WON, "--dir", arg(&tables)]);
        let error = probe().failure();
        let suggested = error.split('`').nth(1).unwrap_or_else(|| panic!("{error}"));
        type_in(folder.path(), folder.path(), suggested).ok();
        assert!(probe().ok().out.contains("f7d6"), "{suggested}");
    }
}

#[test]
fn a_file_that_a_scanner_holds_for_a_moment_is_replaced() {
    const SHARE_READ: u32 = 1;
    let (folder, tables) = (TempDir::new().unwrap(), tables::shared(&["KNKB"], Metric::Dtm));
    let pack = folder.path().join("a.pak");
    run(&tables, &["pack", "KNK", "--out", arg(&pack)]).ok();
    let scanner = File::options().read(true).share_mode(SHARE_READ).open(&pack).unwrap();
    assert!(fs::rename(&pack, folder.path().join("b.pak")).is_err());

    let mut packing = command(&tables).args(["pack", "KNKB", "--out", arg(&pack)]).spawn().unwrap();
    let is_written = || {
        let mut paths = fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path());
        paths.any(|path| path.extension().is_some_and(|it| it == "partial"))
    };
    while !is_written() && packing.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    std::thread::sleep(Duration::from_millis(300));
    drop(scanner);
    assert!(packing.wait().unwrap().success());
    assert!(run(&pack, &["probe", WON]).ok().out.contains("f7d6"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
