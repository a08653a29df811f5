//! The exact solver, against the slow recursion and the two-sided tables.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use canju::Error;
use canju::bearoff::{
    Board, CubeOwner, Format, MatchScore, Offer, Reply, Roll, Setup, Shape, Side, Solver, Table,
    Worth,
};
use canju_tests::bearoff::{build, side_on};
use canju_tests::recursion::{Recursion, after_roll, home};
use fastrand::Rng;

const OWNERS: [CubeOwner; 3] = [CubeOwner::Centred, CubeOwner::Roller, CubeOwner::Opponent];

fn few_chequers(random: &mut Rng, most: u8) -> Side {
    side_on((0..random.u8(1..=most)).map(|_| random.u8(1..=6)))
}

/// Fifteen chequers, so low that few positions lie ahead, and with a gammon in the balance.
fn all_chequers(random: &mut Rng) -> Side {
    let point = random.u8(2..=3);
    side_on([point; 14].into_iter().chain([random.u8(point..=5)]))
}

fn random_game(random: &mut Rng) -> Setup {
    let mut sides = match random.u8(..4) {
        0 => [few_chequers(random, 2), all_chequers(random)],
        _ => [few_chequers(random, 4), few_chequers(random, 4)],
    };
    random.shuffle(&mut sides);
    let mut setup = Setup::from(Board::new(sides[0], sides[1]).unwrap());
    setup.cube = random.choice(OWNERS).unwrap();
    setup.cube_value = if setup.cube == CubeOwner::Centred { 1 } else { 1 << random.u8(1..=2) };
    setup.cube_limit = (random.u8(..4) == 0).then(|| setup.cube_value << random.u8(..3));
    setup.roller_is_player_0 = random.bool();
    setup
}

/// Compares every figure of a solution with the recursion's, and returns the advice's words.
fn check(setup: &Setup) -> String {
    let solution = Solver::new().solve(setup).unwrap();
    let mut slow = Recursion::new(setup);
    let start = slow.start();
    let [won, lost] = [0, 1].map(|winner| slow.result(winner, start.cube));
    let agree = |worth: Worth, value: f64, what: &str| {
        let equity = 2.0 * (value - lost) / (won - lost) - 1.0;
        let is_near = (worth.equity - equity).abs() < 1e-5 * equity.abs().max(1.0)
            && worth.match_chance.is_none_or(|chance| (chance - value).abs() < 1e-6);
        assert!(is_near, "{what}: {worth:?} is not {value}, {equity} in {setup:?}");
        assert_eq!(worth.match_chance.is_some(), setup.score.is_some());
    };

    let advice = solution.cube();
    agree(advice.no_double, slow.no_double(start), "no double");
    agree(advice.worth(), slow.value(start), "the right action");
    let replies = if slow.may_double(start) { slow.replies(start) } else { Vec::new() };
    let found = [Reply::Take, Reply::Pass, Reply::Beaver].map(|reply| advice.after(reply));
    assert_eq!(found.iter().flatten().count(), replies.len(), "{setup:?}");
    for (worth, value) in found.into_iter().flatten().zip(replies) {
        agree(worth, value, "a double");
    }
    assert_eq!(advice.offer() == Offer::Unavailable, !slow.may_double(start), "{setup:?}");

    for roll in Roll::ALL {
        let plays = solution.plays(roll);
        let [a, b] = roll.dice().map(usize::from);
        let reached: Vec<_> = plays.iter().map(|(play, _)| home(play.after())).collect();
        let legal = after_roll(start.homes[0], a, b);
        assert_eq!(
            (BTreeSet::from_iter(reached.clone()), plays.len()),
            (legal.clone(), legal.len())
        );
        assert!(plays.is_sorted_by(|a, b| a.1.equity + 1e-5 >= b.1.equity), "{setup:?}");
        for ((_, worth), home) in plays.into_iter().zip(reached) {
            agree(worth, slow.after(start, home), "a play");
        }
    }
    advice.to_string()
}

#[track_caller]
fn assert_all_occur(advice: &BTreeSet<String>, expected: &[&str]) {
    assert!(expected.iter().all(|&words| advice.contains(words)), "{advice:?}");
}

