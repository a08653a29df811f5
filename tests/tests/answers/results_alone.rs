//! Answers from tables that have results and no distances, in each front end.

use std::path::Path;

use canju::notation::parse_game;
use canju::{Detail, Game, Metric, Query, Tablebase, Wdl};
use canju_firmware::Flash;
use canju_tests::device;
use canju_tests::gui::Gui;
use canju_tests::plain::random_position;
use canju_tests::run::{arg, run};
use canju_tests::server::Server;
use canju_tests::tables::{files, private, program, shared};
use serde_json::{Value, json};
use tempfile::TempDir;

/// Only f7d6 wins, and the horse then takes the elephant.
const KNKB: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";
/// Many moves win.
const KNK: &str = "4k4/9/9/9/9/9/9/9/9/N2K5 w";

/// A folder of results, with no distances but the files named.
fn results_of(materials: &[&str], metric: Metric, kept: &[&str]) -> TempDir {
    let dir = private(materials, metric);
    for name in files(dir.path()).keys() {
        if !name.ends_with(".wdl") && !kept.contains(&name.as_str()) {
            std::fs::remove_file(dir.path().join(name)).unwrap();
        }
    }
    dir
}

fn probe(dir: impl AsRef<Path>, arguments: &[&str]) -> Value {
    run(dir, &[&["probe", "--json"], arguments].concat()).ok().objects().remove(0)
}

#[test]
fn every_move_has_the_result_that_distances_give_it() {
    let dir = results_of(&["KRKN"], Metric::Dtm, &[]);
    let bare = Tablebase::open(&dir).unwrap();
    let full = Tablebase::open(shared(&["KRKN"], Metric::Dtm)).unwrap();
    let rng = &mut fastrand::Rng::with_seed(22);
    for material in ["KRKN", "KNKR"].repeat(200) {
        let game = Game::new(random_position(material.parse().unwrap(), rng));
        let advice = bare.ask(&Query::new(&game).limit(0)).unwrap();
        let truth = full.probe(game.position(), Metric::Dtm).unwrap();
        assert_eq!((advice.metric(), advice.value()), (None, truth.outcome().wdl().into()));
        assert_eq!(advice.moves().len(), truth.moves().len());
        for ranked in truth.moves() {
            let choice = advice.moves().iter().find(|it| it.mv == ranked.mv).unwrap();
            assert_eq!(choice.value, ranked.outcome.wdl().into());
        }
        assert!(advice.moves().is_sorted_by(|a, b| a.value.wdl() >= b.value.wdl()));
        assert_eq!(
            *advice,
            *full.ask(&Query::new(&game).detail(Detail::Results).limit(0)).unwrap()
        );
    }
}

#[test]
fn probe_builds_results_and_says_that_it_has_no_distances() {
    let dir = TempDir::new().unwrap();
    let build =
        |most| ["--generate", "--metric", "wdl", "--max-positions", most, "--memory", "4G", KNKB];
    let refusal = run(&dir, &[&["probe"], &build("10K")[..]].concat()).failure();
    assert!(refusal.contains("--max-positions") && files(dir.path()).is_empty(), "{refusal}");
    let answer = probe(&dir, &build("40G"));
    assert_eq!(Vec::from_iter(files(dir.path()).into_keys()), ["KNK.wdl", "KNKB.wdl"]);
    assert_eq!([&answer["result"], &answer["best"], &answer["metric"]], ["win", "f7d6", "wdl"]);
    assert_eq!([&answer["plies"], &answer["moves"][0]["plies"]], [&Value::Null; 2]);
    assert_eq!([&answer["moves"][0]["result"], &answer["moves"][1]["result"]], ["win", "draw"]);
    assert_eq!(probe(&dir, &[KNKB]), answer);

    let page = run(&dir, &["probe", "--line", KNKB]).ok().out;
    for part in ["Red wins", "no distances", "need not bring it nearer", "no winning line"] {
        assert!(page.contains(part), "{page}");
    }
    let with_line = probe(&dir, &["--line", KNKB]);
    assert_eq!((&with_line["line"], &with_line["line_ends"]), (&json!([]), &json!("no distances")));
    assert!(run(&dir, &["probe", "--metric", "dtm", KNKB]).failure().contains("generate KNKB"));

    let batch = dir.path().join("batch.txt");
    std::fs::write(&batch, format!("{KNKB}\n{KNK}\n")).unwrap();
    let rows = run(&dir, &["probe", "--batch", arg(&batch)]).ok().objects();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["metric"])), ["wdl"; 2]);
}

#[test]
fn with_no_metric_a_probe_gives_the_most_that_there_is() {
    assert_eq!(probe(private(&["KNKB"], Metric::Dtm), &[KNKB])["metric"], "dtm");
    let whole = probe(private(&["KNKB"], Metric::Dtc), &["--line", KNKB]);
    assert_eq!([&whole["metric"], &whole["line_ends"]], ["dtc", "stalemate"]);

    let dir = results_of(&["KNKB"], Metric::Dtc, &["KNKB.dtc"]);
    for options in [&["--line", KNKB][..], &["--line", "--metric", "dtc", "--limit", "120", KNKB]] {
        let cut = probe(&dir, options);
        assert_eq!([&cut["metric"], &cut["line_ends"]], ["dtc", "no distances"]);
        assert_eq!(cut["plies"], whole["plies"]);
        let line = cut["line"].as_array().unwrap();
        assert_eq!(line[..], whole["line"].as_array().unwrap()[..line.len()]);
        let moves = Vec::from_iter(line.iter().map(|mv| mv.as_str().unwrap())).join(" ");
        let after = probe(&dir, &[&format!("{KNKB} moves {moves}")]);
        assert_eq!(
            [&after["material"], &after["metric"], &after["result"]],
            ["KNK", "wdl", "loss"]
        );
    }
}

