//! Generated tables against the slow solver, and against their own images.

use canju::{Material, Metric, Outcome, Position, Tablebase};
use canju_tests::oracle::{Oracle, Solution};
use canju_tests::plain::random_position;
use canju_tests::tables;

/// Compares every value, and gives the number of positions that are lost in traps.
fn compare(tables: &Tablebase, metric: Metric, solution: &Solution) -> usize {
    for (position, outcome) in solution.iter() {
        assert_eq!(tables.outcome(&position, metric).unwrap(), outcome, "{position} ({metric})");
    }
    for position in solution.trapped() {
        let answer = tables.probe(position, metric).unwrap();
        assert!(answer.moves().iter().any(|ranked| ranked.repeats), "{position} ({metric})");
    }
    solution.trapped().len()
}

fn agree(materials: &[&str], metric: Metric) -> usize {
    let tables = Tablebase::open(tables::shared(materials, metric)).unwrap();
    let solve =
        |name: &&str| compare(&tables, metric, Oracle::new(metric).table(name.parse().unwrap()));
    materials.iter().map(solve).sum()
}

#[test]
fn the_slow_solver_agrees_on_distances_to_mate_with_traps() {
    assert!(agree(&["KRKN"], Metric::Dtm) > 0);
}

#[test]
fn the_slow_solver_agrees_on_distances_to_capture_with_traps() {
    assert!(agree(&["KNKR"], Metric::Dtc) > 0);
}

#[test]
fn the_slow_solver_agrees_on_like_pieces_defenders_and_equal_armies() {
    for metric in [Metric::Dtm, Metric::Dtc] {
        agree(&["KPPK", "KAANK", "KAKBP", "KPKP"], metric);
    }
}

#[test]
#[ignore = "takes the slow solver half an hour"]
fn full_the_slow_solver_agrees_on_chases_nested_traps_and_the_winners_fouls() {
    for metric in [Metric::Dtm, Metric::Dtc] {
        for material in ["KARKR", "KACKN", "KRKAC", "KNKPP", "KRRKP"] {
            assert!(agree(&[material], metric) > 0, "{material}");
        }
    }
}

#[test]
fn a_trap_shortens_a_mate() {
    let tables = Tablebase::open(tables::shared(&["KRKN"], Metric::Dtm)).unwrap();
    let position: Position = "3k5/9/9/9/9/5n2R/9/9/9/5K3 b".parse().unwrap();
    assert_eq!(tables.outcome(&position, Metric::Dtm).unwrap(), Outcome::Loss(10));
}

#[test]
fn mirrored_and_colour_swapped_positions_agree() {
    let materials = ["KRKN", "KRKR", "KPPKA", "KNKPP"];
    let mut rng = fastrand::Rng::with_seed(1);
    for metric in [Metric::Dtm, Metric::Dtc] {
        let tables = Tablebase::open(tables::shared(&materials, metric)).unwrap();
        let ranked = |position: Position, back: fn(canju::Move) -> canju::Move| {
            let answer = tables.probe(&position, metric).unwrap();
            assert_eq!(tables.best(&position, metric).unwrap(), (answer.outcome(), answer.best()));
            let moves = answer.moves().iter().map(|m| (back(m.mv), m.outcome, m.repeats));
            let mut moves: Vec<_> = moves.collect();
            moves.sort_by_key(|ranked| ranked.0);
            (answer.outcome(), moves)
        };
        for material in materials.map(|name| name.parse::<Material>().unwrap()) {
            for position in (0..500).map(|_| random_position(material, &mut rng)) {
                let expected = ranked(position, |mv| mv);
                assert_eq!(ranked(position.mirrored(), |mv| mv.mirrored()), expected, "{position}");
                assert_eq!(ranked(position.swapped(), |mv| mv.flipped()), expected, "{position}");
            }
        }
    }
}
