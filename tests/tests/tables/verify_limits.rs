//! Which tables `verify` proves and needs, and that little memory changes no verdict.

use std::fs;
use std::path::Path;

use canju::{Material, Metric, Tablebase};
use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::verify::{Flaw, Verdict, Verifier};
use canju_tests::forgery::Forgery;
use canju_tests::tables;
use serde_json::Value;

/// Runs `verify --json`, and gives its exit status, the materials that it proved and its errors.
fn verify(dir: &Path, args: &[&str]) -> (i32, Vec<String>, String) {
    let output = tables::command(dir).args(["verify", "--json"]).args(args).output().unwrap();
    let lines = String::from_utf8(output.stdout).unwrap();
    let proved = lines
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
        .filter(|line| line["proved"] == true)
        .map(|line| line["material"].as_str().unwrap().to_owned());
    (output.status.code().unwrap(), proved.collect(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn only_trusts_the_tables_below_but_still_needs_them() {
    let dir = tables::private(&["KNKB"], Metric::Dtm);
    let mut forgery = Forgery::read(dir.path(), "KNK", Metric::Dtm);
    forgery.summaries[0].longest = None;
    forgery.write(dir.path());
    assert_eq!(verify(dir.path(), &["--only", "KBKN"]), (0, vec!["KNKB".into()], String::new()));
    let (status, proved, errors) = verify(dir.path(), &["KNKB"]);
    assert!(status == 1 && proved.is_empty() && errors.contains("until KNK is"), "{errors}");

    fs::remove_file(dir.path().join("KNK.dtm")).unwrap();
    let (status, _, errors) = verify(dir.path(), &["--only", "KNKB"]);
    assert!(status == 1 && errors.contains("canju generate KNK --dir "), "{errors}");
    assert_eq!(verify(dir.path(), &["--only"]).0, 2);
}

#[test]
fn tables_that_no_game_reaches_are_proved_if_they_are_there() {
    let dir = tables::private(&["KANKB"], Metric::Dtm);
    assert_eq!(verify(dir.path(), &["KANKB"]).1, ["KNK", "KANK", "KNKB", "KANKB"]);
    for name in ["KNK.wdl", "KNK.dtm", "KNKB.wdl", "KNKB.dtm"] {
        fs::remove_file(dir.path().join(name)).unwrap();
    }
    let needed = (0, vec!["KANK".into(), "KANKB".into()], String::new());
    assert_eq!(verify(dir.path(), &["KANKB"]), needed);
    assert_eq!(verify(dir.path(), &[]), needed);
}

#[test]
fn the_least_memory_pages_and_still_proves() {
    let dir = tables::shared(&["KABRKAN"], Metric::Dtm);
    let material: Material = "KABRKAN".parse().unwrap();
    let refusal = Tablebase::open(&dir).unwrap().memory(1 << 20).verify(material).unwrap_err();
    let canju::Error::TooLarge { needed, .. } = refusal else { panic!("{refusal}") };
    let (status, _, errors) = verify(&dir, &["--only", "KABRKAN", "--memory", "1M"]);
    assert!(status == 1 && errors.contains("--memory"), "{errors}");

    // One grid of levels is larger than all that memory, and the proof keeps several.
    assert!(Layout::new(material).unwrap().slots() > needed);
    let scratch = tempfile::tempdir().unwrap();
    let budget = ["--memory", &needed.to_string(), "--scratch", scratch.path().to_str().unwrap()];
    let verdict = verify(&dir, &[&["--only", "KABRKAN"], &budget[..]].concat());
    assert_eq!(verdict, (0, vec!["KABRKAN".into()], String::new()));
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
}

#[test]
fn results_are_proved_in_their_least_memory() {
    let dir = tables::shared(&["KABRKAN"], Metric::Dtm);
    let cramped = Tablebase::open(&dir).unwrap().memory(1 << 20);
    let refusal = cramped.proof("KABRKAN".parse().unwrap()).results_only().run();
    let Err(canju::Error::TooLarge { needed, .. }) = refusal else { panic!("{refusal:?}") };
    let scratch = tempfile::tempdir().unwrap();
    let budget = ["--memory", &needed.to_string(), "--scratch", scratch.path().to_str().unwrap()];
    let verdict = verify(&dir, &[&["--only", "KABRKAN", "--metric", "wdl"], &budget[..]].concat());
    assert_eq!(verdict, (0, vec!["KABRKAN".into()], String::new()));
}

#[test]
#[ignore = "takes a minute"]
fn full_graphs_that_outgrow_their_room_give_the_same_verdicts() {
    let dir = tables::private(&["KNKPP"], Metric::Dtm);
    let layout = Layout::new("KNKPP".parse().unwrap()).unwrap();
    let verdicts = |metric| {
        let tables = Tablebase::open(dir.path()).unwrap();
        let roomy = Verifier::new(&layout, metric);
        [roomy, roomy.with_graph_nodes(2)].map(|verifier| {
            let mut workshop = tables.workshop(layout.material(), verifier.needs()).unwrap();
            verifier.run(&mut workshop).unwrap()
        })
    };
    assert_eq!(verdicts(None), [Verdict::Sound; 2]);
    assert_eq!(verdicts(Some(Metric::Dtm)), [Verdict::Sound; 2]);
    let mut forgery = Forgery::read(dir.path(), "KNKPP", Metric::Dtm);
    forgery.guides = Default::default();
    forgery.write(dir.path());
    let [roomy, cramped] = verdicts(Some(Metric::Dtm));
    assert!(matches!(roomy, Verdict::Wrong { flaw: Flaw::LawfulCycle, .. }), "{roomy:?}");
    assert_eq!(cramped, roomy);
}
