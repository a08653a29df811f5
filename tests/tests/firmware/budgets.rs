//! The Cortex-M image under QEMU, on real tables: its answers, and what they cost.

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use canju::{Color, Material, Metric, Move, Outcome, Position, Tablebase, Wdl};
use canju_tests::card::Format;
use canju_tests::device::{
    Device, LARGE, cost, emulate, emulator, expected, large_pack, pack, positions, script, spread,
};
use canju_tests::plain::random_position;
use canju_tests::tables;

const RAM: u64 = 32 << 10;
const FLASH: u64 = 128 << 10;

static TABLES: LazyLock<Tablebase> =
    LazyLock::new(|| Tablebase::open(tables::large(&LARGE, Metric::Dtm)).unwrap());
static PACK: LazyLock<Vec<u8>> = LazyLock::new(|| pack(TABLES.path(), &LARGE));

/// The flash and the static RAM of an image.
fn sizes(elf: &str) -> [u64; 2] {
    let output = Command::new("size").arg(elf).output().expect("binutils' size");
    let text = String::from_utf8(output.stdout).unwrap();
    let mut numbers = text.split_whitespace().filter_map(|word| word.parse::<u64>().ok());
    let [text, data, bss] = [(); 3].map(|()| numbers.next().unwrap());
    [text + data, data + bss]
}

/// Checks the emulated image's memory, given its deepest stack.
fn check_memory(stack: u64) {
    let elf = std::env::var("CANJU_FIRMWARE").unwrap_or_else(|_| script("build", &["lm3s6965evb"]));
    let [flash, fixed] = sizes(&elf);
    println!("  flash {flash}, RAM {} = static {fixed} + stack {stack}", fixed + stack);
    assert!(stack > 0 && fixed + stack <= RAM && flash <= FLASH);
}

/// Checks the answers to some positions against the host's, and their cost against the budgets.
fn check_answers(title: &str, pack: &[u8], positions: &[Position]) {
    let input: String = positions.iter().map(|position| format!("{position}\ncost\n")).collect();
    let replies = emulate(None, Some(pack), input.as_bytes());
    assert_eq!(replies.len(), 2 * positions.len());
    for (position, replies) in positions.iter().zip(replies.chunks(2)) {
        assert_eq!(replies[0], expected(&TABLES, position, Metric::Dtm), "{position}");
    }
    let costs: Vec<_> = replies.chunks(2).map(|replies| cost(&replies[1])).collect();
    let [reads, instructions, stack] = [0, 1, 2].map(|i| spread(costs.iter().map(|cost| cost[i])));
    println!("{title}: {} answers from a pack of {} bytes", positions.len(), pack.len());
    println!("  median, 99th percentile, most: reads {reads:?}, instructions {instructions:?}");
    assert!((1..=300).contains(&reads[0]) && reads[1] <= 3000);
    assert!((1..=200_000_000).contains(&instructions[1]));
    // A sector cannot cross the bus in fewer instructions than it has bytes.
    assert!(costs.iter().all(|cost| cost[1] >= 512 * cost[0]));
    check_memory(stack[2]);
}

#[test]
#[ignore = "needs QEMU"]
fn external_answers_equal_the_hosts_within_the_budgets() {
    let positions = positions(&LARGE, 2000, 1);
    for name in LARGE {
        let material: Material = name.parse().unwrap();
        for kind in
            [material, material.swapped()].into_iter().flat_map(|m| Color::ALL.map(|c| (m, c)))
        {
            assert!(positions.iter().any(|at| (at.material(), at.turn()) == kind), "{kind:?}");
        }
    }
    check_answers("sample", &PACK, &positions);
}

#[test]
#[ignore = "needs QEMU"]
fn external_stored_wins_give_the_same_answers() {
    let pack = pack(TABLES.path(), &[LARGE[0], LARGE[1], "--wins"]);
    check_answers("sample, --wins", &pack, &positions(&LARGE, 2000, 1));
}

