//! Backgammon's notations, indexes and moves.

use canju::bearoff::{Board, CubeOwner, Goal, Holds, PositionError, Roll, Setup, Shape, Side};
use canju_tests::bearoff::{board, side_on};

#[test]
fn ids_xgids_and_counts_agree() {
    let start = "0,0,0,0,0,5,0,3,0,0,0,0,5,0,0,0,0,0,0,0,0,0,0,2";
    let trapped = "2,2/0,0,0,4,4,5,0,0,0,0,0,0,0,0,0,0,0,0,0,1,0,1";
    let bars = "0,0,0,0,0,5,0,3,0,0,0,0,5,0,0,0,0,0,0,0,0,0,0,1,1/\
                0,0,0,0,0,5,0,3,0,0,0,0,5,0,0,0,0,0,0,0,0,0,0,0,2";
    for (counts, id, points, turn) in [
        (&*format!("{start}/{start}"), "4HPwATDgc/ABMA", "-b----E-C---eE---c-e----B-", 1),
        ("0,1,0,0,1/0,1,1", "CgAAEAEAAAAAAA", "--A--A----------------aa--", 1),
        ("0, 1, 0, 0, 1, 0 / 0, 1, 1", "CgAAEAEAAAAAAA", "--AA----------------a--a--", -1),
        ("2,2,2,2,2,2/0,0,0,3,5,7", "uO8PAADbtgEAAA", "-BBBBBB------------gec----", 1),
        (trapped, "eO8DAAkbAAAAAA", "-BBa-a-------------edd----", 1),
        (bars, "4HPwAWDgc/ABUA", "b-----E-C---eE---c-e----AA", 1),
    ] {
        assert_eq!(board(counts).to_string(), id);
        assert_eq!(board(id), board(counts));
        assert_eq!(Board::from_position_id(id), Ok(board(counts)));
        assert_eq!(board(&format!("XGID={points}:0:0:{turn}:00:0:0:0:0:10")), board(counts));
    }
}

#[test]
fn the_cube_dice_and_score_are_the_rollers() {
    // The example of GNU Backgammon's manual, in which player 1 has rolled.
    let ids = "CgAAEAEAAAAAAA:QYkqASAAIAAA";
    for text in [ids, "XGID=--AA----------------a--a--:1:1:-1:52:2:4:0:9:10"] {
        let setup: Setup = text.parse().unwrap();
        let score = setup.score.unwrap();
        assert_eq!((score.length, score.roller, score.opponent), (9, 4, 2), "{text}");
        assert_eq!((setup.cube, setup.roll), (CubeOwner::Opponent, Roll::new(2, 5)), "{text}");
    }
    let money: Setup = "XGID=--A--A----------------aa--:1:1:1:D:3:0:3:0:10".parse().unwrap();
    assert_eq!((money.cube, money.roll, money.score), (CubeOwner::Roller, None, None));
}

#[test]
fn ids_hold_the_cubes_value_and_the_rules() {
    let state = |text: &str| {
        let setup: Setup = text.parse().unwrap();
        let rules = [setup.doubled, setup.crawford, setup.jacoby, setup.beavers];
        (setup.cube_value, setup.cube_limit, rules.map(u8::from))
    };
    let xgid = |fields: &str| state(&format!("XGID=--A--A----------------aa--:{fields}"));
    assert_eq!(xgid("2:1:1:D:0:0:3:0:10"), (4, None, [1, 0, 1, 1]));
    assert_eq!(xgid("0:0:1:00:0:0:2:0:3"), (1, Some(8), [0, 0, 0, 1]));
    assert_eq!(xgid("0:0:1:00:6:3:1:7:10"), (1, None, [0, 1, 0, 0]));
    let match_id = |id: &str| state(&format!("CgAAEAEAAAAAAA:{id}"));
    assert_eq!(match_id("UQngABAAIAAA"), (2, None, [0, 0, 0, 0]));
    assert_eq!(match_id("cAkAAAAAAAAA"), (1, None, [0, 0, 1, 0]));
    assert_eq!(match_id("cAkAAAAAAAAE"), (1, None, [0, 0, 0, 0]));
    assert_eq!(match_id("cBEAAAAAAAAE"), (1, None, [1, 0, 0, 0]));
    assert_eq!(match_id("8AngAGAAGAAE"), (1, None, [0, 1, 0, 0]));
}

#[test]
fn ids_are_found_in_pasted_text() {
    let (position, state) = ("CgAAEAEAAAAAAA", "UQngABAAIAAA");
    let xgid = "--A--A----------------aa--:1:1:1:00:4:1:0:7:10";
    let drawing = " +13-14-15-16-17-18------19-20-21-22-23-24-+     O: Backgammoner\r\n";
    let expected: Setup = format!("{position}:{state}").parse().unwrap();
    for text in [
        format!(" GNU Backgammon  Position ID: {position}\r\n  Match ID   : {state}\r\n{drawing}"),
        format!("{state} {position}"),
        format!("{position}==\t{state}"),
        format!("GNUBGID={position}:{state}"),
        format!("这盘怎么走？{position}:{state}。"),
        format!(
            "XGID={xgid}\r\n\r\nX:Player 1   O:Player 2\r\n{drawing}eXtreme Gammon Version: 2.10"
        ),
        format!("[XGID={xgid}]. The same as {position}:{state}"),
        xgid.to_owned(),
    ] {
        assert_eq!(text.parse(), Ok(expected), "{text}");
    }
    // Each of these would be answered wrongly if a part were dropped.
    for text in [
        format!("{position} or uO8PAADbtgEAAA"),
        format!("XGID={xgid} uO8PAADbtgEAAA"),
        format!("{position}:{state} {position}:cAkAAAAAAAAA"),
        format!("Position ID: {position}\nMatch ID: {}", &state[..11]),
        format!("XGID={}", xgid.replace(":4:1:", ":9:1:")),
    ] {
        assert!(text.parse::<Setup>().is_err(), "{text}");
    }
}

