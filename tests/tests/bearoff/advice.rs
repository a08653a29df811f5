//! What `canju bearoff probe` advises: at a score, under each rule, and with other match equities.

use std::fs;
use std::path::Path;

use canju::bearoff::MatchEquityTable;
use canju_tests::bearoff::{assert_near, assert_refused, probe, stdout};
use canju_tests::reference::records;
use canju_tests::run::run;
use serde_json::{Value, json};

/// A 2-point and a 5-point against a 2-point and a 3-point, with these fields after the board.
fn xgid(fields: &str) -> String {
    format!("XGID=--A--A----------------aa--:{fields}")
}

#[track_caller]
fn assert_page_has(dir: &Path, arguments: &str, parts: &[&str]) {
    let page = stdout(dir, &format!("bearoff probe {arguments}"));
    for part in parts {
        assert!(page.contains(part), "{part} is not in {page}");
    }
}

/// The roller owns a 2-cube, and leads 4-1 in a match to 7.
const AT_A_SCORE: &str = "kQcAgEoDAAAAAA:UQngABAAIAAA";

#[test]
fn a_score_changes_the_advice() {
    let dir = tempfile::tempdir().unwrap();
    let answer = probe(dir.path(), AT_A_SCORE);
    let cube = &answer["cube"];
    assert_near(&cube["match"]["no_double"], 0.867111, 1e-6);
    assert_near(&cube["match"]["double_take"], 0.877719, 1e-6);
    assert_near(&cube["match"]["double_pass"], 0.887310, 1e-6);
    assert_eq!((&cube["match"]["action"], &cube["exact"]), (&json!("double, take"), &json!(true)));
    assert_eq!((&cube["action"], &cube["play"]), (&json!("double, take"), &json!("match")));
    assert_near(&cube["owned"], 0.9339, 1e-4);
    assert_eq!(answer["state"]["score"], json!({"length": 7, "roller": 4, "opponent": 1}));
    for name in ["action", "equity", "no_double", "double_take", "double_pass"] {
        assert_eq!(cube[name], cube["advice"][name], "{name}");
    }
    assert_eq!(probe(dir.path(), &AT_A_SCORE.replace(':', " ")), answer);

    // An error is the difference between two of the equities.
    let advice = &cube["advice"];
    let equity = |name: &str| advice[name].as_f64().unwrap();
    assert_near(&advice["errors"]["no_double"], equity("double_take") - equity("no_double"), 1e-9);
    assert_near(&advice["errors"]["pass"], 1.0 - equity("double_take"), 1e-9);
    assert_eq!((&advice["errors"]["double"], &advice["redouble"]), (&json!(0.0), &json!(true)));
    assert_page_has(dir.path(), AT_A_SCORE, &["redouble, take", "87.7719%", "Errors: no redouble"]);

    let unsolved = probe(dir.path(), &format!("--tables-only {AT_A_SCORE}"));
    let cube = &unsolved["cube"];
    assert_eq!((&cube["match"], &cube["exact"]), (&Value::Null, &json!(false)));
    assert!(unsolved["notes"][0].as_str().unwrap().contains("ignores the score"));
    assert_page_has(dir.path(), &format!("--tables-only {AT_A_SCORE}"), &["not exact"]);
}

#[test]
fn no_double_is_advised_that_is_forbidden_or_cannot_gain() {
    let dir = tempfile::tempdir().unwrap();
    for (fields, reason) in [
        ("0:0:1:00:3:6:1:7:10", "crawford"),
        ("0:0:1:00:6:3:0:7:10", "dead"),
        ("0:0:1:00:0:0:0:1:10", "dead"),
        ("1:1:1:00:5:0:0:7:10", "dead"),
        ("1:-1:1:00:0:0:0:7:10", "owned"),
        ("3:1:1:00:0:0:0:0:3", "limit"),
    ] {
        for solving in ["--exact", "--tables-only"] {
            let arguments = format!("{solving} {}", xgid(fields));
            let answer = probe(dir.path(), &arguments);
            assert_eq!(answer["state"]["cannot_double"], reason, "{fields}");
            assert_eq!(answer["cube"]["action"], "cannot double", "{fields}");
            assert_eq!(answer["cube"]["match"]["double_take"], Value::Null, "{fields}");
            assert_page_has(dir.path(), &arguments, &["cannot double"]);
        }
    }
    // After the Crawford game the trailer may double again.
    let answer = probe(dir.path(), &xgid("0:0:1:00:3:6:0:7:10"));
    assert!(answer["cube"]["match"]["action"].as_str().unwrap().starts_with("double"));
    // The rules are exact even in a race that is only estimated.
    let long_race = "XGID=-BBBBBBA-----------gec----:0:0:1:00:3:6:1:7:10";
    assert_page_has(
        dir.path(),
        long_race,
        &["cannot double (it is the Crawford game)", "estimate"],
    );
}

