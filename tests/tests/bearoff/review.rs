//! `canju bearoff review`.

use std::fs;

use canju_records::backgammon::{Choice, Replay, read_match};
use canju_tests::bearoff::assert_near;
use canju_tests::properties::{MAT, SGF};
use canju_tests::reference::records;
use canju_tests::run::{arg, run};
use serde_json::Value;

/// Holds two answers to be the same, but for the last bits of their numbers.
fn assert_alike(found: &Value, expected: &Value) {
    match (found, expected) {
        (_, Value::Number(number)) => assert_near(found, number.as_f64().unwrap(), 1e-9),
        (Value::Array(found), Value::Array(expected)) if found.len() == expected.len() => {
            found.iter().zip(expected).for_each(|(found, expected)| assert_alike(found, expected));
        }
        (Value::Object(found), Value::Object(expected)) if found.keys().eq(expected.keys()) => {
            found.iter().for_each(|(key, found)| assert_alike(found, &expected[key]));
        }
        _ => assert_eq!(found, expected),
    }
}

fn replays(text: impl AsRef<[u8]>) -> Vec<Result<Replay, String>> {
    let mut games = Vec::new();
    let each = |game: Result<canju_records::backgammon::Transcript, _>| {
        games.push(game.and_then(|game| game.replay()).map_err(|fault| fault.to_string()));
        Ok::<_, ()>(())
    };
    read_match(text.as_ref(), each).unwrap();
    games
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let found = replays(text);
    assert!(found[0].as_ref().is_err_and(|error| error.contains(cause)), "{found:?}");
}

#[test]
fn both_formats_give_the_same_decisions_however_they_are_saved() {
    let decisions =
        |text: &[u8]| Vec::from_iter(replays(text).into_iter().map(|game| game.unwrap().decisions));
    let right = decisions(MAT.as_bytes());
    let choices: Vec<_> = right[0]
        .iter()
        .filter(|it| !matches!(it.choice, Choice::Double(false)))
        .map(|it| (it.row, it.player))
        .collect();
    assert_eq!(choices, [(1, 1), (2, 0), (2, 1), (3, 0), (3, 1), (4, 0), (4, 1), (5, 0)]);
    assert!(!right[0][0].setup.crawford && right[1][0].setup.crawford);
    assert_eq!(decisions(SGF.as_bytes())[0], right[0]);

    let wide: Vec<u8> =
        format!("\u{feff}{MAT}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let squeezed: String = MAT
        .lines()
        .map(|line| Vec::from_iter(line.split_whitespace()).join(" ") + "\r\n")
        .collect();
    let spelt = MAT
        .replace("25/", "bar/")
        .replace("24/18 18/13", "24/13")
        .replace("8/5 8/5 6/3 6/3", "8/5(2) 6/3(2)");
    for file in [wide, squeezed.into(), spelt.into()] {
        assert_eq!(decisions(&file), right);
    }
}

#[test]
fn what_cannot_happen_is_named_and_the_next_game_is_read() {
    assert_refused(
        &MAT.replace("13/9", "12/8"),
        "line 5: in row 1, there is no chequer on the 12-point",
    );
    assert_refused(&MAT.replace("13/9", "13-9"), "is not a roll, a move");
    assert_refused(&MAT.replace("Doubles => 2", "31: 8/5 6/5"), "no double to answer");
    assert!(replays(MAT.replace("13/9", "12/8"))[1].is_ok());
    assert_refused(&SGF[..SGF.len() / 3], "cut short");
    assert_refused(&SGF.replace("GM[6]", "GM[1]"), "no game of backgammon");
    assert_refused("a shopping list", "no format was recognised");
    // An illegal play that nobody noticed stands.
    assert_eq!(
        replays(MAT.replace("25/22 5/4", "25/22 5/3"))[0].as_ref().unwrap().oddities.len(),
        1
    );
}

/// A note as its row, its kind, what was played and what was best.
fn summary(note: &Value) -> String {
    format!("{} {} {}: {}", note["move"], note["kind"], note["played"], note["best"])
        .replace('"', "")
}

#[test]
fn every_decision_of_a_race_is_graded() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("a.sgf"), SGF).unwrap();
    let games = run(&dir, &["bearoff", "review", "--json", arg(dir.path())]).ok().objects();
    assert_eq!(games[0]["notes"].as_array().unwrap().len(), 0);
    let notes = games[1]["notes"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(notes.iter().map(summary)),
        [
            "1 double no double: double",
            "1 play 5/1: 5/1",
            "1 double double: double",
            "2 take pass: take"
        ]
    );
    // With a 2-point and a 5-point against a 2-point and a 3-point, a double gains this much.
    let probed = &canju_tests::bearoff::probe(dir.path(), "0,1,0,0,1/0,1,1")["cube"]["advice"];
    assert_near(&notes[0]["error"], probed["errors"]["no_double"].as_f64().unwrap(), 1e-4);
    let own = notes
        .iter()
        .filter(|note| note["player"] == "Li")
        .map(|note| note["error"].as_f64().unwrap());
    assert_near(&games[1]["players"][0]["error"], own.sum(), 1e-9);
    assert!(
        run(&dir, &["bearoff", "review", arg(&dir.path().join("a.sgf"))])
            .ok()
            .out
            .contains("Li: total error")
    );
}

