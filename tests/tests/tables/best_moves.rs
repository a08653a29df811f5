//! A winner that always plays `best` wins against every defence.

use canju::{Color, Metric, Move, Position, Tablebase};
use canju_tests::tables;
use canju_tests::walk::{Walk, walk};

fn open(material: &str, metric: Metric) -> Tablebase {
    Tablebase::open(tables::shared(&[material], metric)).unwrap()
}

/// Walks from positions that one side wins, as they are, mirrored, and with the colours swapped:
/// ties between the quickest moves fall differently in each.
fn follow_best(tables: &Tablebase, metric: Metric, fens: &[&str], winner: Color) -> Walk {
    let from = |image: fn(&Position) -> Position, winner| {
        let roots: Vec<_> = fens.iter().map(|fen| image(&fen.parse().unwrap())).collect();
        walk(&roots, winner, |position| tables.best(position, metric).unwrap())
            .unwrap_or_else(|error| panic!("{error}"))
    };
    from(Position::mirrored, winner);
    from(Position::swapped, !winner);
    from(|position| *position, winner)
}

#[test]
fn krckr_makes_progress_where_checks_and_chases_can_be_mixed() {
    let fens = ["9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w"];
    let walk = follow_best(&open("KRCKR", Metric::Dtm), Metric::Dtm, &fens, Color::Red);
    assert!(walk.checks > 0, "{walk:?}");
}

#[test]
#[ignore = "takes a minute"]
fn full_a_horse_cannot_chase_for_ever() {
    let fens = [
        "1N7/4k4/9/P8/9/9/n8/3K5/9/9 b",
        "9/4k1n1P/9/9/9/9/9/9/5N3/5K3 b",
        "4k4/7P1/9/9/9/1N2n4/9/9/3K5/9 b",
        "9/9/3k5/9/9/9/6P2/9/Nn3K3/9 b",
        "9/1P1k1N3/9/9/7n1/9/9/9/5K3/9 b",
    ];
    let walk = follow_best(&open("KNPKN", Metric::Dtm), Metric::Dtm, &fens, Color::Red);
    assert!(walk.checks > 0 && walk.chases > 0, "{walk:?}");
}

#[test]
fn either_side_can_be_trapped_among_two_horses() {
    let tables = open("KRKNN", Metric::Dtm);
    let fens = [
        "R2n5/9/5k3/9/9/9/9/1n1K5/9/9 b",
        "5k3/8R/9/9/4n4/9/9/5n3/5K3/9 b",
        "n4k3/8n/7R1/9/9/9/9/9/9/3K5 b",
        "9/9/n2kn4/9/4R4/9/9/9/9/5K3 b",
        "3R5/4n4/4k4/9/8n/9/9/3K5/9/9 b",
    ];
    let walk = follow_best(&tables, Metric::Dtm, &fens, Color::Red);
    assert!(walk.checks > 0 && walk.chases > 0, "{walk:?}");
    let fens = ["9/4k4/9/R8/9/9/1n7/2n6/9/3K5 w", "8R/4k4/9/9/7n1/9/7n1/5K3/9/9 w"];
    let walk = follow_best(&tables, Metric::Dtm, &fens, Color::Black);
    assert!(walk.checks > 0, "{walk:?}");
}

#[test]
fn two_rooks_hold_a_pawn_without_a_foul_of_their_own() {
    let fens = [
        "9/9/5k3/9/9/9/4p4/3K5/3RR4/9 b",
        "5k3/9/9/9/9/9/5p3/4K4/3RR4/9 b",
        "3k5/9/9/9/9/5p3/9/5K3/4RR3/9 b",
        "9/5k3/9/9/9/9/2p6/3K5/3RR4/9 b",
    ];
    for metric in [Metric::Dtm, Metric::Dtc] {
        let walk = follow_best(&open("KRRKP", metric), metric, &fens, Color::Red);
        assert!(walk.checks > 0, "{walk:?}");
    }
}

const KNKPP: [&str; 2] = ["4k4/9/9/4N4/9/3pp4/9/9/9/4K4 b", "9/9/4k4/9/4N4/9/3p1p3/9/9/4K4 w"];

#[test]
fn two_pawns_beat_a_horse_that_could_mix_its_fouls() {
    for metric in [Metric::Dtm, Metric::Dtc] {
        let walk = follow_best(&open("KNKPP", metric), metric, &KNKPP, Color::Black);
        assert!(walk.checks > 0 && walk.chases > 0, "{walk:?}");
    }
}

/// The walk can fail. These moves are as quick as any, but they let Red repeat with no foul.
#[test]
fn the_quickest_move_alone_does_not_win() {
    let tables = open("KNKPP", Metric::Dtm);
    let drifting = [
        ("9/9/4k4/9/4N4/9/4pp3/9/9/4K4 b", "e3d3"),
        ("9/9/4k4/9/4N4/9/3pp4/9/9/4K4 b", "e3f3"),
        ("9/9/4k4/9/4N4/9/3p1p3/9/9/5K3 b", "d3e3"),
        ("9/9/4k4/9/4N4/9/3p1p3/9/9/3K5 b", "f3e3"),
    ];
    let drifting = drifting.map(|(fen, mv)| (fen.parse().unwrap(), Move::from_iccs(mv).unwrap()));
    for (position, mv) in &drifting {
        let answer = tables.probe(position, Metric::Dtm).unwrap();
        assert!(answer.moves().iter().any(|m| m.mv == *mv && m.outcome == answer.outcome()));
    }
    let choose = |position: &Position| {
        let (outcome, best) = tables.best(position, Metric::Dtm).unwrap();
        (outcome, drifting.iter().find(|(at, _)| at == position).map(|&(_, mv)| mv).or(best))
    };
    let error = walk(&[KNKPP[1].parse().unwrap()], Color::Black, choose).unwrap_err();
    assert!(error.starts_with("these moves can go on for ever"), "{error}");
}
