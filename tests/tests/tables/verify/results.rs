//! Forged results with no distances. Most agree with their successors, so only a proof can tell.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use canju::{Color, Error, Generator, Metric, Move, Outcome, Position, Rules, Tablebase, Wdl};
use canju_core::xiangqi::Squares;
use canju_core::xiangqi::index::Slot;
use canju_tests::forgery::Forgery;
use canju_tests::plain::for_each_position;
use canju_tests::tables;
use tempfile::TempDir;

const UNFORCED: &str = "is stored as a loss, but can repeat for ever";
const HIDDEN_TRAP: &str = "is not stored as a loss, but holds out only by perpetual";

/// A folder of the caller's own, with a table and those under it by both rule sets.
fn folder(material: &str) -> TempDir {
    let dir = tables::private(&[material], Metric::Dtm);
    Generator::new(&dir).rules(Rules::NoFouls).run(&[material.parse().unwrap()]).unwrap();
    dir
}

/// Changes a table's results, and gives the position that the proof refuses, and why.
fn refused(
    dir: &Path,
    material: &str,
    rules: Rules,
    change: impl FnOnce(&mut Forgery, &Tablebase),
) -> (Position, String) {
    let mut forgery = Forgery::read_under(dir, material, Metric::Dtm, rules);
    change(&mut forgery, &Tablebase::open(dir).unwrap().under(rules));
    forgery.write_results(dir, rules);
    match Tablebase::open(dir).unwrap().under(rules).verify(material.parse().unwrap()) {
        Err(Error::Wrong { position: Some(position), reason, metric: None, .. }) => {
            (*position, reason)
        }
        other => panic!("{material} under {rules}: {other:?}"),
    }
}

/// The same, for a forgery that agrees with itself. The position that is named must be a wrong one.
fn caught(
    dir: &Path,
    material: &str,
    rules: Rules,
    change: impl FnOnce(&mut Forgery, &Tablebase),
) -> String {
    let truth = Forgery::read_under(dir, material, Metric::Dtm, rules);
    let (position, reason) = refused(dir, material, rules, change);
    let stored = Tablebase::open(dir).unwrap().under(rules).wdl(&position).unwrap();
    assert_ne!(stored, truth.wdl(&position), "{position} {reason}");
    reason
}

/// Marks as won for Red the draws in which it can keep the game for ever.
fn mark_cycles_as_won(forgery: &mut Forgery, tables: &Tablebase) {
    let key = |position: &Position| (forgery.layout.locate(position).slot(), position.turn());
    // Each draw, with the draws that it leads to. A capture leads out of them all.
    let mut cycling = HashMap::new();
    for_each_position(forgery.layout.material(), |position| {
        if forgery.wdl(&position) == Wdl::Draw && !cycling.contains_key(&key(&position)) {
            let drawn = |mv| match (position.is_capture(mv), position.after(mv)) {
                (true, next) => (tables.wdl(&next).unwrap() == Wdl::Draw).then_some(None),
                (false, next) => (forgery.wdl(&next) == Wdl::Draw).then(|| Some(key(&next))),
            };
            let next: Vec<_> = position.moves().into_iter().filter_map(drawn).collect();
            cycling.insert(key(&position), (position, next));
        }
    });
    loop {
        let stays = |next: &Option<_>| next.is_some_and(|key| cycling.contains_key(&key));
        let escaped = cycling.iter().filter(|((_, turn), (_, next))| match turn {
            Color::Red => !next.iter().any(stays),
            Color::Black => !next.iter().all(stays),
        });
        let escaped: Vec<_> = escaped.map(|(&key, _)| key).collect();
        if escaped.is_empty() {
            break;
        }
        escaped.iter().for_each(|key| _ = cycling.remove(key));
    }
    forgery.set(cycling.into_values().map(|(position, _)| match position.turn() {
        Color::Red => (position, Outcome::Win(1)),
        Color::Black => (position, Outcome::Loss(0)),
    }));
}

#[test]
fn drawn_cycles_marked_as_won_are_caught() {
    // Only where both sides have an attacker is there a search for traps.
    for (material, rules) in
        [("KNKB", Rules::NoFouls), ("KNKB", Rules::Axf1), ("KCKP", Rules::Axf1)]
    {
        let reason = caught(folder(material).path(), material, rules, mark_cycles_as_won);
        assert!(reason.contains(UNFORCED), "{material} under {rules}: {reason}");
    }
}

#[test]
fn a_trap_that_the_winner_holds_only_by_its_own_foul_is_caught() {
    // Red can do nothing but chase the pawn. That checks all the while, so it is Black that loses.
    let mut position: Position = "5k3/9/9/9/9/9/4p4/4K4/3RR4/9 w".parse().unwrap();
    let mut changes = Vec::new();
    for (mv, wdl) in
        ["e2d2", "e3d3", "d2e2", "d3e3"].into_iter().zip([Wdl::Loss, Wdl::Win].repeat(2))
    {
        let mv = Move::from_iccs(mv).unwrap();
        assert!(wdl == Wdl::Win || position.in_check() && !position.chased(mv).is_empty());
        changes.push((position, wdl));
        position = position.play(mv).unwrap();
    }
    let dir = tables::private(&["KRRKP"], Metric::Dtm);
    let reason = caught(dir.path(), "KRRKP", Rules::Axf1, |forgery, tables| {
        forgery.set_and_agree(changes, tables);
    });
    assert!(reason.contains(UNFORCED), "{reason}");
}

