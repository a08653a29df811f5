//! `canju probe` for one position, and the winning line.

use std::path::Path;
use std::process::Output;

use canju::notation::{parse_game, parse_position};
use canju::{Game, Metric, Move, Outcome, Query, Tablebase};
use canju_tests::plain::random_position;
use canju_tests::tables::{command, shared};
use serde_json::{Value, json};
use tempfile::TempDir;

const KNKB: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";
/// Lost in 12, and Black's best moves repeat on the way.
const TRAPPED: &str = "9/8R/3k5/3n5/9/9/9/9/9/5K3 b";

fn run(dir: &Path, arguments: &[&str]) -> Output {
    command(dir).arg("probe").args(arguments).output().unwrap()
}

fn text(dir: &Path, arguments: &[&str]) -> String {
    let output = run(dir, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn object(dir: &Path, arguments: &[&str]) -> Value {
    serde_json::from_str(&text(dir, &[&["--json"], arguments].concat())).unwrap()
}

fn failure(output: Output) -> String {
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn generate_builds_what_a_plain_probe_names() {
    let dir = TempDir::new().unwrap();
    assert!(failure(run(dir.path(), &[KNKB])).contains("`canju generate KNKB --dir "));
    let answer = object(dir.path(), &["--generate", KNKB]);
    assert_eq!(answer, object(dir.path(), &[KNKB]));
    let head =
        json!({"fen": KNKB, "material": "KNKB", "result": "win", "plies": 9, "best": "f7d6"});
    assert!(
        head.as_object().unwrap().iter().all(|(field, value)| answer[field] == *value),
        "{answer}"
    );
    assert_eq!(answer["moves"].as_array().unwrap().len(), 11);
    assert_eq!(answer["moves"][0], json!({"move": "f7d6", "result": "win", "plies": 9}));
    assert_eq!(answer["moves"][1]["plies"], Value::Null);

    assert!(failure(run(dir.path(), &["--metric", "dtc", KNKB])).contains("--metric dtc"));
    assert!(failure(run(dir.path(), &["--generate", "startpos"])).contains("too large"));
    assert_eq!(run(dir.path(), &[]).status.code(), Some(2));
}

#[test]
fn a_finished_game_and_a_dead_draw_have_empty_lines() {
    let dir = shared(&["KRKN"], Metric::Dtm);
    let mated = object(&dir, &["--line", "3k5/9/9/9/9/3R5/9/9/9/4K4 b"]);
    assert_eq!((&mated["plies"], &mated["best"]), (&json!(0), &Value::Null));
    assert_eq!((&mated["line"], &mated["line_ends"]), (&json!([]), &json!("checkmate")));
    let dead = object(&dir, &["--line", "3k5/9/9/9/9/9/9/9/9/4K4", "w", "-", "-", "0", "1"]);
    assert_eq!((&dead["result"], &dead["line"]), (&json!("draw"), &json!([])));
}

#[test]
fn people_get_a_board_their_notation_and_word_of_a_trap() {
    let dir = shared(&["KNKB", "KRKN"], Metric::Dtm);
    let page = text(&dir, &["--line", KNKB]);
    for part in [" 7  .  .  .  .  .  N  .  .  .\n", "Red wins in 9 plies", "1. f7d6"] {
        assert!(page.contains(part), "{page}");
    }
    let page = text(&dir, &["--notation", "chinese", KNKB]);
    assert!(
        page.contains("马四退六") && page.contains('帅') && !page.contains("repeating"),
        "{page}"
    );
    let answer = object(&dir, &["--notation", "wxf", "--line", KNKB]);
    assert_eq!((&answer["best"], &answer["line_text"][0]), (&json!("f7d6"), &json!("H4-6")));

    let page = text(&dir, &["--line", TRAPPED]);
    assert!(page.contains("Black is repeating") && page.contains("stands still"), "{page}");
}

#[test]
fn the_line_as_pgn_reads_back_in_each_notation() {
    let dir = shared(&["KRKN"], Metric::Dtm);
    let files = TempDir::new().unwrap();
    let path = files.path().join("line.pgn");
    let path = path.to_str().unwrap();
    for notation in ["iccs", "wxf", "chinese"] {
        let answer =
            object(&dir, &["--line", "--notation", notation, "--force", "--pgn", path, TRAPPED]);
        let line = answer["line"].as_array().unwrap().iter().map(|mv| mv.as_str().unwrap());
        let game =
            parse_game(&format!("{TRAPPED} moves {}", Vec::from_iter(line).join(" "))).unwrap();
        let read = text(&dir, &["--batch", path, "--at", "every"]);
        let fen = |row: &str| serde_json::from_str::<Value>(row).unwrap()["fen"].clone();
        let expected: Vec<Value> = game.positions().map(|at| at.to_string().into()).collect();
        assert_eq!(Vec::from_iter(read.lines().map(fen)), expected, "{notation}");
    }
    assert!(text(&dir, &["--pgn", "-", TRAPPED]).contains("[Result \"1-0\"]"));
}

#[test]
fn the_diagram_has_each_piece_and_the_best_move() {
    let svg = text(&shared(&["KNKB"], Metric::Dtm), &["--svg", "-", KNKB]);
    assert!(svg.starts_with("<svg xmlns=") && svg.ends_with("</svg>\n"));
    assert_eq!(svg.matches("<circle").count(), 4);
    assert!(svg.contains("Red horse on f7") && svg.contains("<title>f7d6</title>"));
}

#[test]
fn a_line_of_120_quiet_plies_carries_a_warning() {
    let tablebase = Tablebase::open(shared(&["KNKB"], Metric::Dtm)).unwrap();
    let position = parse_position(KNKB).unwrap();
    let answer = tablebase.ask(&Query::new(&Game::new(position)).limit(0)).unwrap();
    let line = ["e1e0", "c5a7", "e0e1", "a7c5"].map(|mv| Move::from_iccs(mv).unwrap()).repeat(30);
    let warning = |line| canju_tests::probe_json(&position, &answer, Some(line))["warning"].clone();
    assert!(warning(&line).as_str().unwrap().contains("120 plies without a capture"));
    assert_eq!(warning(&line[..119]), Value::Null);
}

#[test]
fn lines_win_and_show_a_cycle_at_most_once() {
    let mut rng = fastrand::Rng::with_seed(2);
    for metric in [Metric::Dtm, Metric::Dtc] {
        let tablebase = Tablebase::open(shared(&["KRKN"], metric)).unwrap();
        let mut lengthened = 0;
        let mut cycles = 0;
        for _ in 0..1500 {
            let start = random_position("KRKN".parse().unwrap(), &mut rng);
            let line = tablebase.line(&start, metric).unwrap();
            let (winner, plies) = match tablebase.outcome(&start, metric).unwrap() {
                Outcome::Win(plies) => (start.turn(), plies),
                Outcome::Loss(plies) => (!start.turn(), plies),
                Outcome::Draw => {
                    assert!(line.is_empty());
                    continue;
                }
            };
            let mut game = Game::new(start);
            let mut repeated = 0;
            for &mv in &line {
                let answer = tablebase.probe(game.position(), metric).unwrap();
                assert!(game.position().turn() != winner || answer.best() == Some(mv), "{start}");
                repeated += answer.moves().iter().filter(|m| m.mv == mv && m.repeats).count();
                game.play(mv).unwrap();
                if let Some(cycle) = game.repetition() {
                    assert_eq!((cycle.occurrences(), cycle.winner()), (2, Some(winner)), "{start}");
                    cycles += 1;
                }
            }
            assert!(
                game.position().moves().is_empty() && game.position().turn() != winner,
                "{start}"
            );
            // Only repeating moves and their replies make a line longer than its distance.
            assert!(
                metric == Metric::Dtc || line.len() <= plies as usize + 2 * repeated,
                "{start}"
            );
            lengthened += usize::from(repeated > 0);
        }
        assert!(lengthened > 0 && cycles > 0, "{metric}: the sample has no traps");
    }
}

#[test]
fn completions_know_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        let output = command(Path::new(".")).args(["completions", shell]).output().unwrap();
        let script = String::from_utf8(output.stdout).unwrap();
        assert!(script.contains("judge") && script.contains("notation"), "{shell}");
    }
}
