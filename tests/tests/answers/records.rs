//! The readers of games and studies.

use std::fs;

use canju::notation::Notation;
use canju::records::{Content, Reader, Record};
use canju::{Color, Wdl};
use canju_tests::plain::random_position;
use canju_tests::reference::records;
use canju_tests::run::{arg, run};
use canju_tests::saved::{self, STUDY, outline, random_record, read, read_one};
use tempfile::TempDir;

pub const BOARD: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9";

/// For each game, the end of its main line, or its line of the file and why that is not known.
pub fn ends(file: impl AsRef<[u8]>) -> Vec<String> {
    let end = |line: Option<usize>, content| match content {
        Content::Record(record) => Some(match record.cut() {
            Some(problem) => problem.to_string(),
            None => record.main_line().position().to_string(),
        }),
        Content::Unreadable(error) => Some(format!("line {}: {error}", line.unwrap_or(0))),
        _ => None,
    };
    Reader::new(file.as_ref(), None).filter_map(|entry| end(entry.line, entry.content)).collect()
}

#[track_caller]
pub fn assert_ends(text: &str, starts: &[&str]) {
    let found = ends(text.replace('@', BOARD));
    let fits = |(found, start): (&String, &&str)| found.starts_with(&start.replace('@', BOARD));
    assert!(found.len() == starts.len() && found.iter().zip(starts).all(fits), "{found:#?}");
}

#[track_caller]
pub fn assert_refused(file: impl AsRef<[u8]>, cause: &str) {
    let found = ends(file);
    assert!(found.len() == 1 && found[0].contains(cause), "{found:?}");
}

pub fn random_records(rng: &mut fastrand::Rng) -> Vec<Record> {
    let materials = ["KNKB", "KRCPPPKNNAABB", "KAABBRRNNCCPPKRCPP"].map(|it| it.parse().unwrap());
    let starts: Vec<_> = (0..90).map(|at| random_position(materials[at % 3], rng)).collect();
    let can_move = starts.into_iter().filter(|start| !start.moves().is_empty());
    can_move.map(|start| random_record(start, rng)).collect()
}

#[test]
fn every_format_gives_back_the_tree_that_was_saved() {
    let rng = &mut fastrand::Rng::with_seed(12);
    let mut all = random_records(rng);
    all.push(read_one(STUDY));
    for record in &all {
        let mut files = vec![
            saved::cbr(record),
            saved::cbf(record).into(),
            saved::dhtmlxq(record).into(),
            saved::pengfei(record).into(),
            saved::dpxq(record).into(),
        ];
        for version in 10..=18 {
            files.push(saved::xqf(record, version, std::array::from_fn(|_| rng.u8(..))));
        }
        for notation in [Notation::Iccs, Notation::Wxf, Notation::Chinese, Notation::Vietnamese] {
            files.push(record.to_pgn(notation).into());
        }
        for file in files {
            let again = read_one(&file);
            assert_eq!((outline(&again), again.title()), (outline(record), record.title()));
        }
    }
    let outlines = |records: &[Record]| Vec::from_iter(records.iter().map(outline));
    assert_eq!(outlines(&read(saved::cbl(&all))), outlines(&all));
    assert_eq!(outlines(&read(saved::old_cbl_of(&saved::old_cbl(&all)))), outlines(&all));
}

#[test]
fn a_file_that_is_cut_short_never_passes_for_a_whole_one() {
    let study = read_one(STUDY);
    for file in [saved::xqf(&study, 10, [0; 9]), saved::xqf(&study, 18, *b"scrambled")] {
        for length in 4..file.len() {
            let is_whole =
                |content| matches!(content, Content::Record(it) if it.problems().is_empty());
            let mut entries = Reader::new(&file[..length], None);
            assert!(!is_whole(entries.next().unwrap().content), "{length} of {}", file.len());
        }
    }
    let library = saved::cbl(&[study.clone(), study]);
    let found = ends(&library[..library.len() - 4096]);
    assert!(found[0].ends_with(" b") && found[1].contains("cut short"), "{found:?}");
}

#[test]
fn xqf_that_announces_moves_and_has_none_is_a_position_with_a_warning() {
    let mut file = saved::xqf(&read_one(format!("{BOARD} w")), 10, [0; 9]);
    file[1026] = 0xf0;
    let record = &read(file)[0];
    assert_eq!((record.nodes().len(), record.cut(), record.problems().len()), (1, None, 1));
}

#[test]
fn columns_and_keys_are_taken_by_name() {
    assert_ends("side,fen\nblack,@\n红,@\n", &["@ b", "@ w"]);
    assert_ends("fen;winner\n@;black\n", &["@ w"]);
    assert_ends("id\tfen\n#1\t@ b\n# a remark\n#2\t@ w\n", &["@ b", "@ w"]);
    assert_ends("{\"turn\": \"b\", \"fen\": \"@\"}\n", &["@ b"]);
    assert_ends(
        "[\n{\"fen\": \"@\", \"solution\": [\"f7d6\"]},\n{\"id\": 2}]",
        &["3k5/9/9/3N5", "line 0: there is no position"],
    );
    // Where the side is in doubt, none is guessed.
    assert_ends("fen,who\n@,black\n", &["line 2: the side to move is unclear"]);
    assert_ends("fen,side\n@,2\n", &["line 2: the side to move is unclear"]);
    assert_eq!(
        read_one(format!("fen,winner\n{BOARD},black\n")).stated_result(Color::Red),
        Some(Wdl::Loss)
    );
}

