//! `canju bearoff` as its users meet it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use canju_tests::bearoff::{assert_near, assert_refused, probe, stdout};
use serde_json::{Value, json};

#[test]
fn the_default_tables_are_built_once_and_answer() {
    let dir = tempfile::tempdir().unwrap();
    let answer = probe(dir.path(), "0,1,0,0,1/0,1,1");
    assert_near(&answer["win"], 0.671122, 1e-6);
    assert_eq!((&answer["source"], &answer["exact"]), (&json!("two-sided"), &json!(true)));
    let built =
        || fs::metadata(dir.path().join("one-sided-6.bearoff")).unwrap().modified().unwrap();
    let first = built();

    let answer = probe(dir.path(), "uO8PAADbtgEAAA");
    assert_eq!(built(), first);
    assert_near(&answer["win"], 0.995788, 1e-6);
    assert_near(&answer["opponent"]["epc"], 86.068, 1e-3);
    assert_near(&answer["opponent"]["wastage"], 7.068, 1e-3);
    assert_eq!((&answer["source"], &answer["exact"]), (&json!("one-sided"), &json!(false)));
    let page = stdout(dir.path(), "bearoff probe uO8PAADbtgEAAA");
    for part in ["99.5788%", "86.068", "7.068", "####", "one-sided table, not exact"] {
        assert!(page.contains(part), "{part} is not in {page}");
    }

    let answer = probe(dir.path(), "4P8DAAkbAAAAAA");
    assert_near(&answer["win_backgammon"], 0.449845, 1e-5);
    assert_eq!((&answer["win"], &answer["source"]), (&json!(1.0), &json!("estimate")));
    let answer = probe(dir.path(), "4P8DAAkbAAAAAA --tables-only");
    assert_eq!((&answer["win"], &answer["source"]), (&Value::Null, &json!("escape")));
    assert_eq!(stdout(dir.path(), "verify").matches("proved").count(), 3);
}

#[test]
fn money_advice_heeds_the_cubes_owner() {
    let dir = tempfile::tempdir().unwrap();
    let cube =
        |fields: &str| probe(dir.path(), &format!("XGID=--A--A----------------aa--:{fields}:10"));
    let centred = cube("0:0:1:00:0:0:0:0");
    assert_eq!(
        (&centred["cube"]["action"], &centred["notes"]),
        (&json!("double, take"), &json!([]))
    );
    assert_near(&centred["cube"]["no_double"], 0.1605, 1e-4);
    assert_near(&centred["cube"]["double_take"], 0.3210, 1e-4);
    // Jacoby's paradox: this is a double, but no redouble.
    assert_eq!(cube("1:1:1:00:0:0:0:0")["cube"]["action"], "no double, take");
    assert_eq!(cube("1:-1:1:00:0:0:0:0")["cube"]["action"], "cannot double");

    stdout(dir.path(), "bearoff generate two-sided --points 6 --chequers 2 --cubeless --out c.bd");
    let answer = probe(dir.path(), "--db c.bd CgAAEAEAAAAAAA");
    assert_near(&answer["equity"], 0.3422, 1e-4);
    assert_eq!((&answer["cube"], &answer["roller"]["epc"]), (&Value::Null, &Value::Null));
}

#[test]
fn plays_are_ranked_by_a_stated_criterion() {
    let dir = tempfile::tempdir().unwrap();
    let answer = probe(dir.path(), "0,1,0,0,1/0,1,1 --roll 25");
    assert_eq!((&answer["roll"], &answer["criterion"]), (&json!("52"), &json!("equity")));
    assert_eq!(
        (&answer["plays"][0]["play"], &answer["plays"][0]["win"]),
        (&json!("5/off 2/off"), &json!(1.0))
    );

    // The best plays of the 21 rolls average to the position's own chance.
    let rolls = (1..=6).flat_map(|a| (1..=a).map(move |b| (a, b)));
    let mean = rolls.map(|(a, b)| {
        let answer = probe(dir.path(), &format!("1,0,1,2,0,1/0,2,2 --roll {a}{b}"));
        answer["plays"][0]["win"].as_f64().unwrap() * if a == b { 1.0 } else { 2.0 } / 36.0
    });
    assert_near(&probe(dir.path(), "1,0,1,2,0,1/0,2,2")["win"], mean.sum(), 2e-5);

    stdout(dir.path(), "bearoff generate stragglers --count 1 --gammon-only");
    let desperate = "0,0,4,4,3,3,0,1/2 --roll 32 --tables-only";
    let answer = probe(dir.path(), desperate);
    assert_eq!((&answer["criterion"], &answer["win"]), (&json!("gammon"), &Value::Null));
    let plays = answer["plays"].as_array().unwrap();
    assert_eq!((&plays[0]["play"], &plays[0]["lose_gammon"]), (&json!("8/6 3/off"), &json!(0.0)));
    assert!(plays[1..].iter().all(|play| play["lose_gammon"] == 1.0));
    assert_refused(
        dir.path(),
        &format!("bearoff probe {desperate} --by equity"),
        1,
        "cannot judge",
    );
    assert_refused(dir.path(), "bearoff probe 1/1 --roll 70", 2, "two digits from 1 to 6");
}