#[test]
fn annotate_marks_blunders_and_only_moves() {
    let dir = results_of(&["KNKB"], Metric::Dtm, &[]);
    let path = dir.path().join("game.pgn");
    let games = format!("[FEN \"{KNKB}\"]\n1. e1e0 (1. f7d6) *\n\n[FEN \"{KNK}\"]\n1. a0b2 *\n");
    std::fs::write(&path, games).unwrap();
    let games = run(&dir, &["annotate", "--json", arg(&path)]).ok().objects();
    let notes = games[0]["notes"].as_array().unwrap();
    assert_eq!(Vec::from_iter(notes.iter().map(|note| &note["mark"])), ["blunder", "only"]);
    assert_eq!((&notes[0]["better"], &notes[0]["plies_before"]), (&json!(["f7d6"]), &Value::Null));
    assert_eq!([&games[0]["enters"]["result"], &games[0]["enters"]["metric"]], ["win", "wdl"]);
    assert_eq!(games[1]["notes"], json!([]));
    let text = run(&dir, &["annotate", arg(&path)]).ok().out;
    assert!(text.contains("a win becomes a draw") && text.contains("no distances"), "{text}");
}

#[test]
fn the_engine_keeps_the_result_and_lets_its_fallback_choose_how() {
    let dir = results_of(&["KNKB"], Metric::Dtm, &[]);
    let tables = Tablebase::open(&dir).unwrap();
    let mut gui = Gui::new(dir.path(), "uci");
    let lines = gui.search(&format!("position fen {KNKB}\ngo"));
    assert!(lines.concat().contains("no distances") && lines.concat().contains("score cp 15000"));
    assert_eq!(lines.last().unwrap(), "bestmove f7d6");
    let go = format!("position fen {KNK}\ngo depth 1");
    let after = parse_game(KNK).unwrap().position().after(gui.best(&go));
    assert_eq!(tables.wdl(&after).unwrap(), Wdl::Loss);

    // The fallback is another canju, which has the distances.
    let helper = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let link = helper.path().join("canju-engine").with_extension(std::env::consts::EXE_EXTENSION);
    std::fs::hard_link(program(), &link).unwrap();
    let mut command = canju_tests::tables::command(&shared(&["KNKB"], Metric::Dtm));
    command.args(["engine", "--dir", arg(dir.path()), "--fallback", arg(&link)]);
    assert!(Gui::start(&mut command, "uci").search(&go).concat().contains("score mate"));
}

#[test]
fn the_server_and_its_page_answer() {
    let dir = results_of(&["KNKB"], Metric::Dtm, &[]);
    let server = Server::start(dir.path());
    for metric in ["", "wdl"] {
        let answer = server.get(&format!("/api/probe?metric={metric}&fen={KNKB}")).json();
        assert_eq!(answer, probe(&dir, &[KNKB]));
    }
    let chessdb = |action: &str, fen: &str| {
        server.get(&format!("/chessdb.php?egtbmetric=dtm&action={action}&board={fen}")).body
    };
    assert!(chessdb("queryall", KNKB).starts_with("move:f7d6,score:15000,rank:2,note:! (W)|"));
    assert_eq!(chessdb("querybest", KNKB), "egtb:f7d6\0");
    assert!(chessdb("querybest", KNK).starts_with("search:"));
    assert_eq!(chessdb("querypv", KNKB), "score:15000,depth:0,pv:f7d6\0");

    let view = server.get(&format!("/page/position?metric=dtm&limit=120&fen={KNKB}")).json();
    let view = &view["answer"];
    assert_eq!([&view["result"], &view["moves"][0]["iccs"]], ["win", "f7d6"]);
    assert_eq!(view.get("metric"), Some(&Value::Null));
    assert_eq!((&view["plies"], &view["only"]), (&Value::Null, &json!(true)));
}

#[test]
fn a_pack_of_results_serves_the_command_and_the_firmware() {
    let dir = results_of(&["KNKB"], Metric::Dtm, &[]);
    let pack = dir.path().join("results.pak");
    run(&dir, &["pack", "KNKB", "--metric", "wdl", "--out", arg(&pack)]).ok();
    assert_eq!(probe(&pack, &[KNKB]), probe(&dir, &[KNKB]));
    let (pack, requests) = (std::fs::read(pack).unwrap(), format!("{KNKB}\ninfo\n"));
    let replies = device::serve(&mut Flash::new(&pack), requests.bytes().map(Ok)).join("\n");
    assert!(replies.contains("win - f7d6") && replies.contains("metric wdl"), "{replies}");
}