#[test]
fn impossible_positions_are_refused() {
    let refusal = |text: &str| text.parse::<Setup>().unwrap_err();
    let sixteen = "XGID=-P--------------------aa--:0:0:1:00:0:0:0:0:10";
    for text in ["16/1", "1/8,8", "300/1", "//8AAAAAAAAAAA", "/////////////w", sixteen] {
        assert_eq!(refusal(text), PositionError::TooManyChequers, "{text}");
    }
    assert_eq!(refusal(&format!("1/{}1", "0,".repeat(23))), PositionError::SharedPoint(1));
    assert_eq!(refusal("AAAAAAAAAAAAAA"), PositionError::Empty);
    for text in [
        "",
        "1,2",
        "1,,2/1",
        "1/-1",
        "1/1/1",
        "CgAAEAEAAAAAA",
        "CgAAEAEAAAAAgA",
        "CgAAEAEAAAAAAA:short",
        "CgAAEAEAAAAA残",
        "XGID=--A--A----------------aa--:0:0:2:00:0:0:0:0:10",
        "XGID=--A--A----------------aa--:0:0:1:70:0:0:0:0:10",
        "XGID=A-A--A----------------aa--:0:0:1:00:0:0:0:0:10",
        "XGID=--A--A----------------aa--",
    ] {
        assert!(matches!(refusal(text), PositionError::Syntax(_)), "{text}");
    }
}

#[test]
fn every_board_survives_its_id() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut side = || side_on((0..random.u8(..=15)).map(|_| random.u8(1..=25)));
        if let Ok(made) = Board::new(side(), side()) {
            assert_eq!(Board::from_position_id(&made.to_string()), Ok(made));
            assert_eq!(board(&format!("{}/{}", made.roller(), made.opponent())), made);
        }
    }
}

#[test]
fn indexes_have_their_published_values() {
    let six = Shape::one_sided(6, Holds::Both).unwrap();
    let rank = |counts: &[u8]| six.index(Goal::Bearoff, &Side::new(counts).unwrap());
    assert_eq!(rank(&[0, 1, 0, 0, 1]), Some(16));
    assert_eq!(rank(&[2; 6]), Some(14776));
    assert_eq!(rank(&[0, 0, 0, 3, 5, 7]), Some(54213));
    assert_eq!(rank(&[2; 7]), None);

    let three = Shape::stragglers(3, Holds::Both).unwrap();
    let side = side_on([4, 4, 4, 4, 5, 5, 5, 5, 6, 6, 6, 6, 6, 20, 22]);
    assert_eq!(three.index(Goal::Bearoff, &side), Some(5_065_877));
    assert_eq!(three.index(Goal::Gammon, &side), Some(1_587_065));
    assert_eq!(three.positions(Goal::Bearoff), 26_554_476);
    assert_eq!(three.positions(Goal::Gammon), 8_744_256);
    assert_eq!(three.index(Goal::Bearoff, &side_on([7, 7, 7, 7])), None);
    assert_eq!(three.index(Goal::Bearoff, &side_on([25])), None);
}

#[test]
fn indexes_have_no_holes_and_every_play_lowers_them() {
    let mut random = fastrand::Rng::with_seed(2);
    let shapes = [Shape::one_sided(1, Holds::Both), Shape::one_sided(13, Holds::Both)];
    for shape in shapes.into_iter().chain([Shape::stragglers(3, Holds::Both)]).map(Result::unwrap) {
        for &goal in shape.goals() {
            let count = shape.positions(goal);
            assert_eq!(shape.side(goal, count), None);
            let starts = (0..40).map(|_| random.u32(..count)).collect::<Vec<_>>();
            for start in starts.into_iter().chain([0, count.saturating_sub(3000)]) {
                let sides: Vec<_> = shape.sides(goal, start..start + 3000).collect();
                assert_eq!(sides.len() as u32, 3000.min(count - start));
                for (side, index) in sides.iter().zip(start..) {
                    assert_eq!(shape.index(goal, side), Some(index), "{shape} {side}");
                }
                for roll in Roll::ALL.into_iter().filter(|_| sides[0].chequers() > 0) {
                    sides[0].for_each_play(roll, |play| match shape.index(goal, play.after()) {
                        Some(index) => assert!(index < start),
                        None => assert!(goal == Goal::Gammon && !play.after().can_lose_gammon()),
                    });
                }
            }
        }
    }
}

#[test]
fn plays_come_in_gnubgs_order() {
    let plays = |points: &[u8], roll: &str| {
        let mut plays = Vec::new();
        let side = side_on(points.iter().copied());
        side.for_each_play(roll.parse().unwrap(), |play| plays.push(play.to_string()));
        plays
    };
    assert_eq!(plays(&[7, 2], "16"), ["7/1 2/1", "7/1 1/off", "7/6 6/off", "2/1 7/1"]);
    assert_eq!(plays(&[4, 4], "66"), ["4/off(2)"]);
}

#[test]
fn one_chequers_steps_are_written_as_one() {
    let written = |points: &[u8], roll: &str| {
        let mut plays = Vec::new();
        let side = side_on(points.iter().copied());
        side.for_each_play(roll.parse().unwrap(), |play| plays.push(play.notation().to_string()));
        plays
    };
    assert_eq!(written(&[7, 2], "16"), ["7/1 2/1", "7/off", "7/off", "7/1 2/1"]);
    assert_eq!(written(&[6, 6], "33"), ["6/off(2)"]);
    assert_eq!(written(&[6], "11"), ["6/2"]);
}
