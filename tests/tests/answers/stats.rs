//! `canju stats`, `export` and `results`.

use std::path::Path;

use canju::{Color, Kind, Metric, Outcome, Position, Tablebase};
use canju_tests::plain::for_each_position;
use canju_tests::reference::fingerprint;
use canju_tests::run::run;
use canju_tests::tables::{command, private, results_alone, shared};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

fn output(dir: &Path, arguments: &[&str]) -> Vec<u8> {
    let output = command(dir).args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn sha256(bytes: impl AsRef<[u8]>) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

#[test]
fn stats_agree_with_probing_every_position_in_either_colour_order() {
    let dir = shared(&["KNKA", "KPKP"], Metric::Dtm);
    let tablebase = Tablebase::open(&dir).unwrap();
    for name in ["KNKA", "KAKN", "KPKP"] {
        let stats: Value =
            serde_json::from_slice(&output(&dir, &["stats", name, "--json"])).unwrap();
        let material = name.parse().unwrap();
        let (mut counts, mut by_plies) = ([[0; 3]; 2], [Vec::new(), Vec::new()]);
        for_each_position(material, |position| {
            let outcome = tablebase.outcome(&position, Metric::Dtm).unwrap();
            let turn = position.turn();
            counts[turn as usize][outcome.wdl() as usize] += 1;
            if let Some(plies) = outcome.plies() {
                let histogram = &mut by_plies[if plies % 2 == 1 { turn } else { !turn } as usize];
                histogram.resize(histogram.len().max(plies as usize + 1), 0);
                histogram[plies as usize] += 1;
            }
        });
        let mut longest = 0;
        for (color, side) in Color::ALL.into_iter().zip(["red", "black"]) {
            let ([loss, draw, win], histogram) =
                (counts[color as usize], &by_plies[color as usize]);
            assert_eq!(stats[side], json!({"win": win, "draw": draw, "loss": loss}), "{name}");
            assert_eq!(stats["histogram"][side], json!(histogram), "{name}");
            let plies = (0..histogram.len()).rfind(|&n| n % 2 == 1 && histogram[n] > 0);
            assert_eq!(stats[format!("longest_{side}")]["plies"], json!(plies), "{name}");
            longest = longest.max(plies.unwrap_or(0) as u32);
        }
        let position: canju::Position = stats["longest"]["fen"].as_str().unwrap().parse().unwrap();
        assert_eq!((position.material(), &stats["longest"]["plies"]), (material, &json!(longest)));
        assert_eq!(tablebase.outcome(&position, Metric::Dtm).unwrap(), Outcome::Win(longest));

        let expected = fingerprint(material, |position| tablebase.wdl(position).unwrap());
        assert_eq!((&stats["material"], &stats["sha256"]), (&json!(name), &json!(expected)));
        assert_eq!(sha256(output(&dir, &["export", name, "--plain", "-"])), expected);
    }
    let page = String::from_utf8(output(&dir, &["stats", "单马", "vs", "单士"])).unwrap();
    assert!(page.starts_with("KNKA") && page.contains("####"), "{page}");
}

#[test]
fn a_failed_export_leaves_the_older_file() {
    let dir = private(&["KNK"], Metric::Dtm);
    let path = dir.path().join("plain");
    output(dir.path(), &["export", "KNK", "--plain", path.to_str().unwrap()]);
    let failed = command(dir.path())
        .args(["export", "KRK", "--force", "--plain"])
        .arg(&path)
        .output()
        .unwrap();
    assert_eq!(failed.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&failed.stderr).starts_with("error: the table KRK "));
    assert_eq!(std::fs::read(path).unwrap().len(), 2 * 9 * 90 * 9);
}