#[test]
fn money_rules_are_heeded() {
    let dir = tempfile::tempdir().unwrap();
    let action = |arguments: &str| probe(dir.path(), arguments)["cube"]["advice"]["action"].clone();
    let behind = |rules| format!("XGID=----AA-----------------aa-:0:0:1:00:0:0:{rules}:0:10");
    assert_eq!(action(&behind(3)), "no double, beaver");
    assert_eq!(action(&behind(1)), "no double, take");
    assert_eq!(action(&format!("--beavers {}", behind(0))), "no double, beaver");

    assert_eq!(action("4/0,0,15"), "too good, pass");
    assert_page_has(dir.path(), "4/0,0,15", &["too good to double, pass", "+1.1898"]);
    assert_eq!(action("--jacoby 4/0,0,15"), "optional double, pass");
    assert_page_has(dir.path(), &xgid("0:0:1:D:0:0:0:0:10"), &["the opponent should take"]);
}

#[test]
fn plays_are_ranked_with_the_cube_in_play() {
    let dir = tempfile::tempdir().unwrap();
    let ids = "UgMAgDYAAAAAAA:cAkHAAAAAAAE";
    for solving in ["--exact", "--tables-only"] {
        let answer = probe(dir.path(), &format!("{solving} {ids}"));
        let plays = &answer["plays"];
        assert_eq!((&answer["criterion"], &answer["cube"]), (&json!("cubeful"), &Value::Null));
        assert_eq!(
            (&plays[0]["play"], &plays[1]["play"]),
            (&json!("4/off 3/2"), &json!("4/off 2/1"))
        );
        assert_near(&plays[0]["cubeful"]["equity"], 0.8330, 1e-4);
        assert_near(&plays[1]["cubeful"]["error"], 0.8330 - 0.8195, 2e-4);
    }
    assert_eq!(probe(dir.path(), &format!("--by equity {ids}"))["plays"][0]["play"], "4/off 2/1");

    let answer = probe(dir.path(), "CgAAEAEAAAAAAA:cIkMAAAAAAAA");
    let plays = answer["plays"].as_array().unwrap();
    assert!(plays.iter().any(|play| play["play"] == "5/2 2/1" && play["notation"] == "5/1"));
}

#[test]
fn a_large_game_is_solved_only_when_asked_and_within_the_memory() {
    let dir = tempfile::tempdir().unwrap();
    let large = "2,2,2,2,2,2/2,2,2,2,2,2";
    let answer = probe(dir.path(), large);
    assert_eq!((&answer["solved"], &answer["exact"]), (&json!(false), &json!(false)));
    assert!(answer["notes"][1].as_str().unwrap().starts_with("--exact solves it"));
    let probing = |arguments: &str| format!("bearoff probe {arguments}");
    assert_refused(dir.path(), &probing(&format!("--exact --memory 64M {large}")), 1, "MiB");
    assert_refused(
        dir.path(),
        &probing(&format!("--tables-only --by cubeful --roll 21 {large}")),
        1,
        "not solved",
    );
    assert_refused(
        dir.path(),
        &probing("--exact 0,0,0,3,3,3,3,3/0,0,0,3,3,3,3,3"),
        1,
        "too many positions",
    );
    for mistyped in ["--exacct 1/1", "1/1 --exacct"] {
        assert_refused(dir.path(), &probing(mistyped), 2, "--exacct");
    }
    assert_refused(dir.path(), &probing("1/1 2/2"), 1, "not a backgammon position");

    let beyond_the_tables = "2,2,1,1,1/1,2,2,1,1";
    let answer = probe(dir.path(), beyond_the_tables);
    assert_eq!((&answer["solved"], &answer["exact"]), (&json!(true), &json!(true)));
    let answer = probe(dir.path(), &format!("--memory 1K {beyond_the_tables}"));
    assert_eq!((&answer["solved"], &answer["exact"]), (&json!(false), &json!(false)));
    assert!(answer["notes"][1].as_str().unwrap().starts_with("It was not solved"));
}

