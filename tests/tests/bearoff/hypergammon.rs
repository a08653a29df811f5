//! Hypergammon tables.

use std::fs;
use std::process::Command;

use canju::bearoff::{Format, Hypergammon, HypergammonGenerator, Setup};
use canju_core::bearoff::contact::for_each_turn;
use canju_core::bearoff::hyper::Record;
use canju_tests::bearoff::{assert_near, assert_refused, board, probe, stdout};

fn turns(id: &str) -> Vec<String> {
    let (setup, mut turns) = (id.parse::<Setup>().unwrap(), Vec::new());
    for_each_turn(&setup.board, setup.roll.unwrap(), |turn| turns.push(turn.to_string()));
    turns
}

#[test]
fn as_much_of_a_roll_as_can_be_played_must_be() {
    let id = |board: &str, dice: &str| format!("XGID={board}:0:0:1:{dice}:0:0:0:0:10");
    assert_eq!(turns(&id("-------------------b-----A", "66")), ["cannot move"]);
    assert_eq!(turns(&id("-------------------ba----A", "65")), ["bar/20* 20/14"]);
    // Either die can be played, but not both.
    assert_eq!(turns(&id("-------------b----------A-", "65")), ["24/18"]);
    assert_eq!(turns(&id("------------b-----------A-", "44")), ["24/20 20/16"]);
}

#[test]
fn tables_follow_from_the_rules_in_both_formats() {
    let dir = tempfile::tempdir().unwrap();
    for (chequers, format, positions) in
        [(1, Format::Canju, 651), (2, Format::Canju, 107_252), (2, Format::Gnubg, 107_252)]
    {
        let generator = HypergammonGenerator::new(chequers).unwrap().format(format);
        let path = dir.path().join(generator.file_name());
        generator.write(&path).unwrap();
        assert_eq!(Hypergammon::open(&path).unwrap().verify().unwrap(), positions);
    }
    // Where a roll may be blocked, only canju's own format has the exact equities.
    let start = "XGID=-aa--------------------AA-:0:0:1:00:0:0:0:0:10";
    let [ours, gnubgs] = ["", " --db hyper2.bd"]
        .map(|db| probe(dir.path(), &format!("--hypergammon 2 {start} --roll 11{db}")));
    assert_eq!([&ours["cube"]["exact"], &gnubgs["cube"]["exact"]], [true, false]);
    assert_near(&ours["win"], gnubgs["win"].as_f64().unwrap(), 1e-6);
    assert_near(&ours["cube"]["no_double"], gnubgs["cube"]["no_double"].as_f64().unwrap(), 0.02);
    // From the 23-point and the 24-point, four pips are shared out in three different ways.
    assert_eq!(ours["plays"].as_array().unwrap().len(), 3);
}

#[test]
fn the_command_builds_proves_and_probes() {
    let dir = tempfile::tempdir().unwrap();
    let dir = dir.path();
    stdout(dir, "bearoff generate hypergammon --chequers 1 --out h.bd");
    assert_eq!(fs::metadata(dir.join("h.bd")).unwrap().len(), 18_968);
    // A chequer 1 pip from the other's hits with 11 rolls, and cannot be gammoned unless it misses.
    let page = stdout(
        dir,
        "bearoff probe --hypergammon 1 XGID=----------------------aA--:0:0:1:21:0:0:0:0:10",
    );
    assert!(page.contains("23/22* 22/20") && page.contains("hypergammon-1.hyper"), "{page}");
    assert!(stdout(dir, "verify h.bd .").matches("proved (hypergammon-1").count() == 2);
    let at_a_score =
        probe(dir, "--hypergammon 1 XGID=----------------------aA--:0:0:1:00:0:0:0:3:10");
    assert!(
        at_a_score["cube"].is_null()
            && at_a_score["notes"][0].as_str().unwrap().contains("a match")
    );

    assert_refused(dir, "bearoff probe --hypergammon 1 2/1", 1, "more chequers");
    assert_refused(
        dir,
        "bearoff probe --hypergammon 3 1/1",
        1,
        "generate hypergammon --chequers 3",
    );
    assert_refused(dir, "bearoff probe --hypergammon 2 --db h.bd 1/1", 1, "for 1 chequers");
    assert_refused(dir, "bearoff probe --db h.bd 1/1", 1, "--hypergammon");
    assert_refused(dir, "bearoff generate hypergammon --chequers 4", 1, "1, 2 or 3");

    let mut bytes = fs::read(dir.join("h.bd")).unwrap();
    bytes[40 + 28 * (6 * 26 + 1) + 2] ^= 1;
    fs::write(dir.join("h.bd"), &bytes).unwrap();
    let table = Hypergammon::open(dir.join("h.bd")).unwrap();
    assert!(table.verify().is_err() && table.probe(&board("0,0,0,0,0,1/1")).is_err());
    fs::write(dir.join("h.bd"), &bytes[..1000]).unwrap();
    assert_refused(dir, "bearoff probe --hypergammon 1 --db h.bd 1/1", 1, "cut short");
}

/// Compares every value with makehyper's.
fn assert_is_makehypers(chequers: u8) {
    let dir = tempfile::tempdir().unwrap();
    let [ours, theirs] = ["ours.bd", "theirs.bd"].map(|name| dir.path().join(name));
    HypergammonGenerator::new(chequers).unwrap().format(Format::Gnubg).write(&ours).unwrap();
    let made = Command::new("makehyper")
        .args(["-n", "-c", &chequers.to_string(), "-f"])
        .arg(&theirs)
        .output();
    assert!(made.unwrap().status.success());
    Hypergammon::open(&theirs).unwrap().verify().unwrap();
    let [ours, theirs] = [ours, theirs].map(|path| fs::read(path).unwrap());
    assert_eq!((&ours[..40], ours.len()), (&theirs[..40], theirs.len()));
    for (ours, theirs) in ours[40..].as_chunks().0.iter().zip(theirs[40..].as_chunks().0) {
        let [a, b] = [ours, theirs].map(Record::from_bytes);
        let mut pairs =
            a.chances.iter().chain(&a.equities).zip(b.chances.iter().chain(&b.equities));
        assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-4), "{a:?} {b:?}");
    }
}

#[test]
#[ignore = "needs GNU Backgammon"]
fn external_the_values_are_makehypers() {
    (1..=2).for_each(assert_is_makehypers);
}

#[test]
#[ignore = "takes a few minutes"]
fn full_three_chequers_pass_the_check_of_gnubgs_manual() {
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("hyper3.bd");
    HypergammonGenerator::new(3).unwrap().format(Format::Gnubg).write(&path).unwrap();
    let table = Hypergammon::open(&path).unwrap();
    table.verify().unwrap();
    let record = table.probe(&board("ADAAAQAkIAAAAA")).unwrap();
    assert_eq!(
        record.chances.map(|it| format!("{it:.3}")),
        ["0.456", "0.244", "0.014", "0.318", "0.019"]
    );
    let expected = [-0.0230, -0.2310, -0.2186, -0.3548];
    assert!(
        record
            .equities
            .iter()
            .zip(expected)
            .all(|(found, expected)| (found - expected).abs() < 1.5e-4),
        "{record:?}"
    );
}
