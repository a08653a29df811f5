//! What is particular to each format of games, and to files that are in none.

use std::fs;

use canju::notation::Notation;
use canju::records::{Content, Reader, Record};
use canju::{Color, Metric, Wdl};
use canju_tests::gui::Gui;
use canju_tests::reference::records;
use canju_tests::run::{arg, run};
use canju_tests::saved::{self, STUDY, outline, read, read_one};
use canju_tests::tables::shared;

use crate::records::{BOARD, assert_ends, assert_refused, ends, random_records};

fn notes(file: impl AsRef<[u8]>) -> Vec<String> {
    let note = |content| if let Content::Note(note) = content { Some(note) } else { None };
    Reader::new(file.as_ref(), None).filter_map(|entry| note(entry.content)).collect()
}

fn main_moves(record: &Record) -> String {
    Vec::from_iter(record.main_line().moves().iter().map(ToString::to_string)).join(" ")
}

#[test]
fn formats_without_variations_give_back_the_main_line() {
    for record in random_records(&mut fastrand::Rng::with_seed(26)) {
        let again = read_one(saved::dhjhtmlxq(&record));
        assert_eq!(again.main_line(), record.main_line());
        assert!(
            again
                .main_nodes()
                .map(|it| it.comments())
                .eq(record.main_nodes().map(|it| it.comments()))
        );

        let game = record.main_line();
        let chinese = game
            .positions()
            .zip(game.moves())
            .map(|(at, &mv)| at.write_move(mv, Notation::Chinese));
        let moves: String = chinese.map(|mv| format!("{mv} ")).collect();
        assert_eq!(read_one(saved::diagram(record.start()) + &moves).main_line(), game);
    }
}

#[test]
fn a_diagram_has_the_side_of_its_caption_and_is_whole() {
    let board = saved::diagram(&BOARD.parse().unwrap());
    assert_ends(
        &format!("黑方 走棋方\n\n{board}\n红方\n黑方\n{board}红方 走棋方\n"),
        &["@ b", "@ w"],
    );
    assert_ends(
        &format!("第一局 黑先和\n{board}\n第二局\n{board}(黑方行棋)\n{board}"),
        &["@ b", "@ b", "@ w"],
    );
    let turned: String = board
        .lines()
        .rev()
        .map(|row| Vec::from_iter(row.trim().split('─').rev()).join("─") + "\n")
        .collect();
    assert_ends(&turned, &["@ w"]);
    assert_refused(board.replacen("┼─", "", 1), "line 1 does not have 9 points");
    assert_refused(board.split_once('\n').unwrap().1, "has 9 rows");
    let bare = board.replace(['(', ')', '[', ']'], "");
    assert_refused(&bare, "colours are ambiguous");
    assert_ends(&bare.replace('马', "码"), &["@ w"]);
}

#[test]
fn dpxq_remarks_may_name_moves_and_no_variation_is_lost_in_silence() {
    let game = |rest: &str| {
        format!("标题: 甲\n结果: 红方胜\n【主变: 红胜】\n1.炮二平五 马８进７ ①\n{rest}")
    };
    let variation = "变①接主变第1回合\n1. ………… 炮８平５\n";
    let record = read_one(game(&format!("炮8平5，则另有变化。\n2.马二进三\n{variation}")));
    assert!(outline(&record).ends_with("(h2e2 (h9g7 炮8平5，则另有变化。(h0g2 ))(h7e7 ))"));
    assert_eq!((record.title(), record.stated_result(Color::Red)), (Some("甲"), Some(Wdl::Win)));
    assert!(read(game(""))[0].problems()[0].reason.contains("① is missing"));
    assert!(
        read(game(&variation.replace("第1", "第9")))[0].problems()[0]
            .reason
            .contains("not in the game")
    );
    assert_refused(game("2.马二进久 车９平８\n"), "line 5: move 3");
    assert_eq!(read(game(variation).repeat(3)).len(), 3);
}

#[test]
fn a_remark_in_brackets_is_kept_as_it_was_written() {
    let record = read_one(format!(
        "{BOARD} w\n1. 马四退六（要着；否则（必）和, 见注;）将４进１（象３退１；亦负）\n2. 马六进八"
    ));
    assert!(
        outline(&record).ends_with("(f7d6 要着；否则（必）和, 见注;(d9d8 (d6b7 ))(c5a7 亦负))")
    );
}

