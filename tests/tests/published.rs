//! Generated tables against their rows in docs/results, down to the files' checksums.

use canju::Metric;
use canju_tests::tables;

const FIVE_PIECES: &str = include_str!("../../docs/results/five-pieces.tsv");

#[test]
fn some_tables_of_each_kind_are_as_published() {
    // In KNNPK and KPPPK a capture leads to a table whose inner piece has a twin.
    let materials = ["KNKAB", "KRKN", "KRKR", "KNKPP", "KNNPK", "KPPPK"];
    tables::shared(&materials, Metric::Dtm);
    let dir = tables::shared(&materials, Metric::Dtc);
    let output = tables::command(&dir).arg("results").args(materials).output().unwrap();
    let rows = String::from_utf8(output.stdout).unwrap();
    assert_eq!(rows.lines().count(), 1 + materials.len());
    for row in rows.lines() {
        assert!(FIVE_PIECES.lines().any(|published| published == row), "{row}");
    }
}
