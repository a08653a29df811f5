//! `canju probe --batch`. The positions have no attacker, so they need no tables, except where
//! moves are played.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use canju::Metric;
use canju_tests::tables::{command, shared};
use encoding_rs::{BIG5, GBK};
use serde_json::Value;
use tempfile::TempDir;

const FIRST: &str = "3k5/9/9/9/9/9/9/4B4/9/4K4 w";
const SECOND: &str = "4k4/4a4/9/9/9/9/9/9/9/3K5 b";

/// Each answer's FEN or error, and the exit status.
fn answers(bytes: impl AsRef<[u8]>, options: &[&str]) -> (Vec<String>, i32) {
    let dir = TempDir::new().unwrap();
    let path = dir.path().join("positions");
    std::fs::write(&path, bytes).unwrap();
    let mut probe = command(dir.path());
    let output =
        probe.args(["probe", "--json", "--batch"]).arg(path).args(options).output().unwrap();
    let summary = |line: &str| {
        let answer: Value = serde_json::from_str(line).unwrap();
        match (answer["fen"].as_str(), answer["error"].as_str()) {
            (Some(fen), None) => fen.to_owned(),
            (_, error) => format!("line {}: {}", answer["input_line"], error.unwrap()),
        }
    };
    let text = String::from_utf8(output.stdout).unwrap();
    (text.lines().map(summary).collect(), output.status.code().unwrap())
}

#[track_caller]
fn assert_reads(bytes: impl AsRef<[u8]>, options: &[&str], fens: &[&str]) {
    assert_eq!(answers(bytes, options), (fens.iter().map(|&fen| fen.to_owned()).collect(), 0));
}

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{feff}{text}");
    let mut all = vec![text.into(), marked.clone().into()];
    for text in [text, &marked] {
        all.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        all.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    for encoding in [GBK, BIG5] {
        let (bytes, _, lossy) = encoding.encode(text);
        assert!(!lossy);
        all.push(bytes.into());
    }
    all
}

#[test]
fn lists_are_read_in_any_encoding_with_any_line_ends() {
    let list = format!(
        "實用殘局 25/12/2026\n\n# a comment\n{FIRST}  // 和棋\n \t\n; another\n\
         3k5/9/9/9/9/9/9/4B4/9/4K4 w moves 相五進三 將４進１\n{SECOND} - - bm e9f9; id \"二\";"
    );
    for end in ["\n", "\r\n", "\r"] {
        for bytes in encodings(&list.replace('\n', end)) {
            assert_reads(bytes, &[], &[FIRST, "9/3k5/9/9/9/6B2/9/9/9/4K4 w", SECOND]);
        }
    }
}

#[test]
fn a_character_that_is_cut_in_half_spoils_no_other_line() {
    for encoding in [GBK, BIG5] {
        let title = encoding.encode("實用殘局").0;
        let game = format!("\"]\n[FEN \"{FIRST}\"]\n1. 相五進三 將４進１\n*\n");
        let file = [b"[Event \"", &title[..title.len() - 1], &encoding.encode(&game).0].concat();
        assert_reads(file, &["--at", "end"], &["9/3k5/9/9/9/6B2/9/9/9/4K4 w"]);
    }
}

#[test]
fn pgn_gives_one_answer_a_game() {
    let games = format!(
        "[Game \"Chinese Chess\"]\n[FEN \"{FIRST} - - 0 1\"]\n\n1. 相五進三 {{a comment with\n\
         {SECOND}\n[and \"a tag\"]}} 將４進１ ; 和\n(1... 將４平５)\n1/2-1/2\n\n======\nFrom a club\n\n\
         [Event \"二\"]\n[FEN \"{SECOND}\"]\n1... 士５退６\n[Event \"三\"]\n[FEN \"{FIRST}\"]\n*\n"
    );
    let ends = ["9/3k5/9/9/9/6B2/9/9/9/4K4 w", "4ka3/9/9/9/9/9/9/9/9/3K5 w", FIRST];
    for bytes in encodings(&games) {
        assert_reads(&bytes, &[], &[FIRST, SECOND, FIRST]);
        assert_reads(&bytes, &["--at", "end"], &ends);
    }
    assert_reads(
        format!("FORMAT WXF\nRED A\nFEN   {SECOND}\nSTART{{\n1. a5-6\n}}END\n"),
        &[],
        &[SECOND],
    );
}

