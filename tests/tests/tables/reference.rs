//! Generated tables against the reference: xiangqitb's results, and chessdb's longest wins.

use std::path::{Path, PathBuf};

use canju::notation::parse_materials;
use canju::{Color, Material, Metric, Position, Tablebase};
use canju_tests::reference::{Record, fingerprint, records};
use canju_tests::run::run;
use canju_tests::tables;

/// The tables that the reference gives whole, because each tries another part of the rule.
const TRYING: [&str; 9] =
    ["KNKA", "KRKN", "KACKN", "KARKR", "KNPKN", "KNKPP", "KRCKR", "KRKNN", "KRRKP"];

type Folder = fn(&[&str], Metric) -> PathBuf;

fn material(record: &Record) -> Material {
    record["material"].parse().unwrap()
}

fn is_quick(record: &Record) -> bool {
    material(record).men() <= 4 || TRYING.contains(&record["material"].as_str())
}

/// Checks the counts, fingerprint, longest win and sample positions of each of some tables. DTC
/// is solved only where the reference has figures for it.
fn check(wanted: impl Fn(&Record) -> bool, folder: Folder) {
    let mut expected = records("xiangqi/reference/tables.tsv");
    expected.retain(wanted);
    let samples = records("xiangqi/reference/positions.tsv");
    for metric in [Metric::Dtm, Metric::Dtc] {
        let names: Vec<&str> = expected.iter().map(|record| record["material"].as_str()).collect();
        assert!(!names.is_empty());
        let tables = Tablebase::open(folder(&names, metric)).unwrap();
        for record in &expected {
            if metric == Metric::Dtm {
                check_fingerprint(&tables, record);
            }
            if let Ok(plies) = record[&format!("longest_{metric}")].parse() {
                let wins = tables.wins(material(record), metric, Color::Red).unwrap();
                assert_eq!(longest(&tables, metric, wins), Some(plies), "{}", material(record));
            }
        }
        for sample in samples.iter().filter(|sample| names.contains(&sample["material"].as_str())) {
            let position: Position = sample["fen"].parse().unwrap();
            let outcome = tables.outcome(&position, metric).unwrap();
            assert_eq!(outcome.wdl().to_string(), sample["result"], "{position}");
            if let Ok(plies) = sample[&metric.to_string()].parse() {
                assert_eq!(outcome.plies(), Some(plies), "{position} ({metric})");
            }
        }
        expected.retain(|record| Color::ALL.iter().any(|&c| !material(record).has_attacker(c)));
    }
}

fn check_fingerprint(tables: &Tablebase, record: &Record) {
    let found = tables.fingerprint(material(record)).unwrap();
    for (side, counts) in [("red", found.red), ("black", found.black)] {
        for (result, count) in [("win", counts.win), ("draw", counts.draw), ("loss", counts.loss)] {
            let column = format!("{side}_{result}");
            assert_eq!(count.to_string(), record[&column], "{} {column}", material(record));
        }
    }
    assert_eq!(found.sha256, record["sha256"], "{}", material(record));
}

/// The length of the longest win, once its position is seen to have it.
fn longest(tables: &Tablebase, metric: Metric, wins: canju::Wins) -> Option<u32> {
    let (plies, position) = wins.longest?;
    assert_eq!(tables.outcome(&position, metric).unwrap(), canju::Outcome::Win(plies));
    Some(plies)
}

#[test]
#[ignore = "reads the reference"]
fn the_small_and_the_trying_tables_match() {
    check(is_quick, tables::shared);
}

/// `fingerprint` unpacks whole tables. This takes the way that a probe does.
#[test]
#[ignore = "reads the reference"]
fn probing_every_position_gives_the_fingerprint() {
    let names = ["KRKN", "KPKP", "KPPKA", "KACKN"];
    let tables = Tablebase::open(tables::shared(&names, Metric::Dtm)).unwrap();
    let expected = records("xiangqi/reference/tables.tsv");
    for name in names {
        let record = expected.iter().find(|record| record["material"] == name).unwrap();
        let found = fingerprint(material(record), |position| tables.wdl(position).unwrap());
        assert_eq!(found, record["sha256"], "{name}");
    }
}