#[test]
fn at_random_scores_it_agrees_with_the_recursion() {
    let random = &mut Rng::with_seed(1);
    let advice = (0..300).map(|_| {
        let mut setup = random_game(random);
        let length = random.choice([2, 3, 5, 7, 11, 25]).unwrap();
        setup.score = MatchScore::new(length, random.u16(..length), random.u16(..length));
        setup.crawford = setup.score.unwrap().away().contains(&1) && random.bool();
        if setup.crawford {
            (setup.cube, setup.cube_value) = (CubeOwner::Centred, 1);
        }
        check(&setup)
    });
    let expected = ["cannot double", "no double, take", "double, take", "redouble, pass"];
    assert_all_occur(&advice.collect(), &expected);
}

#[test]
#[ignore = "takes ten seconds or more, so it is left to .ci/run"]
fn for_money_it_agrees_with_the_recursion() {
    let random = &mut Rng::with_seed(2);
    let advice = (0..200).map(|_| {
        let mut setup = random_game(random);
        (setup.jacoby, setup.beavers) = (random.bool(), random.bool());
        check(&setup)
    });
    let expected = ["no double, beaver", "double, pass", "too good to redouble, pass"];
    assert_all_occur(&advice.collect(), &expected);
}

/// These have more positions than one strip of the solver's table, on either side.
#[test]
fn larger_games_agree_with_the_recursion() {
    for text in ["0,1,1,1,1,1/2,1,0,1", "1,2,0,1/0,0,1,2,1,1"] {
        let mut setup: Setup = text.parse().unwrap();
        setup.score = MatchScore::new(7, 1, 2);
        check(&setup);
    }
}

#[test]
fn for_money_it_agrees_with_a_two_sided_table() {
    let dir = tempfile::tempdir().unwrap();
    let shape = Shape::two_sided(6, 6, canju::bearoff::Cube::Cubeful).unwrap();
    let table = Table::open(build(dir.path(), shape, Format::Gnubg)).unwrap();
    let random = &mut Rng::with_seed(3);
    for _ in 0..300 {
        let board = Board::new(few_chequers(random, 6), few_chequers(random, 6)).unwrap();
        let mut setup = Setup::from(board);
        setup.cube = random.choice(OWNERS).unwrap();
        let stored = table.equities(&board).unwrap().unwrap().decision(setup.cube).unwrap();
        let solved = *Solver::new().solve(&setup).unwrap().cube();
        // The table rounds to 1/32767 after each roll, and a double doubles what it has lost.
        assert!((solved.no_double.equity - stored.no_double).abs() < 2e-4, "{board}");
        assert!((solved.worth().equity - stored.equity).abs() < 4e-4, "{board}");
    }
}

#[test]
fn it_keeps_to_its_estimate_and_reports_its_progress() {
    let setup: Setup = "1,1,1,1,1,1/2,0,2,0,2".parse().unwrap();
    let needed = Solver::new().estimate(&setup).unwrap().memory;
    let refusal = Solver::new().memory(needed - 1).solve(&setup).unwrap_err();
    assert!(matches!(refusal, Error::BearoffTooLarge { needed: said, .. } if said == needed));

    let mut reports = Vec::new();
    let solver = Solver::new().memory(needed);
    solver.solve_with_progress(&setup, |done, total| reports.push((done, total))).unwrap();
    let &(done, total) = reports.last().unwrap();
    assert!(reports.len() > 10 && reports.is_sorted() && done == total, "{reports:?}");

    let cancelled = solver.cancel_on(Arc::new(AtomicBool::new(true))).solve(&setup);
    assert!(matches!(cancelled, Err(Error::Cancelled)));
}

#[test]
fn what_it_cannot_solve_is_an_error() {
    let reason = |text: &str, score| {
        let mut setup: Setup = text.parse().unwrap();
        setup.score = score;
        Solver::new().solve(&setup).unwrap_err().to_string()
    };
    assert!(
        reason("XGID=-a----------------------A-:0:0:1:00:0:0:0:0:10", None).contains("contact")
    );
    assert!(reason("0/1", None).contains("the game is over"));
    assert!(reason("1,1/2", MatchScore::new(27, 0, 0)).contains("27-away, 27-away"));
}