#[test]
fn dhtmlxq_takes_the_side_from_the_first_move() {
    // The kings on d0 and e9, and a Black advisor on e8.
    let army = |advisor: &str, king: &str| format!("999999{advisor}{king}{}", "99".repeat(11));
    let binit = format!("[DhtmlXQ_binit]{}{}[/DhtmlXQ_binit]", army("99", "39"), army("41", "40"));
    let moves = "[DhtmlXQ_movelist]41503938[/DhtmlXQ_movelist]";
    let games = format!(
        "[DhtmlXQ]\n[DhtmlXQ_title]two\nlines[/DhtmlXQ_title]\n{binit}\n{moves}\n[/DhtmlXQ]\n\
         [DhtmlXQ]{moves}{binit}[/DhtmlXQ]\n{binit}\n{FIRST}\n"
    );
    let red_to_move = SECOND.replace(" b", " w");
    assert_reads(&games, &[], &[SECOND, SECOND, &red_to_move, FIRST]);
    let end = "4ka3/9/9/9/9/9/9/9/3K5/9 b";
    assert_reads(&games, &["--at", "end"], &[end, end, &red_to_move, FIRST]);
}

#[test]
fn a_bad_line_gets_an_error_in_its_place() {
    let long = "9/".repeat(1 << 20);
    let list =
        format!("3k5/9/9 w\n{FIRST}\nnonsense\n{long}\n3k5/9/9/9/9/9/9/9/9/R3K4 w\n{SECOND}\n");
    let (found, status) = answers(list, &[]);
    let starts = [
        "line 1: a FEN has 10 ranks",
        FIRST,
        "line 3: \"nonsense\" is not a position",
        "line 4: a FEN has 10 ranks",
        "line 5: the table KRK ",
        SECOND,
    ];
    assert_eq!((found.len(), status), (starts.len(), 1), "{found:?}");
    assert!(found.iter().zip(starts).all(|(found, start)| found.starts_with(start)), "{found:?}");

    // Prose is a title only when positions follow it.
    assert_eq!(answers("nonsense\n", &[]).1, 1);
    assert_reads("", &[], &[]);
}

fn converse() -> Child {
    let mut probe = command(&shared(&["KNKB"], Metric::Dtm));
    probe.args(["probe", "--batch", "-"]).stdin(Stdio::piped()).stdout(Stdio::piped());
    probe.stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn each_answer_comes_before_the_next_line_is_read() {
    let mut probe = converse();
    let mut input = probe.stdin.take().unwrap();
    let mut output = BufReader::new(probe.stdout.take().unwrap()).lines();
    // The last has no end, and is refused without waiting for one.
    let endless = "9".repeat((64 << 10) + 1);
    for (line, part) in [
        ("3k5/9/5N3/9/2b6/9/9/9/4K4/9 w\r", "\"best\":\"f7d6\""),
        ("\nx\n", "error"),
        (&endless, "64 KiB"),
    ] {
        input.write_all(line.as_bytes()).unwrap();
        assert!(output.next().unwrap().unwrap().contains(part));
    }
    drop(output);
    // One answer may still be written, while a child of another test has a copy of the pipe.
    while writeln!(input, "\n{FIRST}").is_ok() {}
    assert_eq!(String::from_utf8(probe.wait_with_output().unwrap().stderr).unwrap(), "");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "takes half a minute"]
fn full_a_million_lines_run_in_constant_memory() {
    let mut probe = converse();
    let mut input = std::io::BufWriter::new(probe.stdin.take().unwrap());
    let mut output = BufReader::new(probe.stdout.take().unwrap()).lines();
    let writer = std::thread::spawn(move || {
        (0..1_000_000).for_each(|n| writeln!(input, "{FIRST} - - 0 {n}").unwrap());
        input.into_inner().unwrap()
    });
    let mut peak_after = |lines: usize| {
        assert!(output.nth(lines - 1).unwrap().unwrap().contains(FIRST));
        let status = std::fs::read_to_string(format!("/proc/{}/status", probe.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim().trim_end_matches(" kB").parse::<u64>().unwrap()
    };
    let early = peak_after(10_000);
    let late = peak_after(990_000);
    println!("peak memory: {early} KiB after 10,000 lines, {late} KiB after a million");
    assert!(late < early + 512);
    drop(writer.join().unwrap());
    assert!(probe.wait().unwrap().success());
}
