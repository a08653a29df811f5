//! Positions, materials and moves as people write them.

use canju::notation::{
    Notation, Ranks, parse_game, parse_game_with, parse_material, parse_materials, parse_move,
    parse_position,
};
use canju::{Material, Position};
use canju_tests::plain::random_position;
use canju_tests::reference::records;

const BOARD: &str = "4k4/4a4/4b4/9/9/2N6/9/9/9/3K5";
const OPENING: &str = "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR";

fn fen(text: &str) -> String {
    parse_position(text).unwrap_or_else(|error| panic!("{text}: {error}")).to_string()
}

fn assert_refused<T: std::fmt::Debug>(result: Result<T, impl ToString>, reason: &str) {
    let message = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(message.contains(reason), "{message:?} does not say {reason:?}");
}

#[test]
fn a_position_is_found_however_it_is_wrapped() {
    let black = [
        "@ b",
        "  @\tB - - 0 0 ",
        "@ b 0 1",
        "@[] b - - 0 1 moves",
        "@_b",
        "@+b",
        "@%20b",
        "position fen @ b",
        "FEN:   @ b",
        "[FEN \"@ b - - 0 1\"]",
        "\"@ b\"",
        "17. @ b # a study",
        "@ b(黑方先走",
        "局面@ 黑先",
        "@ black to move",
        "7,@,b,draw,e9f9",
        "@ b - - bm e9f9; id \"7\";",
        "https://example.org/query/?@_b",
        "https://example.org/#/@%20b",
        "https://example.org/analysis/xiangqi/@_b",
        "https://example.org/chessdb.php?action=queryall&board=@%20b&json=1",
        "see https://example.org/a/b for @ b",
    ];
    for template in black {
        assert_eq!(fen(&template.replace('@', BOARD)), format!("{BOARD} b"), "{template}");
    }
    for template in ["@", "@ r", "@ w - - 0 1", "v1 @", "@ - - 0 1", "@ # a study", "@/ w"] {
        assert_eq!(fen(&template.replace('@', BOARD)), format!("{BOARD} w"), "{template}");
    }
    let widen = |c: char| char::from_u32(u32::from(c) + 0xfee0).unwrap();
    for text in [
        BOARD.replace('N', "H").replace('b', "e"),
        BOARD.replace('a', "g").replace('b', "m"),
        BOARD.replace('/', "%2F") + "+w",
        BOARD.chars().map(widen).collect::<String>() + "\u{3000}ｗ",
    ] {
        assert_eq!(fen(&text), format!("{BOARD} w"), "{text}");
    }
    assert_eq!(fen("position startpos"), format!("{OPENING} w"));
}

#[test]
fn what_could_change_the_position_is_refused() {
    for (template, reason) in [
        ("", "empty"),
        ("hello", "10 ranks"),
        ("9/@ w", "has 11"),
        ("@ x", "side to move"),
        ("@ w b", "twice"),
        ("Black to play: @", "unclear"),
        ("@ w c4d6", "put \"moves\" before it"),
        ("@ w move c4d6", "put \"moves\" before it"),
        ("@ w @ b", "two positions"),
        ("@[R] w", "in hand"),
        ("@ w moves c4c5", "move 1, \"c4c5\", is not a legal move for Red"),
        ("@ w moves c4d6 banana", "move 2, \"banana\", is not a move"),
        ("4k4/9/9/9/9/9/9/9/9/3K1B3 w", "Red elephant on f0"),
        ("4k4/9/9/9/9/9/9/9/9/3K1X3 w", "'X' on rank 0"),
    ] {
        assert_refused(parse_position(&template.replace('@', BOARD)), reason);
    }
    assert_refused(parse_position(&" ".repeat(70_000)), "64 KiB");
}