#[test]
fn results_list_a_folder_in_order_for_any_number_of_threads() {
    let dir = private(&["KNKA", "KNKB"], Metric::Dtm);
    let table = output(dir.path(), &["results", "--threads", "3"]);
    assert_eq!(table, output(dir.path(), &["results", "--threads", "1"]));
    let table = String::from_utf8(table).unwrap();
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split('\t').collect()).collect();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row[0])), ["material", "KNK", "KNKA", "KNKB"]);

    let cell = |name: &str| rows[2][rows[0].iter().position(|&column| column == name).unwrap()];
    let stats = Tablebase::open(dir.path()).unwrap().stats("KNKA".parse().unwrap(), Metric::Dtm);
    let stats = stats.unwrap();
    let file = std::fs::read(dir.path().join("KNKA.dtm")).unwrap();
    assert_eq!(cell("black_loss"), stats.fingerprint.black.loss.to_string());
    assert_eq!(cell("longest_dtm_fen"), stats.longest().unwrap().1.to_string());
    assert_eq!(cell("sha256"), stats.fingerprint.sha256);
    assert_eq!([cell("dtm_bytes"), cell("dtm_sha256")], [file.len().to_string(), sha256(&file)]);
    assert_eq!([cell("longest_dtc"), cell("dtc_bytes")], ["", ""]);

    let missing = command(dir.path()).args(["results", "--men", "3"]).output().unwrap();
    assert_eq!((missing.status.code(), missing.stdout.len()), (Some(1), 0));
}

#[test]
fn without_the_fingerprint_everything_else_is_the_same() {
    // Both colour orders, a symmetric material, like pieces, and wins for both sides.
    let names = ["KNKAA", "KAAKN", "KPKP", "KPPK", "KNNK", "KNKP", "KPKN"];
    let dir = shared(&names, Metric::Dtm);
    let objects = |command: &str, options: &[&str]| -> Vec<Value> {
        let printed = output(&dir, &[&[command, "--json"], options, &names].concat());
        serde_json::Deserializer::from_slice(&printed).into_iter().map(Result::unwrap).collect()
    };
    let mut stats = objects("stats", &[]);
    assert_eq!(stats.len(), names.len());
    stats.iter_mut().for_each(|stats| drop(stats.as_object_mut().unwrap().remove("sha256")));
    assert_eq!(objects("stats", &["--no-fingerprint"]), stats);

    for (row, stats) in objects("results", &["--no-fingerprint"]).iter().zip(&stats) {
        assert!(row["sha256"].is_null());
        assert_eq!(row["black_draw"], stats["black"]["draw"]);
    }
    let text = output(&dir, &["stats", "KPKP", "--no-fingerprint"]);
    assert!(!String::from_utf8(text).unwrap().contains("SHA-256"));
}

#[test]
fn without_the_fingerprint_the_results_are_not_read() {
    let dir = private(&["KNKA"], Metric::Dtc);
    let arguments = ["stats", "KNKA", "--metric", "dtc", "--no-fingerprint"];
    let sound = output(dir.path(), &arguments);
    let path = dir.path().join("KNKA.wdl");
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[canju_core::file::PAGE_SIZE..].fill(0);
    std::fs::write(path, bytes).unwrap();
    assert!(!command(dir.path()).args(&arguments[..4]).output().unwrap().status.success());
    assert_eq!(output(dir.path(), &arguments), sound);
    let rows = output(dir.path(), &["results", "KNKA", "--no-fingerprint"]);
    assert!(String::from_utf8(rows).unwrap().contains("\nKNKA\t21366\t60\t0\t0\t816\t21990\t"));
}

#[test]
fn the_memory_changes_no_figure_and_too_little_is_refused() {
    let dir = shared(&["KRKN"], Metric::Dtm);
    let commands: [&[&str]; 3] = [
        &["stats", "KNKR"],
        &["export", "KNKR", "--plain", "-"],
        // A third of the memory is too little, so the tables take turns.
        &["results", "KRKN", "KRK", "KNK", "--threads", "3"],
    ];
    for arguments in commands {
        let within = [arguments, &["--memory", "24M"]].concat();
        assert!(output(&dir, &within) == output(&dir, arguments), "{arguments:?}");
        let refused = command(&dir).args(arguments).args(["--memory", "1M"]).output().unwrap();
        assert!(!refused.status.success());
        assert!(String::from_utf8(refused.stderr).unwrap().contains("memory"), "{arguments:?}");
    }
}

