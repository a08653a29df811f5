//! Races with chequers outside the home board, and those that are too large to solve.

use std::collections::HashMap;
use std::fs;

use canju::bearoff::{
    Accuracy, Board, Cube, Format, Goal, Holds, Roll, Setup, Shape, Side, Solver, Tables,
};
use canju_tests::bearoff::{assert_near, board, build, probe, side_on, stdout};
use serde_json::json;

/// The equities for money of the side to roll, if it does not double, by the plain recursion: with the
/// cube its own, centred and the opponent's.
fn equities(roller: Side, opponent: Side, known: &mut HashMap<(Side, Side), [f64; 3]>) -> [f64; 3] {
    if let Some(&found) = known.get(&(roller, opponent)) {
        return found;
    }
    let mut mean = [0.0; 3];
    for roll in Roll::ALL {
        let mut best = [f64::MIN; 3];
        roller.for_each_play(roll, |play| {
            let after = if play.after().chequers() == 0 {
                [1.0 + f64::from(opponent.can_lose_gammon())
                    + f64::from(opponent.can_lose_backgammon()); 3]
            } else {
                let [owned, centred, unavailable] = equities(opponent, *play.after(), known);
                let doubled = f64::min(1.0, 2.0 * unavailable);
                [-unavailable, -centred.max(doubled), -owned.max(doubled)]
            };
            best = std::array::from_fn(|cube| best[cube].max(after[cube]));
        });
        (0..3).for_each(|cube| mean[cube] += best[cube] * f64::from(roll.ways()) / 36.0);
    }
    known.insert((roller, opponent), mean);
    mean
}

fn random_side(chequers: u8, highest: u8, rng: &mut fastrand::Rng) -> Side {
    side_on((0..chequers).map(|_| rng.u8(1..=highest)).collect::<Vec<_>>())
}

#[test]
fn small_races_are_exact_with_chequers_anywhere() {
    let rng = &mut fastrand::Rng::with_seed(27);
    let mut races: Vec<_> =
        (0..12).map(|_| [random_side(2, 12, rng), random_side(2, 12, rng)]).collect();
    // A gammon and a backgammon that may be saved, with either side to roll.
    for (straggler, winner) in [(9, side_on([1, 1, 3])), (21, side_on([1, 2, 2]))] {
        let loser = side_on([1; 14].into_iter().chain([straggler]));
        races.extend([[loser, winner], [winner, loser]]);
    }
    for [roller, opponent] in races {
        let solution =
            Solver::new().advise(&Board::new(roller, opponent).unwrap().into(), None).unwrap();
        let [_, centred, unavailable] = equities(roller, opponent, &mut HashMap::new());
        let cube = solution.cube();
        let errors =
            [cube.no_double.equity - centred, cube.double_take.unwrap().equity - 2.0 * unavailable];
        assert!(
            solution.accuracy() == Accuracy::Exact && errors.iter().all(|it| it.abs() < 1e-5),
            "{roller}/{opponent}: {errors:?}"
        );
    }
}

#[test]
fn estimates_are_near_the_exact_values() {
    let rng = &mut fastrand::Rng::with_seed(28);
    let mut errors = Vec::new();
    for (chequers, highest) in [(8, 6), (4, 12)].repeat(10) {
        let board =
            Board::new(random_side(chequers, highest, rng), random_side(chequers, highest, rng));
        let (setup, roll) = (Setup::from(board.unwrap()), Roll::ALL[rng.usize(..21)]);
        let (exact, estimate) = (
            Solver::new().solve(&setup).unwrap(),
            Solver::new().approximate(&setup, Some(roll)).unwrap(),
        );
        errors.push((exact.cube().no_double.equity - estimate.cube().no_double.equity).abs());
        for (play, worth) in exact.plays(roll) {
            errors.push((worth.equity - estimate.worth_of(&play).unwrap().equity).abs());
        }
    }
    errors.sort_by(f64::total_cmp);
    assert!(errors[errors.len() * 9 / 10] < 0.005 && errors[errors.len() - 1] < 0.05, "{errors:?}");
}

#[test]
fn guessed_rolls_are_near_a_tables() {
    let dir = tempfile::tempdir().unwrap();
    let table = Tables::open([build(
        dir.path(),
        Shape::stragglers(1, Holds::Both).unwrap(),
        Format::Canju,
    )])
    .unwrap();
    let (none, rng) = (Tables::open([""; 0]).unwrap(), &mut fastrand::Rng::with_seed(29));
    for _ in 0..10 {
        let side = side_on(
            (0..14).map(|_| rng.u8(1..=6)).collect::<Vec<_>>().into_iter().chain([rng.u8(7..=22)]),
        );
        let guesses = none.guesses(&Board::new(side, side_on([1])).unwrap(), None).unwrap();
        let held = table.side(&side).unwrap();
        for (goal, rolls) in [(Goal::Bearoff, held.bearoff), (Goal::Gammon, held.gammon)] {
            let error = guesses.get(goal, &side).unwrap().mean() - rolls.unwrap().mean;
            assert!(error.abs() < 0.03, "{side}: {goal:?} {error}");
        }
    }
}