#[test]
fn move_lists_may_be_numbered_commented_and_run_together() {
    let expected = parse_game("startpos moves h2e2 h9g7 h0g2").unwrap();
    for list in [
        "1. H2-E2 H9-G7 2. H0-G2 *",
        "1.C2=5 h8+7 {the screen horses} 2.N2+3! (2. H8+7) 1-0",
        "炮二平五马８进７傌二進三",
        "774770627967",
        "h3e3,h10g8|h1g3 # counted from 1",
        "1.炮二平五马８进７2.马二进三",
        "1、炮二平五马８进７2、马二进三",
        "1.C2.5H8+72.H2+3",
        "1.h3e3h10g82.h1g3",
        "1. P2–5 M8.7 2. M2.3",
        "1.P2-5M8.72.M2.3",
        "Che2 Ng7 Ng2",
        "Che3 Hg8 Hg3",
    ] {
        assert_eq!(
            parse_game(&format!("{OPENING} w moves {list}")),
            Ok(expected.clone()),
            "{list}"
        );
    }
    let url = format!("https://www.pychess.org/analysis/xiangqi?fen={OPENING}_w&moves=h3e3");
    assert_eq!(fen(&url), fen("startpos moves h2e2"));
}

#[test]
fn the_numbering_of_ranks_is_not_guessed() {
    assert_refused(parse_game("startpos moves h3e3"), "ambiguous");
    assert_refused(parse_game("startpos moves h0g2 h10g8"), "counts 1-10");
    assert_refused(parse_game("startpos moves Ch4"), "ambiguous");
    let game = parse_game_with("startpos moves h3e3", Some(Ranks::FromOne));
    assert_eq!(game, parse_game("startpos moves h2e2"));
}

#[test]
fn like_pieces_on_a_file_are_told_apart() {
    let rooks = "3k5/9/2r6/9/2r6/7R1/9/7R1/9/4K4";
    let three = "3k5/9/6P2/6P2/6P2/9/9/9/9/4K4 w";
    let two_files = "3k5/9/9/9/9/p5p2/p5p2/9/9/4K4 b";
    let four = "3k5/6P2/6P2/6P2/6P2/9/9/9/9/4K4 w";
    let advisors = "3k5/9/9/9/9/9/9/5A3/9/4KA3 w";
    for (position, iccs, wxf, chinese) in [
        (format!("{rooks} w").as_str(), "h4h8", "R++4", "前车进四"),
        (&format!("{rooks} w"), "h2a2", "R-=9", "后车平九"),
        (&format!("{rooks} b"), "c5c4", "R++1", "前车进１"),
        (three, "g6h6", "23=2", "中兵平二"),
        (two_files, "a3b3", "11=2", "前１平２"),
        (two_files, "g4f4", "27=6", "后７平６"),
        (four, "g6f6", "33=4", "三兵平四"),
        (advisors, "f2e1", "A4-5", "仕四退五"),
    ] {
        let position = parse_position(position).unwrap();
        let mv = parse_move(&position, iccs).unwrap();
        assert_eq!(position.write_move(mv, Notation::Wxf).to_string(), wxf);
        assert_eq!(position.write_move(mv, Notation::Chinese).to_string(), chinese);
    }
    let rooks = parse_position(rooks).unwrap();
    let two_files = parse_position(two_files).unwrap();
    assert_refused(parse_move(&rooks, "车二平一"), "ambiguous: it can be h2i2 or h4i4");
    assert_eq!(parse_move(&rooks, "+R+4").unwrap().to_string(), "h4h8");
    for text in ["後卒7平6", "四卒平6", "-7.6"] {
        assert_eq!(parse_move(&two_files, text).unwrap().to_string(), "g4f4", "{text}");
    }
}

