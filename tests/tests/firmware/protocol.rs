//! The serial protocol and every mishap of card and line. Each test runs on the firmware's logic,
//! and again, under `external_`, on the Cortex-M image.

use std::fmt::Write;
use std::sync::LazyLock;

use canju::{Metric, Move, Position, Tablebase, Wdl, bearoff};
use canju_core::file::PAGE_SIZE;
use canju_tests::card::{self, Format, Partitions};
use canju_tests::device::{Device, cost, expected, pack, positions};
use canju_tests::tables;

const MATERIALS: [&str; 3] = ["KNKB", "KRKR", "KNKP"];

const WON: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";
const WON_ANSWER: &str = "win 9 f7d6";
/// It has no attacker, so it is answered without any table.
const DEAD: &str = "3k5/9/9/9/2b6/9/9/9/4K4/9 w";
const DEAD_ANSWER: &str = "draw - e1e0";

static TABLES: LazyLock<Tablebase> =
    LazyLock::new(|| Tablebase::open(tables::shared(&MATERIALS, Metric::Dtm)).unwrap());
static PACK: LazyLock<Vec<u8>> = LazyLock::new(|| pack(TABLES.path(), &MATERIALS));
static CARD: LazyLock<Vec<u8>> = LazyLock::new(|| Format::FRESH.card(Some(&PACK)));