#[test]
fn every_race_gets_advice_that_says_what_it_is() {
    let dir = tempfile::tempdir().unwrap();
    let bearoff = probe(dir.path(), "XGID=-BBBCCC------------dddaaa-:0:0:1:00:0:0:0:0:10");
    let cube = &bearoff["cube"];
    assert_eq!(
        [&cube["action"], &cube["exact"], &bearoff["solved"]],
        [&json!("double, pass"), &json!(false), &json!(false)]
    );
    assert!(cube["usual_error"].as_f64().unwrap() > 0.0);

    // The longest races that there are, at a score, and with the most plays that a roll can have.
    let spread = "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1/0,0,0,3,3,3,3,3";
    for race in [
        "XGID=------------Oo------------:0:0:1:00:1:3:0:9:10",
        "XGID=-----------------------Oo-:0:0:1:00:0:0:0:0:10",
        spread,
    ] {
        let answer = probe(dir.path(), &format!("{race} --roll 11"));
        let plays = answer["plays"].as_array().unwrap();
        assert!(
            answer["equity"].is_f64() && answer["cube"]["advice"]["equity"].is_f64(),
            "{answer}"
        );
        assert!(
            plays.iter().all(|play| play["cubeful"]["equity"].is_f64() && play["win"].is_f64()),
            "{race}"
        );
    }
    assert!(
        stdout(dir.path(), &format!("bearoff probe {spread}"))
            .contains("Source: estimate, not exact")
    );

    let small = probe(dir.path(), "0,0,0,0,0,0,0,1/1");
    assert_eq!([&small["exact"], &small["cube"]["exact"]], [true, true]);
    assert_near(&small["win"], 17.0 / 36.0, 1e-4);
}

#[test]
fn a_flipped_bit_in_gnubgs_format_gives_no_wrong_answer() {
    let dir = tempfile::tempdir().unwrap();
    let position = board("1,0,2/0,2,1");
    for shape in [Shape::two_sided(3, 3, Cube::Cubeful), Shape::one_sided(3, Holds::Bearoff)] {
        let path = build(dir.path(), shape.unwrap(), Format::Gnubg);
        let answer = || {
            let tables = Tables::open([&path])?;
            tables.probe(&position).map(|it| (it.chances, it.equities, it.roller))
        };
        let (right, sound) = (answer().unwrap(), fs::read(&path).unwrap());
        let mut refusals = 0;
        for place in 40..sound.len().min(3300) {
            let mut bytes = sound.clone();
            bytes[place] ^= 1 << (place % 3);
            fs::write(&path, bytes).unwrap();
            match answer() {
                Ok(found) => assert_eq!(found, right, "byte {place}"),
                Err(_) => refusals += 1,
            }
        }
        assert!(refusals > 8);
    }
}

#[test]
fn an_ogid_is_read_wherever_an_xgid_is() {
    let setup = |text: &str| {
        text.parse::<Setup>().map(|it| {
            (it.board, it.cube, it.cube_value, it.roll, it.score, it.doubled, it.crawford)
        })
    };
    for (ogid, xgid) in [
        ("kln:2236:N0N::B:C:2:1:7:40", "XGID=--A-AA-------------a--ab--:0:0:1:00:2:1:0:7:10"),
        ("OGID=no:14:B1N:61:W:R:0:0:0:41", "XGID=-A--A------------------aa-:1:1:1:61:0:0:0:0:10"),
        (
            "see OGID: no:14:N0O::W:D:4:2:5C:3 here",
            "XGID=-AA------------------a--a-:0:0:1:D:4:2:1:5:10",
        ),
        ("OGID=0jjjjjjjjjjjjj:p1:W2N::W", "XGID=aA-----------------m-----A:2:-1:1:00:0:0:0:0:10"),
    ] {
        assert_eq!(setup(ogid), Ok(setup(xgid).unwrap()), "{ogid}");
    }
    for (ogid, cause) in
        [("no:14:N0N", "fifth field"), ("nq:14:N0N::W", "a to p"), ("np:14:N0N::W", "wrong bar")]
    {
        assert!(setup(ogid).unwrap_err().to_string().contains(cause), "{ogid}");
    }
}
