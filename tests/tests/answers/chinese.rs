//! What a player reads is Chinese with `--notation chinese`, or in a Chinese locale.

use std::fs;

use canju::Metric;
use canju_tests::run::{Ran, arg, run};
use canju_tests::tables::{command, private};

const HORSE: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";
const CHECKS: &str = "3k5/9/8R/9/9/9/9/9/9/3r1K3 w moves f0f1 d0d1 f1f0 d1d0";

/// The English words in a text, apart from commands, options and the names of files.
fn english(text: &str) -> Vec<&str> {
    let prose =
        text.split('`').step_by(2).flat_map(|part| part.split(|c: char| !c.is_ascii_graphic()));
    let is_word = |word: &&str| {
        let letters = word.trim_end_matches([',', '.', ':', ';']);
        letters.len() > 2
            && letters.bytes().skip(1).all(|it| it.is_ascii_lowercase())
            && !word.starts_with('-')
    };
    prose.filter(is_word).collect()
}

#[test]
fn verdicts_reasons_and_errors_have_no_english() {
    let dir = private(&["KNKB", "KRKR", "KRKN"], Metric::Dtm);
    let book = dir.path().join("book.pgn");
    let games = format!(
        "[FEN \"{HORSE}\"]\n[Result \"0-1\"]\n1. e1e0 (1. f7d6) d9d8 2. a0a1 *\n\n[FEN \"9/9 w\"]\n*\n"
    );
    fs::write(&book, games).unwrap();
    let [late, over] = [118, 130].map(|clock| format!("{HORSE} - - {clock} 90"));
    let questions: &[(&[&str], &str)] = &[
        (&["probe", "--line", HORSE], "红方胜，五步杀（9 个半回合）"),
        (&["probe", "--metric", "wdl", "--line", HORSE], "只依据胜负和"),
        (&["probe", "--limit", "100", HORSE], "仍然成立"),
        (&["probe", &late], "因限着"),
        (&["probe", &over], "已成和棋"),
        (&["probe", "--line", "9/8R/3k5/3n5/9/9/9/9/9/5K3 b"], "不变作负"),
        (&["probe", "3k5/9/5N3 w"], "错误：FEN 应有 10 行"),
        (&["probe", "3k5/9/9/9/9/9/9/9/9/3K5 w"], "照面"),
        (&["probe", &format!("{HORSE} moves 车一进一")], "不是合法的着法"),
        (&["probe", "3k5/9/5C3/9/9/9/9/9/4K4/9 w"], "没有残局库"),
        (&["probe", "--generate", "9/4a4/4k3b/9/9/9/2P2R3/3A5/5K1r1/6B2 w"], "处理器时间"),
        (&["probe", "--pgn", arg(&book), HORSE], "文件已存在"),
        (&["annotate", arg(&book)], "败着：胜棋（9 个半回合）变成和棋"),
        (&["annotate", "absent.xqf"], "不存在"),
        (&["find", "马对龙"], "不是子力组合"),
        (&["judge", CHECKS], "黑方长将"),
    ];
    for &(question, expected) in questions {
        let ran = run(&dir, &[question, &["--notation", "chinese"]].concat());
        let said = ran.out + &ran.err;
        assert!(said.contains(expected) && english(&said).is_empty(), "{question:?}: {said}");
    }
    assert!(!english(&run(&dir, &["probe", HORSE]).out).is_empty());
}

#[test]
fn the_locale_chooses_the_language_but_json_stays_as_it_is() {
    let dir = private(&["KNKB"], Metric::Dtm);
    let probe = |variable: &str, more: &[&str]| {
        let mut canju = command(dir.path());
        for name in ["CANJU_LANGUAGE", "LANGUAGE", "LC_ALL", "LC_MESSAGES"] {
            canju.env_remove(name);
        }
        Ran::of(canju.env(variable, "zh_CN.UTF-8").args(["probe", HORSE]).args(more)).ok().out
    };
    // Other systems keep the locale outside the environment.
    let variable = if cfg!(target_os = "linux") { "LANG" } else { "CANJU_LANGUAGE" };
    assert!(probe(variable, &[]).contains("五步杀"));
    assert_eq!(probe("CANJU_LANGUAGE", &["--json"]), run(&dir, &["probe", "--json", HORSE]).out);
}

#[test]
fn a_worksheet_counts_and_names_as_players_do() {
    let dir = private(&["KNKB"], Metric::Dtm);
    let find =
        ["find", "KNKB", "--plies", "9", "--count", "3", "--sheet", "-", "--notation", "chinese"];
    let sheet = run(&dir, &find).ok().out;
    assert!(sheet.contains("<h1>单马对单象</h1>") && !sheet.contains("<li>1."), "{sheet}");
    assert_eq!([sheet.matches("<li>").count(), sheet.matches("五步杀").count()], [3, 3]);
}

#[test]
fn a_book_gives_a_worksheet_and_counts_its_variations_apart() {
    let dir = private(&["KNKB"], Metric::Dtm);
    let books = tempfile::tempdir().unwrap();
    let line = run(&dir, &["probe", "--json", "--line", HORSE]).ok().objects().remove(0);
    let reply = line["line"][1].as_str().unwrap();
    let later =
        run(&dir, &["probe", "--json", &format!("{HORSE} moves f7d6 {reply}")]).ok().objects();
    let slip = later[0]["moves"].as_array().unwrap().last().unwrap()["move"].as_str().unwrap();
    let game = format!("[FEN \"{HORSE}\"]\n1. f7d6 (1. e1e0) (1. e1e2) {reply} 2. {slip} *\n");
    fs::write(books.path().join("book.pgn"), game).unwrap();
    let books = arg(books.path());

    let summary = &run(&dir, &["annotate", "--json", books]).ok().objects()[1]["summary"];
    let counts =
        ["main_line_blunders", "variation_blunders", "blunders"].map(|name| &summary[name]);
    assert_eq!(counts, [1, 2, 3]);

    let exercises = |command: &[&str]| {
        let sheet =
            run(&dir, &[command, &[books, "--sheet", "-", "--title", "<b>"]].concat()).ok().out;
        assert!(sheet.starts_with("<!doctype") && sheet.contains("<h1>&lt;b&gt;</h1>"), "{sheet}");
        sheet.matches("<figure>").count()
    };
    assert_eq!(exercises(&["annotate"]), 2);
    assert_eq!(exercises(&["probe", "--at", "every", "--batch"]), 4);
}
