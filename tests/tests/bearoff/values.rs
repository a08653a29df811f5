//! What bearoff tables say, against GNU Backgammon, the definitions and simulation.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use canju::bearoff::{Format, Goal, Holds, Roll, Shape, Side, Table, Tables};
use canju_tests::bearoff::{assert_near, board, build, probe, side_on, stdout};
use serde_json::Value;

#[test]
fn race_backgammons_follow_the_definition() {
    let dir = tempfile::tempdir().unwrap();
    let shapes = [Shape::one_sided(6, Holds::Bearoff).unwrap(), Shape::ESCAPE];
    let tables = Tables::open(shapes.map(|shape| build(dir.path(), shape, Format::Gnubg))).unwrap();
    for (id, expected) in [
        ("4P8DAAkbAAAAAA", 0.449845),
        ("4P8HABAPAAAAAA", 0.282414),
        ("4P8AoBgfAAAAAA", 0.629911),
        ("4H8AAB8/AAAAAA", 0.937844),
        ("4B8AHB7/AQAAAA", 0.579620),
    ] {
        let chances = tables.chances(&board(id)).unwrap();
        assert!((chances.win_backgammon.unwrap().to_f64() - expected).abs() < 1e-5, "{id}");
        assert_eq!((chances.win, chances.win_gammon), (None, None));
    }
    // On roll, a chequer on the 23-point needs five pips, which only 11, 21 and 31 lack.
    let last_roll = board(&format!("0,0,0,0,0,14,{}1/1", "0,".repeat(16)));
    let lose = tables.chances(&last_roll).unwrap().lose_backgammon.unwrap();
    assert!((lose.to_f64() - 5.0 / 36.0).abs() < 1e-5, "{lose}");
}

/// The rolls that one game takes when each is played as the table advises.
fn play_out(table: &Table, goal: Goal, mut side: Side, random: &mut fastrand::Rng) -> u32 {
    let mean =
        |side: &Side| table.distribution(goal, side).unwrap().map_or(0.0, |rolls| rolls.mean());
    let mut rolls = 0;
    while side.chequers() > if goal == Goal::Gammon { 14 } else { 0 } {
        let mut best = (f64::MAX, side);
        side.for_each_play(Roll::new(random.u8(1..=6), random.u8(1..=6)).unwrap(), |play| {
            let mean = mean(play.after());
            if mean < best.0 {
                best = (mean, *play.after());
            }
        });
        (side, rolls) = (best.1, rolls + 1);
    }
    rolls
}

/// Compares a straggler table with the full one on `points`, and beyond it with simulation.
fn check_stragglers(count: u8, points: u8, positions: usize, games: u32) {
    let dir = tempfile::tempdir().unwrap();
    let open = |shape: Result<_, _>| {
        Table::open(build(dir.path(), shape.unwrap(), Format::Canju)).unwrap()
    };
    let stragglers = open(Shape::stragglers(count, Holds::Both));
    let full = open(Shape::one_sided(points, Holds::Both));
    let mut random = fastrand::Rng::with_seed(5);
    for goal in [Goal::Bearoff, Goal::Gammon] {
        for side in full.shape().sides(goal, 0..u32::MAX) {
            let held = side.counts()[6..].iter().sum::<u8>() <= count;
            let expected = full.distribution(goal, &side).unwrap().filter(|_| held);
            assert_eq!(stragglers.distribution(goal, &side).unwrap(), expected, "{side}");
        }
        for _ in 0..positions {
            let chequers = if goal == Goal::Gammon { 15 } else { random.u8(count..=15) };
            let side =
                side_on((0..chequers).map(|n| random.u8(if n < count { 14..=24 } else { 1..=6 })));
            let stored = stragglers.distribution(goal, &side).unwrap().unwrap();
            let total: u32 =
                (0..games).map(|_| play_out(&stragglers, goal, side, &mut random)).sum();
            let mean = f64::from(total) / f64::from(games);
            let error = stored.deviation() / f64::from(games).sqrt();
            let errors = (mean - stored.mean()).abs() / error;
            println!("{goal:?} {side}: {errors:.2} standard errors");
            assert!(errors <= 4.0, "{side}: {mean} rolls, not {}", stored.mean());
        }
    }
}

#[test]
fn one_straggler_agrees_with_the_full_table_and_with_simulation() {
    check_stragglers(1, 7, 3, 400);
}

#[test]
#[ignore = "builds a gigabyte of tables"]
fn full_three_stragglers_agree_with_the_full_table_and_with_simulation() {
    check_stragglers(3, 10, 10, 5000);
}

