//! `canju judge`.

use std::process::Output;

use canju_tests::reference::records;
use serde_json::{Value, json};

fn run(arguments: &[&str]) -> Output {
    let program = env!("CARGO_BIN_EXE_canju-under-test");
    std::process::Command::new(program).arg("judge").args(arguments).output().unwrap()
}

fn judge(game: &str) -> Value {
    let output = run(&["--json", game]);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn perpetual_check_loses_from_the_first_return() {
    let start = "4k4/R8/9/9/9/9/9/8r/9/3K5 w moves a8a9 e9e8 a9a8";
    assert_eq!(judge(start)["result"], "none");
    let verdict = judge(&format!("{start} e8e9"));
    assert_eq!(verdict["result"], "black");
    assert_eq!(verdict["fouls"], json!({"red": {"foul": "check"}, "black": null}));
    assert_eq!((&verdict["cycle_plies"], &verdict["occurrences"]), (&json!(4), &json!(2)));
}

#[test]
fn a_chase_names_its_piece() {
    let game = "4k4/9/c8/9/9/9/9/9/1R7/3K5 w moves b1a1 a7b7 a1b1 b7a7";
    let verdict = judge(game);
    assert_eq!(verdict["result"], "black");
    assert_eq!(
        verdict["fouls"]["red"],
        json!({"foul": "chase", "piece": "cannon", "square": "a7"})
    );
    let text = String::from_utf8(run(&[game]).stdout).unwrap();
    assert!(
        text.starts_with("Black wins: Red perpetually chases the Black cannon on a7"),
        "{text}"
    );
    // A rook on the same rank protects the cannon.
    let protected = "4k4/9/c7r/9/9/9/9/9/1R7/3K5 w moves b1a1 a7b7 a1b1 b7a7";
    assert_eq!(judge(protected)["result"], "draw");
}

#[test]
fn only_the_latest_cycle_counts() {
    let checks = "4k4/R8/9/9/9/9/9/8r/9/3K5 w moves a8a9 e9e8 a9a8 e8e9";
    let verdict = judge(&format!("{checks} a8b8 i2i3 b8a8 i3i2"));
    assert_eq!((&verdict["result"], &verdict["occurrences"]), (&json!("draw"), &json!(3)));
}

#[test]
fn an_illegal_move_is_named() {
    let output = run(&["4k4/R8/9/9/9/9/9/8r/9/3K5", "w", "moves", "a8a9", "e9f9"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("move 2, \"e9f9\""));
}

#[test]
#[ignore = "reads the reference material"]
fn the_reference_repetitions_get_their_verdicts() {
    let mut checked = 0;
    for row in records("xiangqi/inputs.tsv") {
        let expected = match &*row["kind"] {
            "repetition" => &*row["meaning"],
            "repetition-disputed" if row["meaning"].starts_with("axf-1 says draw") => "draw",
            _ => continue,
        };
        assert_eq!(judge(&row["input"])["result"], expected, "{}", row["input"]);
        checked += 1;
    }
    assert!(checked >= 22);
}

fn judge_by_wxf(game: &str) -> Value {
    serde_json::from_slice(&run(&["--json", "--rules", "wxf", game]).stdout).unwrap()
}

#[test]
fn where_the_rule_books_differ_each_names_the_other() {
    let cases = [
        // Black's parries leave the horse unprotected from the rook that it pins.
        ("3aka3/2Nr3C1/9/6R2/9/9/9/9/9/5K3 w moves g6g8 d9e8 g8g6 e8d9 g6g8 d9e8", "draw", "black"),
        // Only the check keeps the advisor from taking back.
        ("4k4/4a4/1R1cb4/5P3/5C3/9/9/9/9/3K5 w moves f5e5 e9f9 e5f5 f9e9", "black", "draw"),
        // The first of the two cycles was no chase.
        (
            "4k4/9/c8/9/9/9/9/9/1R7/3K5 w moves d0d1 e9e8 d1d0 e8e9 b1a1 a7b7 a1b1 b7a7",
            "black",
            "draw",
        ),
    ];
    for (game, by_axf, by_wxf) in cases {
        let (axf, wxf) = (judge(game), judge_by_wxf(game));
        assert_eq!(
            [&axf["rules"], &axf["result"], &axf["differs"]["result"]],
            ["axf-1", by_axf, by_wxf]
        );
        assert_eq!(
            [&wxf["rules"], &wxf["result"], &wxf["differs"]["result"]],
            ["wxf", by_wxf, by_axf]
        );
        assert!(String::from_utf8(run(&[game]).stdout).unwrap().contains("differ here. Under wxf"));
    }
    assert!(
        judge("4k4/9/c8/9/9/9/9/9/1R7/3K5 w moves b1a1 a7b7 a1b1 b7a7").get("differs").is_none()
    );
}

#[test]
#[ignore = "reads the reference material"]
fn the_diagrams_of_the_wxf_get_their_verdicts_under_both_rule_books() {
    let rows = records("xiangqi/rulings.tsv");
    assert!(rows.len() > 100);
    for row in rows {
        let game = &row["game"];
        let found = [judge(game)["result"].take(), judge_by_wxf(game)["result"].take()];
        assert_eq!(found, [&*row["axf-1"], &*row["wxf"]], "{game}");
    }
}