/// A table for a match to 2, in which the leader of the Crawford game has `lead`.
fn two_point_table(lead: &str) -> String {
    format!(
        r#"<?xml version="1.0"?>
<met>
  <info><name>两分
    制</name></info>
  <pre-crawford-table type="explicit">
    <row><me>0.5</me> <me> {lead} </me></row>
    <!-- a comment -->
    <row><me>0.2</me> <me>0.5</me></row>
  </pre-crawford-table>
  <post-crawford-table player="both" type="explicit">
    <row><me>0.5</me><me>0.45</me></row>
  </post-crawford-table>
</met>"#
    )
}

#[test]
fn a_match_equity_file_is_read_as_people_save_it() {
    let dir = tempfile::tempdir().unwrap();
    let clean = two_point_table("0.8");
    let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let two_away = xgid("0:0:1:00:0:0:0:2:10");
    for bytes in [clean.as_bytes(), windows.as_bytes(), &wide] {
        fs::write(dir.path().join("met.xml"), bytes).unwrap();
        let answer = probe(dir.path(), &format!("--met met.xml {two_away}"));
        let chances = &answer["cube"]["match"];
        assert_eq!(chances["table"], "两分 制");
        assert_near(&chances["double_pass"], 0.8, 1e-6);
        // The doubled game decides the match.
        assert_near(&chances["double_take"], 0.671122, 1e-5);
    }

    let refused = |text: &str, fields: &str, cause: &str| {
        fs::write(dir.path().join("met.xml"), text).unwrap();
        let arguments = format!("bearoff probe --exact --met met.xml {}", xgid(fields));
        assert_refused(dir.path(), &arguments, 1, cause);
    };
    let fields = "0:0:1:00:0:0:0:2:10";
    refused(&clean, "0:0:1:00:0:0:0:7:10", "at 7-away, 7-away");
    refused(&two_point_table("80"), fields, "is not a chance");
    refused(&two_point_table("NaN"), fields, "is not a chance");
    refused(&clean.replace("<me>0.2</me>", ""), fields, "1 values in row 2");
    refused(&clean.replacen("explicit", "zadeh", 1), fields, "formula");
    refused(&clean.replace("both", "0"), fields, "for player 1");
    refused(&clean[..200], fields, "not a match equity table");
}

#[test]
fn xgs_match_equity_files_are_read() {
    let dir = tempfile::tempdir().unwrap();
    let file = b"[Current]\r\nName=Caf\xe9\r\n\r\n[PostCrawford]\r\nSize=2\r\nData=0.5 0.45\r\n\
        [PreCrawford]\r\nSize=2  \r\n 1=0.5 0.8\r\n 2=0.2 0.5\r\n";
    fs::write(dir.path().join("two.met"), file).unwrap();
    let answer = probe(dir.path(), &format!("--met two.met {}", xgid("0:0:1:00:0:0:0:2:10")));
    assert_eq!(answer["cube"]["match"]["table"], "Café");
    assert_near(&answer["cube"]["match"]["double_pass"], 0.8, 1e-6);
    let text = String::from_utf8_lossy(file);
    for (from, to, cause) in [
        (" 2=", " 3=", "has no 2"),
        (" 2=", " 1=", "twice"),
        ("0.5 0.45", "0.5", "not its Size"),
        ("[Pre", "[", "not a match equity"),
    ] {
        let error =
            MatchEquityTable::from_bytes(text.replace(from, to).as_bytes(), "").unwrap_err();
        assert!(error.contains(cause) && error.len() < 200, "{error}");
    }
}

