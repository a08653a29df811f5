//! `canju annotate`, and `--for`.

use std::fs;

use canju::study::Mark;
use canju::{Metric, Tablebase, Wdl};
use canju_tests::plain::random_position;
use canju_tests::run::{arg, run};
use canju_tests::saved::{self, STUDY, random_record, read_one};
use canju_tests::tables::{files, shared};
use serde_json::json;
use tempfile::TempDir;

fn folder_with(contents: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    contents.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
    folder
}

#[test]
fn marks_agree_with_the_ranked_moves_of_a_probe() {
    let tables = Tablebase::open(shared(&["KRKN", "KNKB"], Metric::Dtm)).unwrap();
    let rng = &mut fastrand::Rng::with_seed(3);
    let mut seen = std::collections::HashSet::new();
    for material in ["KRKN", "KNKB", "KNKR"].repeat(40) {
        let record = random_record(random_position(material.parse().unwrap(), rng), rng);
        let notes = tables.annotate(&record, Metric::Dtm).unwrap().notes;
        for (place, node) in record.nodes().iter().enumerate() {
            let Some((parent, mv)) = node.arrival() else { continue };
            let position = record.nodes()[parent].position();
            let answer = tables.probe(position, Metric::Dtm).unwrap();
            let best = answer.outcome();
            let outcomes = || answer.moves().iter().map(|ranked| ranked.outcome);
            let played = answer.moves().iter().find(|ranked| ranked.mv == mv).unwrap().outcome;
            let expected = match best.wdl() {
                _ if position.material().is_dead_draw() => None,
                Wdl::Loss => None,
                result if played.wdl() != result => Some(Mark::Blunder),
                result if outcomes().filter(|it| it.wdl() == result).count() == 1 => {
                    Some(Mark::Only)
                }
                Wdl::Win if played != best => Some(Mark::Slow),
                Wdl::Win if outcomes().filter(|&it| it == best).count() > 1 => Some(Mark::Dual),
                _ => None,
            };
            let note = notes.iter().find(|note| note.node == place);
            assert_eq!(note.map(|note| note.mark), expected, "{position} {mv}");
            assert!(note.is_none_or(|note| (note.before, note.after) == (best, played)));
            seen.extend(expected);
        }
    }
    assert_eq!(seen.len(), 4);
}

#[test]
fn the_json_has_the_marks_of_the_main_line_and_of_variations() {
    let file = saved::xqf(&read_one(STUDY), 18, *b"scrambled");
    let folder = folder_with(&[("study.xqf", &file)]);
    let path = folder.path().join("study.xqf");
    let ran = run(shared(&["KNKB"], Metric::Dtm), &["annotate", "--json", arg(&path)]).ok();
    let [game] = &ran.objects()[..] else { panic!("{ran:?}") };
    assert_eq!((&game["file"], &game["game"]), (&json!(arg(&path)), &json!(1)));
    let notes = game["notes"].as_array().unwrap();
    assert_eq!([&notes[0]["move"], &notes[0]["mark"]], ["f7d6", "only"]);
    assert_eq!(
        notes.iter().find(|note| note["move"] == "e1e0").unwrap(),
        &json!({
            "ply": 1, "fen": "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w", "move": "e1e0", "mark": "blunder",
            "before": "win", "after": "draw", "plies_before": 9, "plies_after": null,
            "better": ["f7d6"], "main_line": false
        })
    );
}

#[test]
fn the_pgn_keeps_the_authors_work_and_a_second_run_changes_nothing() {
    let tables = shared(&["KNKB"], Metric::Dtm);
    let study = STUDY.replace("单马对单象", "=1+1 <b>\\\"] {");
    let folder = folder_with(&[("study.pgn", study.as_bytes())]);
    let path = folder.path().join("study.pgn");
    for notation in ["iccs", "wxf", "chinese"] {
        let annotate =
            || run(&tables, &["annotate", arg(&path), "--pgn", "-", "--notation", notation]);
        fs::write(&path, &study).unwrap();
        let pgn = annotate().ok().out;
        let (before, after) = (read_one(&study), read_one(&pgn));
        assert_eq!((after.title(), after.nodes().len()), (before.title(), before.nodes().len()));
        for (old, new) in before.nodes().iter().zip(after.nodes()) {
            assert!(old.arrival() == new.arrival() && new.comments().starts_with(old.comments()));
        }
        let reason = match notation {
            "chinese" => "胜棋（9 个半回合）变成和棋",
            _ => "a win in 9 plies becomes a draw",
        };
        assert!(pgn.contains("$4") && pgn.contains(reason), "{pgn}");
        fs::write(&path, &pgn).unwrap();
        assert_eq!(annotate().ok().out, pgn);
    }
    assert!(
        run(&tables, &["annotate", arg(&path), "--pgn", arg(&path)])
            .failure()
            .contains("study.pgn")
    );
}

#[test]
fn a_folder_gets_a_summary_and_its_missing_tables_can_be_built() {
    let folder = folder_with(&[
        ("a.pgn", "[Title \"红先和\"]\n[FEN \"3k5/9/5N3/9/2b6/9/9/9/4K4/9 w\"]\n*".as_bytes()),
        ("b.txt", b"3k5/9/5N3/9/2b6/9/9/9/4K4/9 b\n3k5/9/9/9/9/9/9/9/4K4/8R w\n"),
        // Its start is beyond any table, and it enters none.
        ("c.pgn", b"1. h2e2 h9g7 *\n"),
    ]);
    let (books, tables) = (arg(folder.path()), TempDir::new().unwrap());
    let ran = run(&tables, &["annotate", "--json", books]);
    assert!(
        ran.status == 1 && ran.err.contains("generate") && ran.err.contains("--for"),
        "{ran:?}"
    );
    let missing = ran.objects().pop().unwrap()["summary"]["missing"].take();
    let ranked = missing.as_array().unwrap().iter().map(|it| json!([it["material"], it["files"]]));
    assert_eq!(Vec::from_iter(ranked), [json!(["KNKB", 2]), json!(["KRK", 1])]);

    run(&tables, &["generate", "--for", books]).ok();
    assert!(["KNKB.dtm", "KRK.dtm"].iter().all(|name| files(tables.path()).contains_key(*name)));
    let rows = run(&tables, &["annotate", "--json", books]).ok().objects();
    assert_eq!((&rows[0]["stated"], &rows[0]["wrong_result"]), (&json!("draw"), &json!(true)));
    assert_eq!(rows[3]["enters"], json!(null));
    let summary = &rows[4]["summary"];
    assert_eq!([&summary["games"], &summary["covered"], &summary["wrong_results"]], [4, 3, 1]);
}

#[test]
fn it_says_where_a_game_enters_the_tables() {
    let folder = folder_with(&[("game.txt", b"3k5/9/5N3/3r5/2b6/9/9/9/4K4/9 w\nf7d6 d9d8\n")]);
    let tables = TempDir::new().unwrap();
    let path = folder.path().join("game.txt");
    let ran =
        run(&tables, &["annotate", "--json", "--generate", "--max-positions", "500K", arg(&path)]);
    let game = &ran.ok().objects()[0];
    assert_eq!((&game["enters"]["ply"], &game["enters"]["result"]), (&json!(1), &json!("loss")));
    assert_eq!(game["missing"], json!(["KBRKN"]));
}