#[test]
fn variations_are_read_with_what_the_whole_game_shows() {
    // Only the variation names rank 10, and only its last move tells which rook moved.
    let start = "[FEN \"9/3k5/9/9/9/7R1/9/7R1/4K4/9 w\"]\n";
    let record = read_one(format!("{start}1. h3a3 (1. Ri5 Kd10) (1. R2=3 K4-1 R3+7) d9d8"));
    assert!(outline(&record).ends_with("(h2a2 (d8d7 ))(h4i4 (d8d9 ))(h2g2 (d8d9 (g2g9 )))"));
    let lixiangqi = format!("[Variant \"Xiangqi\"]\n[Ruleset \"tiantian-v1\"]\n{start}1. h5h6 *");
    assert_eq!(main_moves(&read_one(&lixiangqi)), "h4h5");
    assert_eq!(main_moves(&read_one(read_one(lixiangqi).to_pgn(Notation::Iccs))), "h4h5");
}

#[test]
fn a_table_may_have_a_row_for_each_move() {
    let table = "game_id,move_index,move,outcome,red,cpl\n\
        a,1,h9g7,BLACK_WINS,Li,3\na,0,h2e2,BLACK_WINS,Li,5\nb,0,c3c4,,Wu,0\nb,2,b0c2,,Wu,1\na,2,h0g2,,Li,0\n";
    let found = ends(table);
    assert!(found[1].contains("move 2 is missing") && found[2].contains("together"), "{found:?}");
    let first = &read(table.rsplit_once("a,2").unwrap().0)[0];
    assert_eq!(
        (main_moves(first), first.tag("Result"), first.tag("red")),
        ("h2e2 h9g7".into(), Some("0-1"), Some("Li"))
    );
    assert_eq!(notes(table), ["the column \"cpl\" is passed over"]);
    // Rows that have a position each are still positions.
    assert_ends("game_id,ply,move,after\na,1,f7d6,@ b\n", &["@ b"]);
}

#[test]
fn archives_are_read_as_their_files_are() {
    let (study, xqf) = (STUDY.as_bytes(), saved::xqf(&read_one(STUDY), 10, [0; 9]));
    let inner = saved::zip(&[("c.pgn.gz", &saved::gzip(study))]);
    let members = [
        ("残局/b", &*xqf),
        ("a.pgn", study),
        ("in.zip", &inner),
        ("__MACOSX/._a.pgn", b"\0"),
        ("cover.jpg", b""),
    ];
    let file = saved::zip(&members);
    let games =
        Reader::new(&*file, None).filter(|entry| matches!(entry.content, Content::Record(_)));
    assert_eq!(
        Vec::from_iter(games.map(|it| it.member.unwrap())),
        ["a.pgn", "in.zip/c.pgn.gz", "残局/b"]
    );
    assert!(notes(&file)[0].ends_with("cover.jpg"));
    for file in [saved::zip(&[("a.pgn", study)]), saved::gzip(study)] {
        assert_refused(&file[..file.len() - 9], "cut short or damaged");
        for place in 40..100 {
            let mut file = file.clone();
            file[place] ^= 4;
            assert_refused(file, "cut short or damaged");
        }
    }
    assert_refused(
        saved::zip(&[("[Content_Types].xml", b""), ("xl/a.xml", b"<a/>")]),
        "save it as CSV",
    );
    assert_refused((0..4).fold(study.to_vec(), |file, _| saved::gzip(&file)), "over 3 deep");
}

#[test]
fn an_empty_board_with_no_moves_is_a_heading() {
    let position = read_one(format!("[Title \"第一章\"]\n[FEN \"{BOARD}\"]\n"));
    let mut library = saved::cbl(&[position.clone(), read_one(STUDY)]);
    let first = library.windows(15).position(|bytes| bytes == b"CCBridge Record").unwrap();
    library[first + 2120..][..90].fill(0);
    assert!(notes(&library)[0].contains("heading \"第一章\""));
    assert_eq!(Vec::from_iter(Reader::new(&*library, None).map(|entry| entry.game)), [1, 2]);
    assert_eq!(read(library).len(), 1);
    let mut xqf = saved::xqf(&position, 10, [0; 9]);
    xqf[16..48].fill(255);
    assert!(notes(&xqf)[0].contains("heading") && read(xqf).is_empty());
}

#[test]
fn a_file_in_no_format_gets_one_error() {
    let lines = |first: &str, line: &str| format!("{first}\n") + &format!("{line}\n").repeat(300);
    for file in [
        "nonsense".to_owned(),
        lines("ply,seconds", "1,8"),
        lines("line,count", "north,8"),
        lines("name,color", "tea,green"),
        lines("see a/b/c/d/e/f/g/h", "and so on"),
        lines("<html>", "<p>text</p>"),
        lines("{\"id\": 0}", "{\"id\": 1}"),
    ] {
        assert_refused(&file, "no format was recognised: canju reads XQF");
    }
    assert_ends(
        &(lines("prose", "more prose") + "@ b"),
        &["line 1: 301 lines from here to line 301", "@ b"],
    );
}