/// On a card with the longest chains and a pack in many pieces, with seeks in both directions.
#[test]
#[ignore = "needs QEMU"]
fn external_a_result_takes_at_most_four_reads() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut input = String::new();
    let mut open = Vec::new();
    let mut wanted = Vec::new();
    for name in ["KRKAABB", "KRCKR", "KRKAAB", "KRKR", "KRKC", "KRCKR"] {
        let mut turns = Vec::new();
        for _ in 0..250 {
            let position = random_position(name.parse().unwrap(), &mut rng);
            writeln!(input, "wdl {position}\ncost").unwrap();
            wanted.push(format!("wdl {}", TABLES.wdl(&position).unwrap()));
            // The first probe for each side to move opens the table.
            open.push(turns.contains(&position.turn()));
            turns.push(position.turn());
        }
    }
    let card = Format { pieces: 100, ..Format::FRESH }.card(Some(&PACK));
    let replies = Device::Qemu.talk(Some(&card), input);
    assert!(replies.iter().step_by(2).eq(&wanted));
    let costs = |wanted: bool| {
        let costs = replies.chunks(2).zip(&open).skip(1).filter(move |(_, open)| **open == wanted);
        costs.map(|(replies, _)| cost(&replies[1]))
    };
    let [reads, instructions] = [0, 1].map(|i| spread(costs(true).map(|cost| cost[i])));
    let opening = spread(costs(false).map(|cost| cost[0]))[2];
    println!("results: reads {reads:?}, instructions {instructions:?}; opening a table {opening}");
    assert!((1..=4).contains(&reads[2]));
}

/// Both sides take the firmware's advice, one line at a time, as a board would.
#[test]
#[ignore = "needs QEMU"]
fn external_a_won_game_is_played_to_its_end() {
    let mut rng = fastrand::Rng::with_seed(3);
    let won = |position: Position| match TABLES.outcome(&position, Metric::Dtm).unwrap() {
        Outcome::Win(plies) if position.turn() == Color::Red => Some((plies, position)),
        _ => None,
    };
    let sample = (0..5000).filter_map(|_| won(random_position("KRCKR".parse().unwrap(), &mut rng)));
    let (plies, mut position) = sample.max_by_key(|won| won.0).unwrap();

    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &*PACK).unwrap();
    let mut command = emulator(&[file.path().as_os_str()]);
    let mut board = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut port = board.stdin.take().unwrap();
    let mut lines = BufReader::new(board.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "ready");
    let mut ask = |request: &str| {
        writeln!(port, "{request}").unwrap();
        lines.next().unwrap()
    };

    let mut answer = ask(&position.to_string());
    let mut played = 0;
    let mut reads = Vec::new();
    while let Some(mv) = Move::from_iccs(answer.rsplit(' ').next().unwrap()) {
        assert_eq!(answer, expected(&TABLES, &position, Metric::Dtm), "{position}");
        reads.push(cost(&ask("cost"))[0]);
        let result = if position.turn() == Color::Red { Wdl::Win } else { Wdl::Loss };
        assert_eq!(ask(&format!("move {mv}")), format!("ok {result}"));
        (position, played) = (position.play(mv).unwrap(), played + 1);
        assert!(played <= 1000, "the game does not end");
        answer = ask("best");
    }
    assert_eq!((&*answer, position.turn()), ("loss 0 -", Color::Black));
    assert!(position.moves().is_empty() && played >= plies && plies > 20);
    assert_eq!(ask("fen"), format!("fen {position}"));
    println!(
        "game: a win in {plies} took {played} plies, with reads {:?}",
        spread(reads.into_iter())
    );
    drop(port);
    assert_eq!(lines.next(), None);
    assert!(board.wait().unwrap().success());
}

/// The stack is deepest when a request is the one that has to find the pack, so each comes first.
#[test]
#[ignore = "needs QEMU"]
fn external_every_request_fits_in_ram() {
    let (_, pack) = large_pack();
    let is_lost = |position: &Position| {
        TABLES.wdl(position).unwrap() == Wdl::Loss && !position.moves().is_empty()
    };
    let lost = positions(&["KRCKR"], 200, 4).into_iter().find(is_lost).unwrap();
    let stack = |request: &str| {
        let replies =
            emulate(None, Some(&pack), format!("fen {lost}\n{request}\ncost\n").as_bytes());
        assert!(!replies[1].starts_with("error"), "{request}: {replies:?}");
        cost(&replies[2])[2]
    };
    let play = format!("move {}", lost.moves()[0]);
    let deepest = ["best", "moves", "wdl", &play, "status", "info", "AQAABAAAAAAAAA"]
        .map(stack)
        .into_iter()
        .max()
        .unwrap();
    println!("each request first:");
    check_memory(deepest);
}

#[test]
#[ignore = "needs QEMU"]
fn external_a_pack_in_flash_answers() {
    let pack = pack(TABLES.path(), &["KRKAA", "--max-size", "128K"]);
    let positions = positions(&["KRKAA"], 50, 5);
    let input: String = positions.iter().map(|position| format!("{position}\n")).collect();
    let answers: Vec<_> = positions.iter().map(|at| expected(&TABLES, at, Metric::Dtm)).collect();
    assert_eq!(emulate(Some("--flash"), Some(&pack), input.as_bytes()), answers);
}