#[test]
fn results_alone_give_the_same_counts_and_fingerprints() {
    let names = ["KNKAA", "KAAKN", "KPKP", "KPPK", "KNNK", "KNKP", "KPKN"];
    let whole = shared(&names, Metric::Dtm);
    let alone = results_alone(&names);
    let objects = |dir: &Path, words: &[&str]| {
        run(dir, &[words, &["--json"], &names].concat()).ok().objects()
    };
    let expected = objects(&whole, &["stats"]);
    let asked = objects(&whole, &["stats", "--metric", "wdl"]);
    let counted = objects(alone.path(), &["stats", "--no-fingerprint"]);
    let rows = objects(alone.path(), &["results", "--no-fingerprint"]);
    assert_eq!(objects(alone.path(), &["stats"]), asked);
    for (at, expected) in expected.iter().enumerate() {
        assert_eq!(asked[at]["sha256"], expected["sha256"]);
        assert!(asked[at]["metric"] == "wdl" && asked[at]["longest"].is_null());
        assert!(counted[at].get("sha256").is_none() && rows[at]["longest_dtm"].is_null());
        for side in ["red", "black"] {
            assert_eq!(
                [&asked[at][side], &counted[at][side]],
                [&expected[side]; 2],
                "{}",
                names[at]
            );
            for result in ["win", "draw", "loss"] {
                assert_eq!(rows[at][format!("{side}_{result}")], expected[side][result]);
            }
        }
    }
    assert!(run(&alone, &["stats", "KPKP"]).ok().out.contains("no distances"));
    assert!(run(&alone, &["stats", "KPKP", "--metric", "dtc"]).failure().contains("KPKP (dtc)"));
    let plain = output(alone.path(), &["export", "KNKAA", "--metric", "wdl", "--plain", "-"]);
    assert_eq!(sha256(plain), expected[0]["sha256"]);
}

#[test]
fn counts_are_folded_on_the_group_that_chessdb_takes() {
    use {Color::*, Kind::*};
    let defenders: &[Kind] = &[King, Advisor, Elephant];
    // The index's inner piece alone, with a twin, and not in the group; and both colour orders.
    let cases = [
        ("KPKP", Red, &[Pawn][..]),
        ("KNKP", Red, &[Horse]),
        ("KPKN", Black, &[Horse]),
        ("KCKN", Red, &[Cannon]),
        ("KNNK", Red, &[Horse]),
        ("KNKAB", Black, defenders),
        ("KAPKB", Black, defenders),
        ("KAPKA", Red, defenders),
    ];
    let dir = results_alone(&cases.map(|(name, ..)| name));
    let tables = Tablebase::open(&dir).unwrap();
    for (name, color, kinds) in cases {
        let group = |position: &Position| -> Vec<_> {
            position
                .pieces()
                .filter(|(_, it)| it.color == color && kinds.contains(&it.kind))
                .collect()
        };
        let mut halves = [0; 3];
        for_each_position(name.parse().unwrap(), |position| {
            let result = tables.wdl(&position).unwrap();
            let for_red = if position.turn() == Red { result } else { result.reversed() };
            halves[for_red as usize] +=
                1 + u64::from(group(&position) == group(&position.mirrored()));
        });
        let [loss, draw, win] = halves.map(|count| count / 2);
        let stats = run(&dir, &["stats", name, "--chessdb", "--json"]).ok().objects();
        assert_eq!(stats[0]["chessdb"], json!({"win": win, "draw": draw, "loss": loss}), "{name}");
    }
}