#[test]
fn what_is_left_unread_is_mentioned() {
    assert!(
        notes(format!("<game start=\"{BOARD} w\">\n<ply>f7d6</ply></game>"))[0]
            .contains("no moves")
    );
    let nested = format!("{{\"fen\": \"{BOARD}\", \"tree\": {{\"m\": \"f7d6\"}}}}\n");
    assert_eq!(notes(nested.repeat(3)), ["the parts of \"tree\" are passed over"]);
    let pengfei = saved::pengfei(&read_one(STUDY));
    assert!(notes(format!("{pengfei}\n1. h2e2"))[0].contains("passed over"));
    assert_refused(&pengfei[..pengfei.len() - 9], "XML is broken");
    assert_refused(&pengfei[..pengfei.len() - 4], "cut short");
    assert_refused(pengfei.replace("d9d8", "d9d7"), "move 2, d9d7, is not a legal");
}

#[test]
fn the_engine_takes_positions_without_the_word() {
    let mut gui = Gui::new(&shared(&["KNKB"], Metric::Dtm), "uci");
    assert_eq!(gui.best(&format!("fen {BOARD} w 0 1 moves f7d6 d9d8\ngo")).to_string(), "d6b7");
    assert!(
        gui.search("startpos moves h2e2\ngo")
            .iter()
            .all(|line| !line.contains("unknown") && !line.contains("mate"))
    );
}

#[cfg(unix)]
#[test]
fn a_folder_with_an_odd_name_gives_clean_text_and_no_wrong_command() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let parent = tempfile::TempDir::new().unwrap();
    for name in [b"a\x1b[2Jb".as_slice(), b"\xb2\xd0\xbe\xd6"] {
        for args in [["probe", BOARD], ["stats", "KNKB"], ["verify", "KNKB"]] {
            let said = run(parent.path().join(OsStr::from_bytes(name)), &args).failure();
            assert!(!said.contains(['\x1b', '`']), "{said:?}");
        }
    }
}

/// Holds a record to what a row of the reference says of it, such as `remark after ply 1: 捉马`.
fn assert_has(record: &Record, also: &str) {
    let Some((what, expected)) = also.split_once(": ") else { return };
    let ply: Option<usize> = what.rsplit(' ').next().and_then(|ply| ply.parse().ok());
    let node = |ply: usize| record.main_nodes().nth(ply).unwrap();
    let found = match what.trim_end_matches(char::is_numeric) {
        "ends" => record.main_line().position().to_string(),
        "title" => record.title().unwrap().to_owned(),
        "result" => record.to_pgn(Notation::Iccs).split_whitespace().last().unwrap().to_owned(),
        "remark after ply " => node(ply.unwrap()).comments().concat(),
        "remark after the variation's first move" => {
            record.nodes().iter().find(|node| !node.is_on_main_line()).unwrap().comments().concat()
        }
        "variation at ply " => {
            let first = &record.nodes()[node(ply.unwrap() - 1).children()[1]];
            let line = std::iter::successors(Some(first), |it| {
                Some(&record.nodes()[*it.children().first()?])
            });
            Vec::from_iter(line.map(|node| node.arrival().unwrap().1.to_string())).join(" ")
        }
        _ => return,
    };
    assert_eq!(found, expected, "{what}");
}

#[test]
#[ignore = "reads the reference material"]
fn the_reference_inputs_are_read() {
    let path = |name: &str| canju_tests::shared(&format!("inputs/{name}"));
    let mut rows = records("inputs/expected.tsv");
    rows.retain(|row| row["also"].contains("ends: "));
    assert!(rows.len() > 15);
    for rows in rows.chunk_by(|a, b| a["file"] == b["file"]) {
        let games = read(fs::read(path(&rows[0]["file"])).unwrap());
        assert_eq!(games.len(), rows.len(), "{}", rows[0]["file"]);
        for (record, row) in games.iter().zip(rows) {
            assert_eq!(record.problems(), [], "{}", row["file"]);
            assert_eq!(
                [record.start().to_string(), main_moves(record)],
                [&*row["start"], &*row["moves"]]
            );
            row["also"].split(" | ").for_each(|also| assert_has(record, also));
        }
        run(".", &["judge", arg(&path(&rows[0]["file"]))]).ok();
    }
    let said = run(".", &["judge", arg(&path("09-no-game.csv"))]).failure();
    assert!(
        said.lines().count() == 1 && said.contains("no format") && !said.contains("FEN"),
        "{said}"
    );

    let mut gui = Gui::new(&shared(&["KNKP"], Metric::Dtm), "uci");
    let said = gui.search(
        fs::read_to_string(path("12-cyclone.uci")).unwrap().trim_end().trim_end_matches("quit"),
    );
    assert!(
        said.concat().contains("score mate 3") && said.concat().contains("bestmove g6i5"),
        "{said:?}"
    );
}
