//! Generated tables against their rows in docs/results, down to the files' checksums.

use canju::{Material, Metric};
use canju_tests::run::run;
use canju_tests::tables;

const PUBLISHED: [&str; 2] = [
    include_str!("../../../docs/results/five-pieces.tsv"),
    include_str!("../../../docs/results/one-attacker.tsv"),
];

/// The most legal positions of a table that is small enough for every run of the tests.
const SMALL: u64 = 1_000_000;

fn rows() -> impl Iterator<Item = &'static str> {
    PUBLISHED.iter().flat_map(|file| file.lines().skip(1))
}

fn name(row: &str) -> &str {
    row.split('\t').next().unwrap()
}

fn assert_as_published(materials: &[&str]) {
    tables::shared(materials, Metric::Dtm);
    let dir = tables::shared(materials, Metric::Dtc);
    let made = run(dir, &[&["results"], materials].concat()).ok().out;
    assert_eq!(made.lines().count(), 1 + materials.len());
    for row in made.lines().skip(1) {
        assert_eq!(rows().find(|published| name(published) == name(row)), Some(row));
    }
}

#[test]
fn every_small_table_is_as_published() {
    let positions = |row: &str| -> u64 {
        row.split('\t').skip(1).take(6).map(|count| count.parse::<u64>().unwrap()).sum()
    };
    let mut small: Vec<_> = rows().filter(|row| positions(row) <= SMALL).map(name).collect();
    small.sort();
    small.dedup();
    assert!(Material::up_to(4).all(|material| small.contains(&&*material.to_string())));
    assert_as_published(&small);
}

#[test]
fn larger_tables_of_each_kind_are_as_published() {
    // In KNNPK and KPPPK a capture leads to a table whose inner piece has a twin.
    assert_as_published(&["KNKPP", "KNNPK", "KPPPK"]);
}