#[test]
fn without_a_gammon_table_gammons_are_unknown() {
    let dir = tempfile::tempdir().unwrap();
    stdout(dir.path(), "bearoff generate one-sided --points 7 --no-gammon --out off.bd");
    let answer = probe(dir.path(), "--db off.bd uO8dAABbAAAAAA");
    assert_eq!((&answer["win"], &answer["win_gammon"]), (&json!(1.0), &Value::Null));
    let page = stdout(dir.path(), "bearoff probe --db off.bd uO8dAABbAAAAAA");
    assert!(page.lines().any(|line| line.starts_with("wins a gammon") && line.contains("unknown")));

    stdout(dir.path(), "bearoff generate one-sided --points 7 --gammon-only --out gammon.bd");
    let answer = probe(dir.path(), "--db off.bd --db gammon.bd uO8dAABbAAAAAA");
    assert_near(&answer["win_gammon"], 0.308012, 1e-6);
}

#[test]
fn what_cannot_be_answered_is_an_error() {
    let dir = tempfile::tempdir().unwrap();
    let refused = |arguments, cause| {
        assert_refused(dir.path(), &format!("bearoff probe {arguments}"), 1, cause)
    };
    stdout(dir.path(), "bearoff generate one-sided --points 6 --out six.bd");
    refused("--db six.bd trsFAMC2bQEAAA", "generate one-sided --points 7");
    refused("--db six.bd 4HPwATDgc/ABMA", "contact");
    refused("--db six.bd 8,8/1", "more than fifteen");
    refused("--db absent.bd 1/1", "absent.bd");
    refused("--db . 1/1", "not a plain file");
    fs::write(dir.path().join("cut.bd"), &fs::read(dir.path().join("six.bd")).unwrap()[..700_000])
        .unwrap();
    refused("--db cut.bd 1/1", "cut.bd cannot be used: it is cut short");
    assert_refused(dir.path(), "verify cut.bd", 1, "cut short");
    fs::write(dir.path().join("text.bd"), "hello").unwrap();
    refused("--db text.bd 1/1", "neither canju's header nor");
}

#[test]
fn an_impossible_table_leaves_the_old_file() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("old.bd"), "precious").unwrap();
    for (table, status, cause) in [
        ("one-sided --points 14", 1, "1 to 13 points"),
        ("one-sided --points 0", 1, "1 to 13 points"),
        ("one-sided --points 262", 1, "1 to 13 points"),
        ("two-sided --points 13 --chequers 2", 1, "1 to 12 points"),
        ("two-sided --points 6 --chequers 16", 1, "1 to 15 chequers"),
        ("two-sided --points 12 --chequers 15", 1, "too large"),
        ("stragglers --count 4", 1, "1 to 3 stragglers"),
        ("one-sided --points 6 --normal --format canju", 2, "gnubg's format"),
        ("one-sided --points 6 --no-gammon --gammon-only", 2, "cannot be used with"),
    ] {
        assert_refused(
            dir.path(),
            &format!("bearoff generate {table} --force --out old.bd"),
            status,
            cause,
        );
        assert_eq!(fs::read(dir.path().join("old.bd")).unwrap(), b"precious");
    }
    assert_refused(dir.path(), "bearoff generate escape --out .", 1, "not a plain file");
    assert_eq!(dir.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_batch_answers_each_line_as_it_comes() {
    let dir = tempfile::tempdir().unwrap();
    let mut command = canju_tests::tables::command(dir.path());
    command.args(["bearoff", "probe", "--batch", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    let mut ask = |lines: &[u8]| -> Value {
        input.write_all(lines).unwrap();
        serde_json::from_str(&output.next().unwrap().unwrap()).unwrap()
    };
    assert_eq!(ask(b"# races\n\n1/1\r\n")["win"], 1.0);
    assert_eq!(ask(b"\xff nonsense\n")["input_line"], 4);
    assert!(ask(b"4HPwATDgc/ABMA\n")["error"].as_str().unwrap().contains("contact"));
    assert_near(&ask(b"CgAAEAEAAAAAAA\n")["win"], 0.671122, 1e-6);
    let heading = b"GNU Backgammon  Position ID: CgAAEAEAAAAAAA\n  Match ID   : UQngABAAIAAA\n";
    assert_eq!(ask(heading)["state"]["score"]["length"], 7);
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