macro_rules! on_both {
    ($($test:ident),* $(,)?) => {
        mod host {
            $(#[test] fn $test() { super::$test(super::Device::Host) })*
        }
        mod external_qemu {
            $(#[test] #[ignore = "needs QEMU"] fn $test() { super::$test(super::Device::Qemu) })*
        }
    };
}

on_both!(
    answers_equal_the_hosts_in_every_kind_of_pack,
    a_game_is_entered_judged_and_taken_back,
    a_whole_game_needs_no_table,
    hints_begin_where_a_table_applies,
    every_moves_result_is_listed,
    position_ids_are_answered,
    the_pack_is_found_on_every_kind_of_card,
    a_card_that_cannot_serve_says_why,
    a_result_takes_few_reads_wherever_it_lies,
    a_damaged_page_is_never_a_wrong_answer,
    a_missing_table_is_named,
    bad_lines_are_refused_and_the_next_is_answered,
);

/// Sends each request, and checks that it gets the reply beside it.
fn converse(device: Device, card: Option<&[u8]>, script: &[(&str, &str)]) {
    let input: String = script.iter().map(|(request, _)| format!("{request}\n")).collect();
    let replies = device.talk(card, input);
    let got: Vec<_> = script.iter().zip(&replies).map(|(line, reply)| (line.0, &**reply)).collect();
    assert_eq!(got, script);
    assert_eq!(replies.len(), script.len());
}

/// Seeded requests, and the host's answers to them.
fn sample(count: usize, metric: Metric) -> (String, Vec<String>) {
    let positions = positions(&MATERIALS, count, 4);
    let input = positions.iter().map(|position| format!("{position}\n")).collect();
    (input, positions.iter().map(|position| expected(&TABLES, position, metric)).collect())
}

fn answers_equal_the_hosts_in_every_kind_of_pack(device: Device) {
    for metric in [Metric::Dtm, Metric::Dtc] {
        let dir = tables::shared(&MATERIALS, metric);
        let (input, answers) = sample(150, metric);
        for wins in [&[][..], &["--wins"]] {
            let pack =
                pack(&dir, &[&MATERIALS, &["--metric", &metric.to_string()][..], wins].concat());
            let replies = device.talk(Some(&Format::FRESH.card(Some(&pack))), &input);
            assert_eq!(replies, answers, "{metric} {wins:?}");
        }
    }
}

fn a_game_is_entered_judged_and_taken_back(device: Device) {
    let opening = "fen rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w";
    let missing = "unchecked missing table KAABBRRNNCCPPPPPKAABBRRNNCCPPPPP";
    let capture = "fen 3k5/9/9/9/9/9/9/r8/8R/5K3 w";
    let info = format!("info canju {} protocol 1 metric dtm files 12", env!("CARGO_PKG_VERSION"));
    let script = [
        ("best", "error no position: send a FEN first"),
        ("move f7d6", "error no position: send a FEN first"),
        ("info", &info),
        (WON, WON_ANSWER),
        ("undo", "error no move to take back"),
        ("move f7f8", "error illegal move f7f8"),
        ("move f7", "error a move is written in ICCS, as in: move h2e2"),
        ("move e1e0", "blunder win draw"),
        ("wdl", "wdl draw"),
        ("undo", "undone e1e0"),
        ("move F7D6", "ok win"),
        ("wdl", "wdl loss"),
        (&format!("wdl {DEAD}"), "wdl draw"),
        ("fen", "fen 3k5/9/9/3N5/2b6/9/9/9/4K4/9 b"),
        ("undo", "undone f7d6"),
        ("best", WON_ANSWER),
        ("undo 2", "error nothing may follow that command"),
        (capture, capture),
        ("move i1e1", "ok draw"),
        ("undo", "undone i1e1"),
        ("move i1a1", "blunder draw loss"),
        ("move a2a1", "ok win"),
        ("undo", "undone a2a1"),
        ("fen", "fen 3k5/9/9/9/9/9/9/r8/R8/5K3 b"),
        (
            "fen 3k5/3R5/3N5/9/9/9/9/9/9/3KK4 b",
            "error illegal position: the Red king on e0 is one too many: a side has at most 1",
        ),
        ("undo", "undone i1a1"),
        ("3k5/R8/9/9/9/9/9/9/9/4K4 b", "loss 0 -"),
        ("moves", "moves"),
        (opening, opening),
        ("move h2e2", missing),
        ("undo", "undone h2e2"),
        ("fen", opening),
    ];
    converse(device, Some(&CARD), &script);
}

fn a_whole_game_needs_no_table(device: Device) {
    let opening = "fen rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w";
    let script = [
        ("status", "error no position: send a FEN first"),
        ("legal b0", "error no position: send a FEN first"),
        ("lift b0", "error no position: send a FEN first"),
        ("new", opening),
        ("legal b0", "legal b0 a2 c2"),
        ("legal b9", "legal b9"),
        ("legal", "error a square is written a0 to i9, as in: moves h2"),
        ("status", "status playing"),
        ("move h2e2", "unchecked no card"),
        ("clock", "clock 1 limit 120"),
        ("limit 1", "clock 1 limit 1"),
        ("status", "status limit draw"),
        ("limit 0", "clock 1 limit -"),
        ("status", "status playing"),
        ("limit -1", "error a limit is a number of plies, or 0 for none, as in: limit 100"),
        ("limit 120", "clock 1 limit 120"),
    ];
    converse(device, None, &script);

    let endings = [
        ("3k5/9/9/9/9/9/9/9/R8/4K4 w", "a1a9", "check"),
        ("3k5/9/9/9/9/9/9/9/R8/4K4 w", "a1d1", "checkmate red"),
        ("3k5/9/9/9/9/9/9/9/R8/4K4 w", "a1a8", "stalemate red"),
        ("3k5/9/9/9/9/9/9/9/R8/4K4 w - - 118 80", "a1a2", "playing"),
        ("3k5/9/9/9/9/9/9/9/R8/4K4 w - - 119 80", "a1a2", "limit draw"),
        ("3k5/9/9/9/9/9/9/9/R8/4K4 w - - 119 80", "a1d1", "checkmate red"),
        ("3k5/3R5/9/9/9/9/9/9/9/5K3 b", "d9d8", "material draw"),
        ("4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w", "i8i9 e9e8 i9i8 e8e9", "playing"),
        (
            "4k4/8R/9/9/9/9/9/9/9/rrBA1K3 w",
            "i8i9 e9e8 i9i8 e8e9 i8i9 e9e8 i9i8 e8e9",
            "repetition black",
        ),
        // A rook chases a cannon for ever.
        (
            "3k5/9/9/9/c8/9/9/9/1R7/4K4 w",
            "b1a1 a5b5 a1b1 b5a5 b1a1 a5b5 a1b1 b5a5",
            "repetition black",
        ),
        (&opening[4..], "b0c2 b9c7 c2b0 c7b9 b0c2 b9c7 c2b0 c7b9", "repetition draw"),
    ];
    let mut input = String::new();
    for (fen, moves, _) in endings {
        let moves: String = moves.split(' ').map(|mv| format!("move {mv}\n")).collect();
        writeln!(input, "fen {fen}\n{moves}status").unwrap();
    }
    let replies = device.talk(None, input);
    assert!(!replies.iter().any(|reply| reply.starts_with("error")), "{replies:?}");
    let statuses = replies.iter().filter_map(|reply| reply.strip_prefix("status "));
    assert_eq!(Vec::from_iter(statuses), endings.map(|ending| ending.2));
}

fn hints_begin_where_a_table_applies(device: Device) {
    let start = "fen 3k5/9/5N3/9/2b6/9/9/4p4/4K4/9 w";
    let script = [
        (start, start),
        ("lift e2", "pending e2"),
        ("lift e1", "pending e1 e2"),
        ("place e2", "move e1e2 unchecked missing table KNKBP"),
        ("wdl", "wdl draw"),
        (WON, WON_ANSWER),
        ("lift e1", "pending e1"),
        ("place e0", "move e1e0 blunder win draw"),
        ("lift e0", "pending e0"),
        ("place e1", "pending undone e1e0"),
        ("lift f7", "pending f7"),
        ("place d6", "move f7d6 ok win"),
    ];
    converse(device, Some(&CARD), &script);
}

fn every_moves_result_is_listed(device: Device) {
    let mut input = String::new();
    let mut wanted = Vec::new();
    for position in positions(&MATERIALS, 60, 5) {
        let answer = TABLES.probe(&position, Metric::Dtm).unwrap();
        let king = position.king(position.turn());
        let list = |only_king: bool| {
            let moves = position.moves().into_iter().filter(|mv| !only_king || mv.from == king);
            moves.fold("moves".to_owned(), |line, mv| {
                let ranked = answer.moves().iter().find(|ranked| ranked.mv == mv).unwrap();
                format!("{line} {mv}:{}", ranked.outcome.wdl())
            })
        };
        writeln!(input, "fen {position}\nmoves\nmoves {king}").unwrap();
        wanted.extend([format!("fen {position}"), list(false), list(true)]);
    }
    assert_eq!(device.talk(Some(&CARD), input), wanted);
}

fn position_ids_are_answered(device: Device) {
    use bearoff::{Board, Cube, Generator, Holds, Shape, Side, Tables};
    let dir = tempfile::tempdir().unwrap();
    let shapes = [Shape::two_sided(4, 4, Cube::Cubeless), Shape::one_sided(4, Holds::Both)];
    let paths = shapes.map(|shape| {
        let (shape, path) = (shape.unwrap(), dir.path().join(shape.unwrap().to_string()));
        Generator::new(shape).write(&path).unwrap();
        path.to_str().unwrap().to_owned()
    });
    let card = Format::FRESH.card(Some(&pack(TABLES.path(), &[&paths[0], "KNKB", &paths[1]])));
    let tables = Tables::open(&paths).unwrap();
    let mut rng = fastrand::Rng::with_seed(6);
    let mut side = || {
        let mut counts = [0; 4];
        (0..[1, 3, 4, 9, 15, 15][rng.u8(..6) as usize])
            .for_each(|_| counts[rng.u8(..4) as usize] += 1);
        Side::new(&counts).unwrap()
    };
    let mut script = vec![(WON.to_owned(), WON_ANSWER.to_owned())];
    for _ in 0..100 {
        let board = Board::new(side(), side()).unwrap();
        let chances = tables.chances(&board).unwrap();
        let [win, gammon, loss] =
            [chances.win, chances.win_gammon, chances.lose_gammon].map(Option::unwrap);
        script.push((board.to_string(), format!("bearoff {win} {gammon} {loss}")));
    }
    let far = Board::new(Side::new(&[0, 0, 0, 0, 0, 2]).unwrap(), side()).unwrap().to_string();
    let mut script: Vec<_> = script.iter().map(|(request, reply)| (&**request, &**reply)).collect();
    script.extend([
        (&*far, "error no table holds the position"),
        ("4HPwATDgc/ABMA", "error the position has contact, and the tables hold only races"),
        ("4HPwATDgc/ABM!", "error a Position ID is 14 letters, digits, + and / signs"),
        ("best", WON_ANSWER),
    ]);
    converse(device, Some(&card), &script);
}

fn the_pack_is_found_on_every_kind_of_card(device: Device) {
    let (input, answers) = sample(40, Metric::Dtm);
    let kinds = [
        (false, Partitions::Mbr, 1),
        (false, Partitions::None, 20),
        (true, Partitions::None, 1),
        (true, Partitions::Guid, 2),
        (true, Partitions::Mbr, 120),
    ];
    for (fat32, partitions, pieces) in kinds {
        let format = Format { fat32, partitions, pieces };
        assert_eq!(device.talk(Some(&format.card(Some(&PACK))), &input), answers, "{format:?}");
    }
}

fn a_card_that_cannot_serve_says_why(device: Device) {
    let changed = |at: usize| {
        let mut pack = PACK.clone();
        pack[at] += 1;
        Format::FRESH.card(Some(&pack))
    };
    let table = std::fs::read(TABLES.path().join("KNKB.wdl")).unwrap();
    // Pages after the end of a pack are ignored, and here make it long enough to shatter.
    let shattered = Format { pieces: 400, ..Format::FRESH }.card(Some(&PACK.repeat(8)));
    let cards = [
        (None, "no card"),
        (Some(vec![0; card::SIZE]), "no FAT16 or FAT32 file system on the card"),
        (Some(card::exfat()), "the card is exFAT: format it as FAT32"),
        (Some(Format::FRESH.card(None)), "no pack in the card's top folder"),
        (Some(Format::FRESH.card(Some(&table))), "no pack in the card's top folder"),
        (
            Some(Format::FRESH.card(Some(&PACK[..3 * PAGE_SIZE]))),
            "the pack is cut short, or a part of it is missing",
        ),
        (Some(changed(8)), "damaged pack: it has format version 2, and this release reads 1"),
        (Some(changed(100)), "damaged pack: page 0 fails its checksum"),
        (Some(changed(PAGE_SIZE)), "damaged pack: page 1 fails its checksum"),
        (
            Some(shattered),
            "the pack is fragmented into more than 128 pieces: format the card and copy it again",
        ),
    ];
    for (card, cause) in cards {
        let error = format!("error {cause}");
        converse(device, card.as_deref(), &[(WON, &error), (DEAD, DEAD_ANSWER), (WON, &error)]);
    }
}

fn a_result_takes_few_reads_wherever_it_lies(device: Device) {
    let card = Format { pieces: 100, ..Format::FRESH }.card(Some(&PACK));
    let is_rooks = |position: &Position| position.material().to_string() == "KRKR";
    let positions = positions(&["KRKR"], 300, 7).into_iter().filter(is_rooks);
    // The pack stays mapped through an error.
    let missing = "wdl 3k5/9/9/9/9/9/9/9/C8/4K4 w";
    let input: String = positions.map(|at| format!("{missing}\nwdl {at}\ncost\n")).collect();
    let replies = device.talk(Some(&card), input);
    let reads: Vec<_> = replies.chunks(3).map(|replies| cost(&replies[2])[0]).collect();
    assert!(replies.chunks(3).all(|replies| replies[1].starts_with("wdl ")));
    assert!(reads[0] > 0 && reads[1..].iter().all(|&reads| reads <= 4), "{reads:?}");
}

fn names_a_drawing_move(reply: &str, fen: &str) -> bool {
    let mv = reply.strip_prefix("draw - ").and_then(Move::from_iccs);
    let next = mv.and_then(|mv| fen.parse::<Position>().unwrap().play(mv));
    next.is_some_and(|next| TABLES.wdl(&next).unwrap() == Wdl::Draw)
}

fn a_damaged_page_is_never_a_wrong_answer(device: Device) {
    let (input, answers) = sample(150, Metric::Dtm);
    let mut rng = fastrand::Rng::with_seed(8);
    let pages = (PACK.len() / PAGE_SIZE) as u32;
    let mut refused = 0;
    let mut recovered = 0;
    for round in 0..6 {
        let mut pack = PACK.clone();
        for _ in 0..3 {
            let [a, b] = [(); 2].map(|()| rng.u32(2..pages) as usize);
            let pages = pack.as_chunks_mut::<PAGE_SIZE>().0;
            match round % 3 {
                0 => pages[a][rng.u32(..PAGE_SIZE as u32) as usize] ^= 1 << rng.u8(..8),
                1 => pages[a].fill(0),
                _ => pages.swap(a, b),
            }
        }
        let replies = device.talk(Some(&Format::FRESH.card(Some(&pack))), &input);
        assert_eq!(replies.len(), answers.len());
        let is_error = |reply: &String| reply.starts_with("error damaged pack, in the ");
        for ((reply, answer), fen) in replies.iter().zip(&answers).zip(input.lines()) {
            // A page that only hides a trap is no error.
            let draws_too = answer.starts_with("draw ") && names_a_drawing_move(reply, fen);
            assert!(reply == answer || draws_too || is_error(reply), "{reply:?} for {answer:?}");
        }
        refused += replies.iter().filter(|reply| is_error(reply)).count();
        recovered +=
            replies.windows(2).filter(|two| is_error(&two[0]) && !is_error(&two[1])).count();
    }
    assert!(refused > 0 && recovered > 0, "{refused} refused, {recovered} recovered");
}

fn a_missing_table_is_named(device: Device) {
    let cannon = "3k5/9/9/9/9/9/9/9/c8/4K4 b";
    let error = "error missing table KCK";
    let race = ("AQAABAAAAAAAAA", "error no table holds the position");
    let script = [(cannon, error), ("moves", error), ("wdl", error), race, (WON, WON_ANSWER)];
    converse(device, Some(&CARD), &script);
}

fn bad_lines_are_refused_and_the_next_is_answered(device: Device) {
    let long = WON.repeat(200);
    let longest = format!("{WON:160}");
    let script = [
        (&*long, "error the line is longer than 160 characters"),
        (&longest, WON_ANSWER),
        (&format!("{longest} "), "error the line is longer than 160 characters"),
        (&format!("\0{WON}"), "error the line is not printable ASCII"),
        ("车炮", "error the line is not printable ASCII"),
        ("3k5/9/9 w", "error a FEN has 10 ranks separated by '/', and this one has 3"),
        ("moves z9", "error a square is written a0 to i9, as in: moves h2"),
        (&format!("\r\n \t\n\t{WON} - - 0 1\r"), WON_ANSWER),
    ];
    converse(device, Some(&CARD), &script);

    let mut rng = fastrand::Rng::with_seed(9);
    let mut input: Vec<u8> = (0..=255).chain((0..8000).map(|_| rng.u8(..))).collect();
    input.extend((0..4000).map(|_| *rng.choice(b"3k5/9/9/9/RNKw \n").unwrap()));
    // The last line needs no ending.
    input.extend(format!("\n{WON}").bytes());
    let lines = input
        .split(|byte| b"\r\n".contains(byte))
        .filter(|line| !line.iter().all(|byte| b" \t".contains(byte)));
    let mut replies = device.talk(Some(&CARD), &input);
    assert_eq!(replies.len(), lines.count());
    assert_eq!(replies.pop().unwrap(), WON_ANSWER);
    let is_text = |reply: &str| reply.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    assert!(replies.iter().all(|reply| reply.starts_with("error ") && is_text(reply)));
}