#[test]
fn no_move_is_dropped_in_silence() {
    let after_two = "9/3k5/9/3N5/2b6/9/9/9/4K4/9 w";
    assert_ends("[FEN \"@ w\"]\n1. f7d6 // the only move\nd9d8 *\n", &[after_two]);
    assert_ends("[FEN \"@ w\"]\n1. f7d6 ; the only move\nd9d8 *\n", &[after_two]);
    assert_ends("@ w\nf7d6;d9d8\n", &[after_two]);
    assert_ends("[FEN \"@ w\"]\n1. f7d6 {from [DhtmlXQ]} d9d8 *\n", &[after_two]);
    assert_ends("FORMAT WXF\nFEN @ r\nSTART{\n 1. H4-6 K4+1\n}END\n", &[after_two]);
    assert_ends(
        "[FEN \"@ w\"]\n1. f7d6\nd9e9 2. e1e0\n",
        &["line 3: move 2, \"d9e9\", is not a legal"],
    );
    assert_ends(
        "[FEN \"@ w\"]\n1. f7d6 {open\n\n[FEN \"@ b\"]\n{closed} *\n",
        &["line 2: a comment that opens here is never closed", "@ b"],
    );
    // An illegal variation is reported and kept as text, and the main line goes on.
    let record = &read(format!("[FEN \"{BOARD} w\"]\n1. f7d6 (1. f7f8 d9d8) d9d8\n"))[0];
    assert_eq!((record.nodes().len(), record.cut(), record.problems().len()), (3, None, 1));
    assert!(record.to_pgn(Notation::Iccs).contains("f7f8 d9d8}"));
}

#[test]
fn a_stray_control_character_does_not_make_a_game_binary() {
    assert_ends("[Red \"a\u{11}b\"]\n[FEN \"@ b\"]\n*\n", &["@ b"]);
    assert_refused(
        [b"RIFF".as_slice(), &[0, 1, 2, 3].repeat(50)].concat(),
        "no format was recognised",
    );
}

#[test]
fn what_is_beyond_the_limits_is_refused() {
    let game = |moves: String| format!("[FEN \"{BOARD} w\"]\n{moves}\n");
    let nested = |depth: usize| game("f7d6 (".repeat(depth) + "f7d6" + &")".repeat(depth));
    assert_eq!(read_one(nested(900)).nodes().len(), 902);
    assert_refused(nested(100_000), "nested over 1000 deep");
    assert_refused(game("e1e0 c5a7 e0e1 a7c5\n".repeat(125_001)), "over 500000 moves");
    assert_refused(format!("{}\"{BOARD}\"", "[".repeat(100_000)), "nested over 128 deep");
    assert_refused(saved::old_cbl_of(&vec![0; 65 << 20]), "over 64 MiB");
    let deep = "<ChineseChessRecord>".to_owned() + &"<Head>".repeat(100_000);
    assert_refused(deep, "XML");
}

#[test]
fn a_folder_is_read_to_its_end_and_each_line_names_its_file() {
    let folder = TempDir::new().unwrap();
    let chase = "[FEN \"4k4/9/c8/9/9/9/9/9/1R7/3K5 w\"]\n1. b1a1 a7b7 2. a1b1 b7a7 *\n";
    fs::create_dir(folder.path().join("book")).unwrap();
    fs::write(folder.path().join("a.XQF"), b"XQ\x0a\0").unwrap();
    fs::write(folder.path().join("book/b.cbr"), saved::cbr(&read_one(chase))).unwrap();
    fs::write(folder.path().join("c.pgn"), chase).unwrap();
    fs::write(folder.path().join("cover.jpg"), [0xff, 0xd8]).unwrap();

    let ran = run(&folder, &["judge", "--json", arg(folder.path())]);
    let rows = ran.objects();
    assert!(ran.status == 1 && ran.err.contains("cover.jpg"), "{ran:?}");
    assert!(rows[0]["error"].as_str().unwrap().contains("cut short"));
    assert_eq!([&rows[1]["result"], &rows[2]["result"]], ["black", "black"]);
    for (row, name) in rows.iter().zip(["a.XQF", "b.cbr", "c.pgn"]) {
        assert!(row["file"].as_str().unwrap().ends_with(name) && row["game"] == 1, "{row}");
    }
    assert_eq!(run(&folder, &["judge", "--json", chase]).ok().objects()[0]["result"], "black");
}

#[test]
#[ignore = "reads the reference material"]
fn the_reference_samples_end_where_they_should() {
    let samples = records("xiangqi/records/expected.tsv");
    assert!(!samples.is_empty());
    let path = |name: &str| canju_tests::shared(&format!("xiangqi/records/{name}"));
    for sample in samples {
        let found = ends(fs::read(path(&sample["file"])).unwrap());
        let found: Vec<_> =
            found.iter().map(|end| if end.starts_with("line") { "error" } else { end }).collect();
        assert_eq!(found.join(" | "), sample["last_positions"], "{}", sample["file"]);
    }
    for (name, result) in [("judge-fen-tag.pgn", "black"), ("judge-no-fen-tag.pgn", "draw")] {
        let ran = run(".", &["judge", "--json", arg(&path(name))]).ok();
        assert_eq!(ran.objects()[0]["result"], result);
    }
}
