//! The verifier on tables that the slow solver made, by the whole rule and by parts of it.

use std::collections::BTreeSet;

use canju::{Error, Material, Metric, Tablebase};
use canju_tests::forgery::Forgery;
use canju_tests::oracle::{Oracle, Rule};
use canju_tests::tables;
use tempfile::TempDir;

/// A folder in which `name` is solved by `rule`, and the tables under it by the whole rule.
fn solved(name: &str, metric: Metric, rule: Rule) -> (TempDir, Material) {
    let dir = TempDir::new().unwrap();
    let material = name.parse::<Material>().unwrap();
    let mut oracle = Oracle::new(metric);
    let mut pending = Vec::from_iter(material.successors());
    let mut written = BTreeSet::new();
    while let Some(smaller) = pending.pop() {
        if written.insert(smaller) {
            Forgery::solved(smaller, metric, oracle.table(smaller)).write(dir.path());
            pending.extend(smaller.successors());
        }
    }
    Forgery::solved(material, metric, oracle.table_by(material, rule)).write(dir.path());
    (dir, material)
}

/// The verifier's verdict. A position that it names must have another value in the true table.
fn verify(name: &str, metric: Metric, rule: Rule) -> Result<(), String> {
    let (dir, material) = solved(name, metric, rule);
    let forged = Tablebase::open(dir.path()).unwrap();
    match forged.verify(material) {
        Ok(verified) => {
            assert_eq!(verified.metrics(), [metric]);
            Ok(())
        }
        Err(Error::Wrong { position: Some(position), reason, .. }) => {
            assert_eq!(position.material(), material);
            let truth = Tablebase::open(tables::shared(&[name], metric)).unwrap();
            let right = truth.outcome(&position, metric).unwrap();
            let stored = forged.outcome(&position, metric);
            assert_ne!(stored.ok(), Some(right), "{position} {reason}");
            Err(reason)
        }
        Err(error) => panic!("{error}"),
    }
}

#[test]
fn the_slow_solvers_tables_are_proved() {
    for (name, metric) in [("KRKN", Metric::Dtm), ("KNKAB", Metric::Dtc), ("KPKP", Metric::Dtm)] {
        assert_eq!(verify(name, metric, Rule::Full), Ok(()), "{name}");
    }
}

#[test]
fn krkn_without_the_repetition_rule_is_caught() {
    let reason = verify("KRKN", Metric::Dtm, Rule::NoFouls).unwrap_err();
    assert!(reason.contains("is in a trap that closes within"), "{reason}");
}

#[test]
#[ignore = "takes the slow solver minutes, and 8 GiB"]
fn full_knpkn_without_chases_is_caught() {
    let reason = verify("KNPKN", Metric::Dtc, Rule::ChecksOnly).unwrap_err();
    assert!(reason.contains("trap that closes") || reason.contains("perpetual"), "{reason}");
}

#[test]
#[ignore = "takes the slow solver minutes"]
fn full_krrkp_without_the_winners_own_fouls_is_caught() {
    assert_eq!(verify("KRRKP", Metric::Dtc, Rule::Full), Ok(()));
    // Where both sides foul, this rule gives the game to Black although it is Black that loses.
    let reason = verify("KRRKP", Metric::Dtc, Rule::IgnoreWinnersFouls).unwrap_err();
    assert!(reason.contains("is not stored as a loss, but holds out only by"), "{reason}");
}
