//! Files that version 1 of the format wrote. Every later release must read them, so they are never
//! written again: a new version gets a folder of its own.

use std::path::{Path, PathBuf};

use canju::bearoff::{Setup, Tables};
use canju::{Color, Metric, Outcome, Position, Tablebase};
use canju_tests::forgery::Forgery;
use canju_tests::tables;

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("version-1")
}

#[test]
fn every_file_is_proved() {
    let mut verify = tables::command(&folder());
    let output = verify.current_dir(folder()).args(["verify", ".", "small.pak", "gammon-3.bd"]);
    let output = output.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    // Five materials and two bearoff tables; three members of the pack; the gammon file.
    assert_eq!(String::from_utf8(output.stdout).unwrap().matches(": proved").count(), 11);
}

#[test]
fn tables_give_their_results_distances_and_guides() {
    let tables = Tablebase::open(folder()).unwrap();
    let material = "KRKN".parse().unwrap();
    assert_eq!(
        tables.fingerprint(material).unwrap().sha256,
        "599167ccf31521e2e95c9aaf9483a3ce200d902335cb011b93981f3730e1ff0e"
    );
    for (fen, metric, outcome) in [
        ("3k5/9/9/9/9/5n2R/9/9/9/5K3 b", Metric::Dtm, Outcome::Loss(10)),
        ("3k5/9/9/9/2R6/5n3/9/4K4/9/9 w", Metric::Dtc, Outcome::Win(17)),
    ] {
        assert_eq!(tables.outcome(&fen.parse().unwrap(), metric).unwrap(), outcome);
    }
    let table = Forgery::read(&folder(), "KRKN", Metric::Dtm);
    assert!(!table.guides[Color::Red as usize].is_empty());
}

#[test]
fn a_pack_gives_its_stored_wins() {
    let pack = Tablebase::open(folder().join("small.pak")).unwrap();
    let position: Position = "9/4k4/9/9/9/9/P8/9/3p5/3K5 w".parse().unwrap();
    for image in [position, position.swapped()] {
        assert_eq!(pack.outcome(&image, Metric::Dtm).unwrap(), Outcome::Win(21));
    }
}

#[test]
fn bearoff_tables_give_their_chances() {
    for (file, position, win) in [
        ("one-sided-3.bearoff", "0,2,3/1,1,4", 0.809_759),
        ("two-sided-3x3.bearoff", "0,2,1/1,1,1", 0.877_729),
    ] {
        let tables = Tables::open([folder().join(file)]);
        let setup = position.parse::<Setup>();
        let chances = tables.unwrap().chances(&setup.unwrap().board).unwrap();
        assert!((chances.win.unwrap().to_f64() - win).abs() < 1e-6, "{file}: {chances:?}");
    }
}