fn moves(text: &str) -> String {
    let game = parse_game(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    Vec::from_iter(game.moves().iter().map(ToString::to_string)).join(" ")
}

#[test]
fn the_whole_list_tells_vietnamese_from_wxf() {
    // The pawn can step to file 4, and the cannon can go four ranks up.
    let both = "3k5/9/4P4/9/9/9/9/9/4C4/4K4 w moves";
    assert_refused(parse_game(&format!("{both} P5.4")), "ambiguous: it can be e1e5 or e7f7");
    assert_eq!(moves(&format!("{both} P5.4 Tg4.1 Tg5.1")), "e1e5 d9d8 e0e1");
    assert_eq!(moves(&format!("{both} P5.4 K4+1")), "e7f7 d9d8");
    assert_eq!(moves("startpos moves C7.1 M8.7 M8.7 M7/8"), "c3c4 h9g7 b0c2 g7h9");
    assert_eq!(moves("startpos moves C2-1"), "h2h1");
    // A slip in WXF does not become a Vietnamese move.
    assert_refused(parse_game("startpos moves H2+3 H8+7 P8-5"), "move 3");
    assert_refused(parse_game(&format!("{BOARD} w M7/8")), "put \"moves\" before it");
    let pawns = parse_position("3k5/6P2/6P2/6P2/6P2/9/9/9/9/4K4 w").unwrap();
    for (iccs, text) in [("g8g9", "Bt.1"), ("g6f6", "B33-4"), ("g5h5", "Bs-2"), ("e0e1", "Tg5.1")] {
        let mv = parse_move(&pawns, iccs).unwrap();
        assert_eq!(pawns.write_move(mv, Notation::Vietnamese).to_string(), text);
    }
}

#[test]
fn san_is_read_as_winboard_writes_it() {
    let pawns = "3k5/9/9/3P5/4P4/9/9/9/9/4K4 w moves Ke1 Kd8";
    assert_eq!(moves(&format!("{pawns} e6 Kd9 Ke0")), "e0e1 d9d8 e5e6 d8d9 e1e0");
    assert_eq!(moves(&format!("{pawns} de6 Kd7 Ke0")).split(' ').nth(2), Some("d6e6"));
    assert_eq!(moves("3k5/9/9/9/9/2E1R4/9/9/9/2E2K3 w moves E4e2 Kd8 Ke0"), "c4e2 d9d8 f0e0");
}

#[test]
fn later_moves_tell_which_of_two_pieces_moved() {
    let rooks = "3k5/9/9/9/9/7R1/9/7R1/9/4K4 w moves R2=1 K4+1";
    // Only from h2 can a rook go seven ranks up.
    assert_eq!(moves(&format!("{rooks} R2+7")), "h4i4 d9d8 h2h9");
    assert_eq!(moves(&format!("{rooks} R1+7")), "h2i2 d9d8 i2i9");
    assert_refused(parse_game(&format!("{rooks} R1+1")), "move 1, \"R2=1\", is ambiguous");
    // The readings come together again, and still differ.
    assert_refused(
        parse_game(&format!("{rooks} R1=2 K4-1 R++1")),
        "move 1, \"R2=1\", is ambiguous",
    );
    assert_refused(parse_game(&format!("{rooks} R2+7 K4+5")), "move 4, \"K4+5\", is not a legal");
}

#[test]
fn every_written_move_reads_back() {
    let mut rng = fastrand::Rng::with_seed(6);
    let materials = ["KAABBRRNNCCPPPPPKAABBRRNNCCPPPPP", "KPPPPPKPPPPP"];
    for material in materials.map(|name| name.parse::<Material>().unwrap()) {
        for _ in 0..150 {
            let position = random_position(material, &mut rng);
            for &mv in position.moves().iter() {
                for notation in
                    [Notation::Iccs, Notation::Wxf, Notation::Chinese, Notation::Vietnamese]
                {
                    let text = position.write_move(mv, notation).to_string();
                    match parse_move(&position, &text) {
                        // Alone, `P5.4` may be a pawn's move in WXF too.
                        Err(error) if notation == Notation::Vietnamese && text.starts_with('P') => {
                            assert!(error.to_string().contains("ambiguous"), "{text} in {position}")
                        }
                        found => assert_eq!(found, Ok(mv), "{text} in {position}"),
                    }
                }
            }
        }
    }
}

#[test]
fn materials_are_read_in_letters_and_in_chinese() {
    for (text, name) in [
        ("khpaakeea", "KAANPKABB"),
        ("KGGMRKH", "KAABRKN"),
        ("KN vs. KA", "KNKA"),
        ("kn-ka", "KNKA"),
        ("ＫＰｖＫＲ", "KPKR"),
        ("马兵例胜单缺象", "KNPKAAB"),
        ("雙傌必勝仕相全", "KNNKAABB"),
        ("高低兵胜双士", "KPPKAA"),
        ("两高一低兵对单士象", "KPPPKAB"),
        ("三高兵难胜炮双象", "KPPPKBBC"),
        ("单兵对单将", "KPK"),
        ("vs 卒", "KKP"),
    ] {
        assert_eq!(parse_material(text).unwrap().to_string(), name, "{text}");
    }
    for (text, reason) in [
        ("rc-r", "ambiguous"),
        ("车对双士象", "ambiguous"),
        ("KRRRK", "too many Red rooks"),
        ("KRKNK", "too many Black kings"),
        ("KR", "starts with its king"),
        ("KQK", "'Q' is not a piece"),
        ("车炮", "between the sides"),
        ("双对车", "without naming"),
        ("KRK*", "9 materials"),
    ] {
        assert_refused(parse_material(text), reason);
    }
    assert_eq!(parse_materials("KAAN*KB*").unwrap().len(), 3 * 6);
    assert_eq!(parse_materials("车*对*"), parse_materials("KR*K*"));
}

#[test]
fn no_text_panics() {
    let pieces: Vec<&str> = "/|9|k|K| |w|b|moves|%|%2F|_|+|&|?|[|]|\"|车|对|双|高|兵|平|五|前|１|\
                             h2|e10|-|.|{|(|;|#|://|startpos|[DhtmlXQ_binit]|*|v|é"
        .split('|')
        .collect();
    let mut rng = fastrand::Rng::with_seed(7);
    let position = BOARD.parse::<Position>().unwrap();
    let mut accepted = 0;
    for _ in 0..20_000 {
        let mut noise =
            || String::from_iter((0..rng.usize(..6)).map(|_| pieces[rng.usize(..pieces.len())]));
        let before = noise();
        let after = noise();
        let _ = (parse_materials(&before), parse_move(&position, &before), parse_game(&after));
        accepted += usize::from(parse_game(&format!("{before}{BOARD}{after}")).is_ok());
    }
    assert!(accepted > 1000);
}

fn rows(kind: &str) -> Vec<(String, String)> {
    let rows = records("xiangqi/inputs.tsv").into_iter().filter(|row| row["kind"] == kind);
    let rows: Vec<_> = rows.map(|row| (row["input"].clone(), row["meaning"].clone())).collect();
    assert!(!rows.is_empty(), "{kind}");
    rows
}

#[test]
#[ignore = "reads the reference material"]
fn the_reference_positions_are_read() {
    for kind in ["fen", "endgame-dtm", "endgame-wdl", "bug-report", "perft"] {
        for (input, _) in rows(kind) {
            let start = *parse_game(&input).unwrap_or_else(|e| panic!("{input}: {e}")).start();
            let black = [" b", "_b"]
                .iter()
                .any(|side| input.ends_with(side) || input.contains(&format!("{side} ")));
            assert_eq!(start.turn() == canju::Color::Black, black, "{input}");
        }
    }
    for (input, meaning) in rows("fen-invalid") {
        let culprit = meaning["reject: ".len()..].split([';', '(']).next().unwrap().trim();
        assert_refused(parse_position(&input), &culprit.replace("RED", "Red"));
    }
}

#[test]
#[ignore = "reads the reference material"]
fn the_reference_materials_are_read() {
    for (input, meaning) in rows("material").into_iter().chain(rows("material-invalid")) {
        let found = parse_materials(&input);
        if meaning.contains("refuse") || meaning.contains("typo") {
            assert!(found.is_err(), "{input}");
        } else if meaning.contains("81 tables") {
            assert_eq!(found.unwrap().len(), 81);
        } else {
            let is_name = |word: &&str| word.matches('K').count() == 2;
            let name = meaning.split([' ', ';', ',']).find(is_name).unwrap_or(&input);
            assert_eq!(found.unwrap()[0].to_string(), name, "{input}");
        }
    }
}

#[test]
#[ignore = "reads the reference material"]
fn the_reference_moves_are_read() {
    for (input, meaning) in rows("move") {
        let is_move = |word: &&str| canju::Move::from_iccs(word).is_some();
        let named = meaning.split([' ', ';', ',']).find(is_move);
        let opening = format!("{OPENING} {}", if meaning.starts_with("Black") { 'b' } else { 'w' });
        // Three rows describe a move without giving its squares.
        let (text, position, expected) = match (input.split_once(" @ "), named) {
            (Some((text, position)), Some(named)) => (text, position, named),
            (None, Some(named)) => (&*input, &*opening, named),
            _ if input == "h2e2" => (&*input, &*opening, "h2e2"),
            _ if input.contains('炮') => (&*input, "3k5/9/9/9/2C6/9/9/9/2C6/4K4 w", "c5c3"),
            _ => (&*input, "3k5/9/P1P6/P1P6/9/9/9/9/9/4K4 w", "a7b7"),
        };
        let found = parse_move(&parse_position(position).unwrap(), text);
        assert_eq!(found.map(|mv| mv.to_string()).as_deref(), Ok(expected), "{input}");
    }
}