#[test]
fn a_seventh_point_counts() {
    let dir = tempfile::tempdir().unwrap();
    stdout(dir.path(), "bearoff generate one-sided --points 7");
    assert_near(&probe(dir.path(), "uO8dAABbAAAAAA")["win_gammon"], 0.308012, 1e-6);
    assert_near(&probe(dir.path(), "trsFAMC2bQEAAA")["roller"]["mean_rolls"], 7.271, 1e-3);
}

#[test]
fn a_normal_approximation_is_near_the_truth() {
    let dir = tempfile::tempdir().unwrap();
    stdout(dir.path(), "bearoff generate one-sided --points 6 --normal --out normal.bd");
    let answer = probe(dir.path(), "--db normal.bd uO8PAADbtgEAAA");
    assert_near(&answer["win"], 0.995788, 5e-3);
    assert_near(&answer["opponent"]["mean_rolls"], 10.539, 1e-3);
    assert_eq!(probe(dir.path(), "--db normal.bd 1/1")["win"], 1.0);
}

/// Checks the answers from a 6-point table and a 6x6 one against what gnubg printed.
fn check_reference(dir: &Path, one_sided: &str, two_sided: &str, options: &str) {
    let text = fs::read_to_string(canju_tests::shared("bearoff/positions.tsv")).unwrap();
    let mut lines = text.lines().map(|line| line.split('\t'));
    let names = lines.next().unwrap();
    let rows: Vec<HashMap<_, _>> = lines.map(|cells| names.clone().zip(cells).collect()).collect();
    assert_eq!(rows.len(), 300);
    fs::write(
        dir.join("ids"),
        rows.iter().map(|row| row["position_id"]).collect::<Vec<_>>().join("\n"),
    )
    .unwrap();
    let answers = |tables: &str| -> Vec<Value> {
        let printed =
            stdout(dir, format!("bearoff probe --batch ids --db {tables} {options}").trim());
        assert_eq!(printed.lines().count(), rows.len());
        printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    let both = answers(&format!("{one_sided} --db {two_sided}"));
    let six = Shape::one_sided(6, Holds::Both).unwrap();
    for ((row, alone), both) in rows.iter().zip(answers(one_sided)).zip(both) {
        let number = |name: &str| row[name].parse::<f64>().unwrap();
        let position = board(row["position_id"]);
        assert_eq!(
            position,
            board(&format!("{}/{}", row["roller_points"], row["opponent_points"]))
        );
        for (name, side) in [("roller", position.roller()), ("opponent", position.opponent())] {
            assert_eq!(six.index(Goal::Bearoff, side), row[&*format!("{name}_rank")].parse().ok());
            for field in ["mean_rolls", "sd_rolls", "mean_gammon_rolls", "epc", "wastage"] {
                assert_near(&alone[name][field], number(&format!("{name}_{field}")), 1e-3);
            }
        }
        for field in ["win", "win_gammon", "lose_gammon"] {
            assert_near(&alone[field], number(&format!("os_{field}")), 1e-6);
        }
        let exact = row.get("ts_win").is_some_and(|cell| !cell.is_empty());
        assert_eq!(both["exact"], exact);
        if exact {
            assert_near(&both["win"], number("ts_win"), 1e-6);
            for field in ["cubeless", "owned", "centred", "opponent_owns"] {
                assert_near(&both["cube"][field], number(&format!("ts_{field}")), 1e-4);
            }
        }
    }
}

fn check_our_tables(options: &str) {
    let dir = tempfile::tempdir().unwrap();
    stdout(dir.path(), "bearoff generate one-sided --points 6 --out one");
    stdout(dir.path(), "bearoff generate two-sided --points 6 --chequers 6 --out two");
    check_reference(dir.path(), "one", "two", options);
}

#[test]
#[ignore = "reads the reference positions"]
fn our_tables_match_the_reference() {
    check_our_tables("--tables-only");
}

#[test]
#[ignore = "solves hundreds of positions"]
fn full_solving_leaves_the_tables_answers_as_they_are() {
    check_our_tables("");
}

#[test]
#[ignore = "reads the reference positions and the tables of Debian's gnubg package"]
fn external_gnubgs_own_tables_match_the_reference() {
    let dir = tempfile::tempdir().unwrap();
    let tables = ["/usr/share/gnubg/gnubg_os0.bd", "/var/lib/gnubg/gnubg_ts0.bd"];
    check_reference(dir.path(), tables[0], tables[1], "--tables-only");
}