#[test]
fn one_changed_result_is_caught() {
    let won = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";
    let drawn = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 b";
    let cases = [
        (won, Outcome::Draw),
        (super::LOST, Outcome::Draw),
        (drawn, Outcome::Win(1)),
        (drawn, Outcome::Loss(0)),
    ];
    for (fen, outcome) in cases {
        let dir = folder("KNKB");
        let changed: Position = fen.parse().unwrap();
        for &rules in Rules::ALL {
            let (named, reason) =
                refused(dir.path(), "KNKB", rules, |forgery, _| forgery.set([(changed, outcome)]));
            // With no distances to go by, a position just before it may be named instead.
            let mut near = named.moves().into_iter().map(|mv| named.after(mv)).chain([named]);
            assert!(near.any(|it| it == changed || it == changed.mirrored()), "{named} {reason}");
        }
    }
}

#[test]
fn a_hidden_win_is_caught_although_all_before_it_agree() {
    let dir = folder("KNKB");
    let won: Position = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w".parse().unwrap();
    for &rules in Rules::ALL {
        let reason = caught(dir.path(), "KNKB", rules, |forgery, tables| {
            forgery.set_and_agree(vec![(won, Wdl::Draw)], tables);
            forgery.set([(won, Outcome::Draw)]);
        });
        assert!(reason.contains("is not stored as a win, but a move wins"), "{reason}");
    }
}

#[test]
fn the_results_of_the_other_rule_set_are_caught() {
    for (rules, other, expected) in
        [(Rules::Axf1, Rules::NoFouls, HIDDEN_TRAP), (Rules::NoFouls, Rules::Axf1, UNFORCED)]
    {
        let dir = folder("KRKN");
        let reason = caught(dir.path(), "KRKN", rules, |forgery, _| {
            *forgery = Forgery::read_under(dir.path(), "KRKN", Metric::Dtm, other);
        });
        assert!(reason.contains(expected), "{rules}: {reason}");
    }
}

/// A loss in a trap, with all that must be drawn if it is: the loser's longest defences, and all of
/// the winner's winning moves. `None` if that leads to a loss that needs no trap.
fn resting_on(trapped: Position, tables: &Tablebase) -> Option<HashSet<Position>> {
    let outcome = |position: &Position| tables.outcome(position, Metric::Dtc).unwrap();
    let least = outcome(&trapped).plies();
    let mut found = HashSet::new();
    let mut pending = vec![trapped];
    while let Some(position) = pending.pop() {
        if !found.insert(position) {
            continue;
        }
        let next = position.moves().into_iter().filter(|&mv| !position.is_capture(mv));
        let next = next.map(|mv| position.after(mv));
        if position.turn() == trapped.turn() {
            pending.push(
                next.max_by_key(|it| outcome(it).plies())
                    .filter(|it| outcome(it).plies() > least)?,
            );
        } else {
            pending.extend(next.filter(|it| outcome(it).wdl() == Wdl::Loss));
        }
    }
    Some(found)
}

#[test]
fn a_missed_chase_trap_is_caught() {
    let truth = Tablebase::open(tables::shared(&["KNKPP"], Metric::Dtc)).unwrap();
    let hidden = resting_on("3k5/9/9/9/9/9/9/1N4p2/2p6/4K4 w".parse().unwrap(), &truth).unwrap();
    assert!(hidden.iter().all(|it| it.turn() == Color::Red || !it.in_check()));
    let dir = tables::private(&["KNKPP"], Metric::Dtm);
    let reason = caught(dir.path(), "KNKPP", Rules::Axf1, |forgery, tables| {
        forgery.set_and_agree(hidden.into_iter().map(|it| (it, Wdl::Draw)).collect(), tables);
    });
    assert!(reason.contains(HIDDEN_TRAP), "{reason}");
}

#[test]
fn copies_of_a_position_that_differ_are_caught() {
    let dir = tables::private(&["KRKB"], Metric::Dtm);
    let (_, reason) = refused(dir.path(), "KRKB", Rules::Axf1, |forgery, _| {
        let layout = forgery.layout.clone();
        let is_second_copy = |&slot: &Slot| {
            let row = layout.row(slot.row());
            (row.stored() & row.legal(Color::Black)).contains(slot.square())
                && row.slot(slot.square()) != slot
        };
        let copy = (0..layout.slots()).map(Slot).find(is_second_copy).unwrap();
        let [_, lost] = &mut forgery.results[1][copy.row() as usize];
        *lost = *lost ^ Squares::of(copy.square());
    });
    assert!(reason.contains("is stored twice, with different values"), "{reason}");
}
