//! The exercises that the page sets.

use std::collections::HashSet;
use std::path::Path;

use canju::study::{Drill, Level};
use canju::{Color, Metric, Tablebase, Wdl};
use canju_tests::server::Server;
use canju_tests::tables;
use serde_json::Value;

#[test]
fn harder_ones_are_longer_and_have_fewer_right_moves_and_the_pupil_has_the_endings_side() {
    let tables = Tablebase::open(tables::shared(&["KRKN"], Metric::Dtm)).unwrap();
    for (result, side) in [(Wdl::Win, Color::Red), (Wdl::Draw, Color::Black)] {
        let points = [Level::Easy, Level::Medium, Level::Hard].map(|level| {
            let points = (1..=4).map(|seed| {
                let drill = Drill { material: "KRKN".parse().unwrap(), result, level, seed };
                let position = tables.exercise(&drill, |_| true).unwrap().unwrap();
                assert_eq!((position.turn(), tables.wdl(&position).unwrap()), (side, result));
                let plies = tables.outcome(&position, Metric::Dtm).unwrap().plies();
                assert!(
                    level != Level::Hard || plies.is_none_or(|plies| plies >= 11),
                    "{position}"
                );
                tables.difficulty(&position, Metric::Dtm).unwrap().unwrap().points
            });
            points.sum::<u32>()
        });
        assert!(points[0] < points[1] && points[1] < points[2], "{result}: {points:?}");
    }
}

#[test]
fn none_comes_twice() {
    let server = Server::start(&tables::shared(&["KNKA"], Metric::Dtm));
    let (mut seen, mut fens) = (String::new(), HashSet::new());
    for _ in 0..20 {
        let reply = server.get(&format!("/page/exercise?material=KNKA&level=3&seen={seen}")).json();
        let position: canju::Position = reply["fen"].as_str().unwrap().parse().unwrap();
        assert!(!fens.contains(&position.mirrored()) && fens.insert(position), "{position}");
        seen += &format!("{},", reply["key"]);
    }
}

/// Asks for an exercise of each task that the menu offers, for the tables of up to so many positions.
fn all_offered_exist(most: u64, build: fn(&[&str], Metric) -> std::path::PathBuf) -> usize {
    let syllabus = Server::start(Path::new("no tables")).get("/page/endings").json();
    let is_small = |topic: &&Value| topic["positions"].as_u64().unwrap() <= most;
    let topics = Vec::from_iter(syllabus["topics"].as_array().unwrap().iter().filter(is_small));
    let names = Vec::from_iter(topics.iter().map(|topic| topic["material"].as_str().unwrap()));
    let server = Server::start(&build(&names, Metric::Dtm));
    for (topic, name) in topics.iter().zip(&names) {
        for task in topic["tasks"].as_array().unwrap().iter().flat_map(Value::as_str) {
            let reply = server.get(&format!("/page/exercise?material={name}&task={task}")).json();
            assert!(reply["fen"].is_string(), "{name}, {task}: {reply}");
        }
    }
    names.len()
}

#[test]
fn each_small_ending_of_the_menu_has_its_exercises() {
    assert!(all_offered_exist(1_000_000, tables::shared) > 5);
}

#[test]
#[ignore = "builds the textbook's tables"]
fn full_each_ending_of_the_menu_that_a_browser_can_solve_has_its_exercises() {
    assert!(all_offered_exist(300_000_000, tables::large) > 50);
}
