//! The slow solver against known values, so that it can be trusted as an oracle.

use canju::{Metric, Outcome, Position};
use canju_tests::oracle::{Oracle, Rule};
use canju_tests::reference::{fingerprint, records};

#[test]
fn a_trap_shortens_a_mate() {
    let position: Position = "3k5/9/9/9/9/5n2R/9/9/9/5K3 b".parse().unwrap();
    let mut oracle = Oracle::new(Metric::Dtm);
    assert_eq!(oracle.outcome(&position), Outcome::Loss(10));
    let lawless = oracle.table_by(position.material(), Rule::NoFouls);
    assert_eq!(lawless.outcome(&position), Outcome::Loss(26));
}

fn check_against_the_reference(names: &[&str], metric: Metric) {
    let tables = records("xiangqi/reference/tables.tsv");
    let positions = records("xiangqi/reference/positions.tsv");
    for &name in names {
        let mut oracle = Oracle::new(metric);
        let solution = oracle.table(name.parse().unwrap());
        let expected = tables.iter().find(|record| record["material"] == name).unwrap();
        let found = fingerprint(name.parse().unwrap(), |p| solution.outcome(p).wdl());
        assert_eq!(found, expected["sha256"], "{name}");
        for record in positions.iter().filter(|record| record["material"] == name) {
            let outcome = solution.outcome(&record["fen"].parse().unwrap());
            if let Ok(plies) = record[&metric.to_string()].parse() {
                assert_eq!(outcome.plies(), Some(plies), "{}", record["fen"]);
            }
        }
    }
}

#[test]
#[ignore = "reads the reference"]
fn the_oracle_matches_the_reference() {
    check_against_the_reference(&["KNKA", "KPKAB", "KRKAA", "KPPK"], Metric::Dtm);
    check_against_the_reference(&["KNKA", "KPKAB", "KRKAA", "KPPK", "KRKN"], Metric::Dtc);
}

/// These need chases, traps built on traps and the winner's own fouls.
#[test]
#[ignore = "reads the reference, and takes minutes"]
fn full_the_oracle_matches_the_reference_on_hard_tables() {
    check_against_the_reference(&["KACKN", "KARKR", "KNKPP", "KRRKP"], Metric::Dtc);
}
