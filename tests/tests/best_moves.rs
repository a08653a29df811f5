//! A winner that always plays `best` wins against every defence.

use canju::{Color, Metric, Outcome, Position, Tablebase};
use canju_tests::plain::random_position;
use canju_tests::tables;
use canju_tests::walk::{Walk, walk};

const KRCKR: &str = "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w";

fn open(material: &str, metric: Metric) -> Tablebase {
    Tablebase::open(tables::shared(&[material], metric)).unwrap()
}

/// Walks from positions that one side wins, as they are, mirrored, and with the colours swapped:
/// ties between the quickest moves fall differently in each.
fn follow_best(tables: &Tablebase, metric: Metric, roots: &[Position], winner: Color) -> Walk {
    let from = |image: fn(&Position) -> Position, winner| {
        let roots: Vec<_> = roots.iter().map(image).collect();
        walk(&roots, winner, |position| tables.best(position, metric).unwrap())
            .unwrap_or_else(|error| panic!("{error}"))
    };
    from(Position::mirrored, winner);
    from(Position::swapped, !winner);
    from(|position| *position, winner)
}

/// Seeded positions that `loser` loses in a trap.
fn trapped(tables: &Tablebase, material: &str, loser: Color, count: usize) -> Vec<Position> {
    let mut rng = fastrand::Rng::with_seed(1);
    let is_trapped = |position: &Position| {
        position.turn() == loser
            && tables.wdl(position).unwrap() == canju::Wdl::Loss
            && tables.probe(position, Metric::Dtm).unwrap().moves().iter().any(|mv| mv.repeats)
    };
    let positions = (0..2_000_000).map(|_| random_position(material.parse().unwrap(), &mut rng));
    let found: Vec<_> = positions.filter(is_trapped).take(count).collect();
    assert_eq!(found.len(), count, "{material} has too few traps");
    found
}

#[test]
fn krckr_makes_progress_where_checks_and_chases_can_be_mixed() {
    let tables = open("KRCKR", Metric::Dtm);
    let walk = follow_best(&tables, Metric::Dtm, &[KRCKR.parse().unwrap()], Color::Red);
    assert!(walk.checks > 0 && walk.chases > 0, "{walk:?}");
}

#[test]
fn the_traps_of_knpkn_and_krknn_are_won() {
    for material in ["KNPKN", "KRKNN"] {
        let tables = open(material, Metric::Dtm);
        let roots = trapped(&tables, material, Color::Black, 10);
        let walk = follow_best(&tables, Metric::Dtm, &roots, Color::Red);
        assert!(walk.checks > 0, "{material}: {walk:?}");
    }
}

#[test]
fn two_pawns_beat_a_horse_that_could_mix_its_fouls() {
    for metric in [Metric::Dtm, Metric::Dtc] {
        let tables = open("KNKPP", metric);
        let fens = ["4k4/9/9/4N4/9/3pp4/9/9/9/4K4 b", "9/9/4k4/9/9/9/3ppN3/9/9/4K4 w"];
        let walk =
            follow_best(&tables, metric, &fens.map(|fen| fen.parse().unwrap()), Color::Black);
        assert!(walk.checks > 0 && walk.chases > 0, "{walk:?}");
    }
}

/// The walk must be able to fail: the first of the quickest moves, with no tie-break, does.
#[test]
fn the_quickest_move_alone_does_not_win() {
    let tables = open("KNKPP", Metric::Dtm);
    let first_quickest = |position: &Position| {
        let answer = tables.probe(position, Metric::Dtm).unwrap();
        let quickest = answer.moves().iter().filter(|ranked| ranked.outcome == answer.outcome());
        (answer.outcome(), quickest.map(|ranked| ranked.mv).min())
    };
    let root: Position = "4k4/9/9/4N4/9/3pp4/9/9/9/4K4 b".parse().unwrap();
    assert!(matches!(first_quickest(&root).0, Outcome::Win(_)));
    let error = walk(&[root], Color::Black, first_quickest).unwrap_err();
    assert!(error.starts_with("these moves can go on for ever"), "{error}");
}