#[test]
#[ignore = "needs the reference material"]
fn the_reference_inputs_get_their_answers() {
    let dir = tempfile::tempdir().unwrap();
    let path = |name: &str| canju_tests::shared(&format!("inputs/{name}")).display().to_string();
    let rows = records("inputs/expected.tsv");
    let of = |file: &'static str| rows.iter().filter(move |row| row["file"] == file);
    let figure = |text: &str, after: &str| -> Option<f64> {
        text.split_once(after)?.1.split([' ', ',']).next()?.parse().ok()
    };

    let answers = run(&dir, &["bearoff", "probe", "--batch", &path("11-ogid.txt")]).ok().objects();
    for (row, answer) in of("11-ogid.txt").zip(&answers) {
        let same = canju_tests::bearoff::probe(dir.path(), &row["start"]);
        assert_eq!([&answer["state"], &answer["win"]], [&same["state"], &same["win"]]);
        assert_alike(&answer["cube"], &same["cube"]);
        assert_alike(&answer["plays"], &same["plays"]);
        assert!(
            answer["cube"]["action"] == row["moves"]
                || answer["plays"][0]["notation"] == row["moves"]
        );
    }
    let row = of("11-table.met").next().unwrap();
    let cube =
        &run(&dir, &["bearoff", "probe", "--json", "--met", &path("11-table.met"), &row["start"]])
            .ok()
            .objects()[0]["cube"];
    assert_eq!(cube["action"], row["moves"]);
    assert_near(&cube["match"]["no_double"], figure(&row["also"], "match chances ").unwrap(), 1e-5);

    for file in ["11-match.mat", "11-game.sgf"] {
        let games = run(&dir, &["bearoff", "review", "--json", &path(file)]).ok().objects();
        let notes: Vec<_> =
            games.iter().flat_map(|game| game["notes"].as_array().unwrap()).collect();
        for row in of(file) {
            let best = row["moves"].trim_start_matches("re");
            let is_meant = |note: &&&Value| {
                row["start"].starts_with(note["position_id"].as_str().unwrap())
                    && (note["action"] == best || note["best"] == best)
            };
            let meant: Vec<_> = notes.iter().filter(is_meant).collect();
            assert!(
                !meant.is_empty() && meant.iter().all(|note| note["exact"] == true),
                "{}",
                row["start"]
            );
            let expected =
                ["gives up ", "double, "].iter().find_map(|after| figure(&row["also"], after));
            let error: f64 = meant.iter().map(|note| note["error"].as_f64().unwrap()).sum();
            assert!((error - expected.unwrap_or(0.0)).abs() < 1e-4, "{}: {error}", row["start"]);
        }
    }
}