#[test]
#[ignore = "reads the reference, and solves two billion positions"]
fn full_all_other_tables_match() {
    check(|record| !is_quick(record), tables::large);
}

#[test]
#[ignore = "reads the reference, and solves 324 tables"]
fn full_one_attacker_takes_as_long_as_chessdb_says() {
    let patterns = ["KR*K*", "KN*K*", "KC*K*", "KP*K*"];
    let materials: Vec<Material> =
        patterns.iter().flat_map(|p| parse_materials(p).unwrap()).collect();
    assert_eq!(materials.len(), 324);
    let tables = Tablebase::open(tables::large(&patterns, Metric::Dtc)).unwrap();
    let mut listed = records("xiangqi/reference/chessdb-2017.tsv");
    listed.retain(|record| materials.contains(&material(record)));
    assert_eq!(listed.len(), 305);
    for record in &listed {
        let wins = tables.wins(material(record), Metric::Dtc, Color::Red).unwrap();
        let expected = record["longest_dtc"].parse().ok();
        assert_eq!(longest(&tables, Metric::Dtc, wins), expected, "{}", material(record));
    }
}

/// Compares each of a folder's tables that chessdb's page of armed materials lists with that page:
/// the positions to the unit, and the percentages to the last digit. Gives how many there are.
fn compare_counts_with_chessdb(dir: &Path) -> usize {
    let present = Tablebase::open(dir).unwrap().materials().unwrap();
    let mut listed = records("xiangqi/reference/chessdb-2017-armed.tsv");
    listed.retain(|record| present.contains(&material(record).canonical()));
    let columns = ["positions", "red_win_percent", "draw_percent", "red_loss_percent"];
    let mut different = Vec::new();
    for record in &listed {
        let name = record["material"].as_str();
        let options = ["--metric", "wdl", "--chessdb", "--no-fingerprint", "--json"];
        let stats = run(dir, &[&["stats", name], &options[..]].concat()).ok().objects().remove(0);
        let counts = ["win", "draw", "loss"].map(|it| stats["chessdb"][it].as_u64().unwrap());
        let all: u64 = counts.iter().sum();
        let percent = counts.map(|count| format!("{:.2}", 100.0 * count as f64 / all as f64));
        let ours = format!("{all} {}", percent.join(" "));
        let theirs = columns.map(|column| record[column].as_str()).join(" ");
        println!("{name}: {ours} {counts:?}; chessdb: {theirs}");
        different.extend((ours != theirs).then_some(name));
    }
    assert!(different.is_empty(), "{different:?} differ, of {}", listed.len());
    listed.len()
}

#[test]
#[ignore = "reads the reference"]
fn small_tables_have_the_counts_of_chessdb() {
    let dir = tempfile::tempdir().unwrap();
    run(&dir, &["generate", "KRKN", "KNKN", "KACKN", "KBPKBP", "--metric", "wdl"]).ok();
    assert!(compare_counts_with_chessdb(dir.path()) >= 7);
}

#[test]
#[ignore = "reads the reference, and counts every table of $CANJU_TEST_TABLES"]
fn full_the_tables_at_hand_have_the_counts_of_chessdb() {
    let given = std::env::var_os("CANJU_TEST_TABLES").map(PathBuf::from);
    let has_tables = |dir: &PathBuf| {
        Tablebase::open(dir).unwrap().materials().unwrap().iter().any(|it| it.men() > 4)
    };
    let dir = given.filter(has_tables).unwrap_or_else(|| tables::large(&TRYING, Metric::Dtm));
    assert!(compare_counts_with_chessdb(&dir) > 0);
}
