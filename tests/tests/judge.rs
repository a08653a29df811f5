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