#[test]
fn the_action_heeds_the_score_and_gammons() {
    let dir = tempfile::tempdir().unwrap();
    for (id, action) in [
        ("XGID=-A-A-AA--------------abaa-:1:1:1:00:4:1:0:7:10", "no double, take"),
        ("XGID=-A-----------------o------:0:0:1:00:0:0:0:0:10", "too good, pass"),
    ] {
        let cube = &probe(dir.path(), id)["cube"];
        assert_eq!(
            [&cube["action"], &cube["advice"]["action"], &cube["exact"]],
            [&json!(action), &json!(action), &json!(true)]
        );
    }
}

#[test]
fn the_built_in_table_keeps_its_notice() {
    let dir = tempfile::tempdir().unwrap();
    assert!(stdout(dir.path(), "bearoff probe --help").contains("Copyright"));
    assert!(MatchEquityTable::NOTICE.contains("Kazaross"));
}

#[test]
#[ignore = "needs GNU Backgammon"]
fn external_gnubgs_match_equity_files_are_read() {
    let folder = Path::new("/usr/share/gnubg/met");
    let usual = MatchEquityTable::open(folder.join("Kazaross-XG2.xml")).unwrap();
    let dir = tempfile::tempdir().unwrap();
    let chances = |file: &Path| {
        let answer = probe(dir.path(), &format!("--met {} {AT_A_SCORE}", file.display()));
        answer["cube"]["match"]["double_take"].as_f64().unwrap()
    };
    assert_eq!(usual.length(), MatchEquityTable::default().length());
    assert!((chances(&folder.join("Kazaross-XG2.xml")) - 0.877719).abs() < 1e-6);
    let mut read = 0;
    for file in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        let has_values = text.contains(r#"<pre-crawford-table type="explicit""#);
        assert_eq!(MatchEquityTable::open(&file).is_ok(), has_values, "{}", file.display());
        if has_values {
            assert!((chances(&file) - 0.877719).abs() < 0.1, "{}", file.display());
            read += 1;
        }
    }
    assert!(read >= 8, "only {read} files");
}

#[test]
#[ignore = "needs the reference material"]
fn match_chances_are_the_references() {
    let dir = tempfile::tempdir().unwrap();
    let rows = records("bearoff/match.tsv");
    let ids: String = rows.iter().map(|row| format!("{}\n", row["gnubg_id"])).collect();
    let file = dir.path().join("ids.txt");
    fs::write(&file, ids).unwrap();
    let arguments = ["bearoff", "probe", "--exact", "--batch", file.to_str().unwrap()];
    let answers = run(dir.path(), &arguments).ok().objects();
    assert!(answers.len() == rows.len() && rows.len() > 100);
    for (row, answer) in rows.iter().zip(answers) {
        let found = &answer["cube"]["match"];
        assert_eq!(found["action"], row["action"], "{}", row["gnubg_id"]);
        for name in ["no_double", "double_take", "double_pass"] {
            match row[name].parse() {
                Ok(chance) => assert_near(&found[name], chance, 1e-5),
                Err(_) => assert_eq!(found[name], Value::Null, "{}", row["gnubg_id"]),
            }
        }
    }
}

#[test]
#[ignore = "needs the reference material"]
fn real_inputs_get_the_references_answers() {
    let dir = tempfile::tempdir().unwrap();
    for row in records("bearoff/inputs.tsv") {
        let input = row["input"].split(" (with").next().unwrap();
        let input = input.replace("\\n", "\n").replace("\\t", "\t");
        let ran = run(dir.path(), &["bearoff", "probe", &input]);
        // The expected answer is prose, which starts with the words that matter.
        let right = row["right"].split([':', '(']).next().unwrap().trim();
        let words = right.split(", +").next().unwrap().split(", unless").next().unwrap();
        match words {
            "refused" => assert!(ran.failure().contains("match"), "{input}"),
            "plays only" => {
                let page = ran.ok().out;
                assert!(page.contains("Plays of") && !page.contains("Cube"), "{page}");
            }
            _ if words.starts_with("reads") => assert!(ran.ok().out.contains("CgAAEAEAAAAAAA")),
            _ => {
                let page = ran.ok().out;
                // It calls one redouble a double. A play is the first of its list.
                let places = [format!("play): {words}"), format!("play): re{words}")];
                let is_said = places.iter().any(|place| page.contains(place));
                assert!(is_said || page.contains(&format!(" 1. {words} ")), "{words}: {page}");
            }
        }
    }
}
