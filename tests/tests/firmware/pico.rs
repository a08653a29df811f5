//! The Pico's images in rp2040js: their answers and budgets, and their card, ports and restarts.

use std::sync::LazyLock;

use canju::{Metric, Position, Tablebase, Wdl};
use canju_tests::card::{self, Format};
use canju_tests::device::{LARGE, expected, large_pack, pack, positions, script, spread};
use canju_tests::pico::Pico;

static LARGE_PACK: LazyLock<(Tablebase, Vec<u8>)> = LazyLock::new(large_pack);
static CARD: LazyLock<Vec<u8>> =
    LazyLock::new(|| card::with_files(&[("CANJU.PAK", 2026, &LARGE_PACK.1)]));
static SPARE: LazyLock<Vec<u8>> = LazyLock::new(|| pack(LARGE_PACK.0.path(), &["KRKAABB"]));

/// Only the card has its table.
const CANNON: &str = "9/3k5/9/9/9/4R4/9/3r1C3/4K4/9 w";
/// The spare pack has its table too.
const ROOK: &str = "3k5/9/9/9/9/9/9/9/R8/4K4 w";

fn answer(fen: &str) -> String {
    expected(&LARGE_PACK.0, &fen.parse().unwrap(), Metric::Dtm)
}

/// Checks the answers to some positions, and gives the spread of their microseconds.
fn check_answers(pico: &mut Pico, positions: &[Position]) -> [u64; 3] {
    spread(positions.iter().map(|position| {
        assert_eq!(pico.ask(&position.to_string()), answer(&position.to_string()), "{position}");
        pico.measures().microseconds
    }))
}

/// Positions of KRCKR with one result. Its losses and its draws take the longest to answer.
fn hard_positions(result: Wdl, count: usize) -> Vec<Position> {
    let is_hard = |position: &Position| {
        position.material().men() == 5 && LARGE_PACK.0.wdl(position).unwrap() == result
    };
    let found = Vec::from_iter(
        positions(&["KRCKR"], 30 * count, 2).into_iter().filter(is_hard).take(count),
    );
    assert_eq!(found.len(), count);
    found
}

/// Asks for the best move where the clock or the history takes a search, and gives the most microseconds.
fn search_games(pico: &mut Pico) -> u64 {
    let checks =
        "3k5/9/8R/9/9/9/9/9/9/3r1K3 w|f0f1|d0d1|f1f0|d1d0|f0f1|d0d1|f1f0".replace('|', "|move ");
    let games = [
        (checks, "draw - "),
        ("2ba5/5k3/3a4b/9/9/8R/9/9/9/3K5 w - - 116 90".to_owned(), "win 29 "),
        (format!("{CANNON} - - 100 90"), " unproved"),
        // A study is under no limit.
        (format!("{CANNON}|limit 10|move f2f4"), "loss 22 "),
    ];
    let times = games.map(|(game, expected)| {
        pico.control(&format!("burst fen {game}"));
        let reply = pico.ask("best");
        assert!(reply.contains(expected), "{game}: {reply}");
        pico.measures().microseconds
    });
    times.into_iter().max().unwrap()
}

/// Every kind of request comes once with a card that has yet to be found, where the stack is deepest.
fn check_budgets(board: &str, ram: u64, sample: usize, hard: usize) {
    let mut pico = Pico::start(board, None, &[]);
    pico.insert(&CARD);
    let usual = check_answers(&mut pico, &positions(&LARGE, sample, 1));
    let [losses, draws] = [Wdl::Loss, Wdl::Draw]
        .map(|result| check_answers(&mut pico, &hard_positions(result, hard)));
    let chase = "fen 3k5/9/9/9/c8/9/9/9/1R7/4K4 w|b1a1|a5b5|a1b1|b5a5".replace('|', "|move ");
    let fragmented = Format { pieces: 128 - 8, ..Format::FRESH }.card(Some(&LARGE_PACK.1));
    for request in [
        "best",
        "moves",
        "wdl",
        "move e1e0",
        "lift e1|place e0",
        "info",
        "AQAABAAAAAAAAA",
        &(chase + "|status"),
    ] {
        pico.control("eject");
        assert!(pico.ask("new").starts_with("fen ") && pico.ask("wdl").starts_with("error "));
        pico.insert(if request == "best" { &fragmented } else { &CARD });
        let replies = pico.control(&format!("burst fen {CANNON}|{request}"));
        assert!(!replies.iter().any(|reply| reply.starts_with("error")), "{replies:?}");
    }
    let searched = search_games(&mut pico);
    let measures = pico.measures();
    println!("{board}: the longest search of a game took {searched} microseconds");
    println!(
        "{board}: {measures:?}\n  microseconds (median, 99th percentile, most): {sample} answers {usual:?}, {hard} losses {losses:?}, {hard} draws {draws:?}"
    );
    assert!(measures.fixed + measures.stack <= ram && measures.flash <= 128 << 10);
    assert!(usual[0] <= 50_000 && usual[2].max(losses[2]).max(draws[2]) <= 300_000);
}

#[test]
#[ignore = "needs rp2040js"]
fn external_the_board_answers_from_a_card_within_its_budgets() {
    check_budgets("pico", 32 << 10, 300, 20);
}

#[test]
#[ignore = "needs rp2040js"]
fn external_the_prober_answers_from_a_card_in_16_kib() {
    check_budgets("pico-probe", 16 << 10, 60, 10);
}

#[test]
#[ignore = "takes minutes"]
fn full_both_images_keep_their_budgets_on_many_losses_and_draws() {
    check_budgets("pico", 32 << 10, 300, 300);
    check_budgets("pico-probe", 16 << 10, 300, 300);
}

#[test]
#[ignore = "needs rp2040js"]
fn external_the_board_answers_from_flash() {
    let tables = &LARGE_PACK.0;
    let flash = pack(tables.path(), &["KRKAABB", "KRKR", "KRKC", "--max-size", "1920K"]);
    let mut pico = Pico::start("pico", Some(&flash), &[]);
    let times = check_answers(&mut pico, &positions(&["KRKAABB", "KRKR", "KRKC"], 300, 3));
    println!("flash: microseconds {times:?}");
}

/// Here, unlike under QEMU, bits are counted by calls to the boot ROM.
#[test]
#[ignore = "needs rp2040js"]
fn external_position_ids_are_answered_as_on_the_host() {
    use canju::bearoff::{Board, Generator, Holds, Shape, Side, Tables};
    let dir = tempfile::tempdir().unwrap();
    let path = dir.path().join("race.bearoff");
    Generator::new(Shape::one_sided(5, Holds::Both).unwrap()).write(&path).unwrap();
    let flash = pack(LARGE_PACK.0.path(), &[path.to_str().unwrap()]);
    let tables = Tables::open(&[path]).unwrap();
    let mut rng = fastrand::Rng::with_seed(7);
    let mut side = || {
        let (mut counts, points) = ([0; 5], rng.usize(1..=5));
        (0..rng.u8(1..=15)).for_each(|_| counts[rng.usize(..points)] += 1);
        Side::new(&counts).unwrap()
    };
    let mut pico = Pico::start("pico", Some(&flash), &[]);
    for _ in 0..100 {
        let board = Board::new(side(), side()).unwrap();
        let chances = tables.chances(&board).unwrap();
        let [win, gammon, loss] =
            [chances.win, chances.win_gammon, chances.lose_gammon].map(Option::unwrap);
        assert_eq!(pico.ask(&board.to_string()), format!("bearoff {win} {gammon} {loss}"));
    }
}

#[test]
#[ignore = "needs rp2040js"]
fn external_the_uf2_file_boots_and_talks_through_usb() {
    let file = tempfile::NamedTempFile::with_suffix(".uf2").unwrap();
    let path = file.path().to_str().unwrap();
    script("uf2", &[path]);
    let mut pico = Pico::start("pico", Some(&SPARE), &["--usb", "--elf", path]);
    assert_eq!(pico.ask(ROOK), answer(ROOK));
    // More than its buffers hold, in both directions.
    let moves = pico.ask("moves");
    assert!(moves.len() > 128, "{moves}");
    assert_eq!(pico.control(&format!("burst {}", ["moves"; 100].join("|"))), vec![moves; 100]);
}

/// Nothing here runs an RP2350. This holds the file to what its datasheet says that the boot ROM takes.
#[test]
#[ignore = "needs a compiler for the Pico 2"]
fn external_the_pico_2s_file_is_one_that_its_boot_rom_takes() {
    let file = tempfile::NamedTempFile::with_suffix(".uf2").unwrap();
    script("uf2", &[file.path().to_str().unwrap(), "pico2"]);
    let bytes = std::fs::read(file.path()).unwrap();
    let words = Vec::from_iter(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)));
    let (flash, count) = (0x1000_0000, words.len() as u32 / 128);
    let mut image = Vec::new();
    for (block, number) in words.chunks(128).zip(0..) {
        let place = flash + 256 * number;
        let header = [0x0a32_4655, 0x9e5d_5157, 0x2000, place, 256, number, count, 0xe48b_ff59];
        assert_eq!((&block[..8], block[127]), (&header[..], 0x0ab1_6f30));
        image.extend_from_slice(&block[8..72]);
    }
    assert!(4 * image.len() <= 128 << 10);
    // The stack's top, the first instruction, and the definition of a secure Arm program.
    assert!((0x2000_0000..=0x2008_2000).contains(&image[0]));
    assert!((flash..flash + 256 * count).contains(&image[1]) && image[1] % 2 == 1);
    let definition = [0xffff_ded3, 0x1021_0142, 0x0000_01ff, 0, 0xab12_3579];
    assert!(image[..1024].windows(5).any(|words| words == definition));
}

#[test]
#[ignore = "needs rp2040js"]
fn external_every_kind_of_card_is_read_however_slow_it_may_be() {
    let mut pico = Pico::start("pico-probe", None, &[]);
    let mut positions = hard_positions(Wdl::Loss, 4).into_iter();
    for control in ["kind sdsc", "kind version-1", "kind sdhc", "slow-card"] {
        pico.control(control);
        pico.insert(&CARD);
        check_answers(&mut pico, positions.next().as_slice());
    }
}

#[test]
#[ignore = "needs rp2040js"]
fn external_a_card_is_used_again_after_every_mishap() {
    for spare in [None, Some(&SPARE[..])] {
        let error = |fault: &str| match spare {
            None => format!("error {fault}"),
            Some(_) => format!("error missing table KRCKR (spare pack in use: {fault})"),
        };
        // Each of these needs sectors that have not been read yet.
        let mut fens =
            hard_positions(Wdl::Loss, 12).into_iter().map(|position| position.to_string());
        let mut pico = Pico::start("pico", spare, &[]);
        let mut check = |pico: &mut Pico, fault: Option<&str>| {
            let fen = fens.next().unwrap();
            assert_eq!(pico.ask(&fen), fault.map_or_else(|| answer(&fen), error));
        };
        check(&mut pico, Some("no card"));
        assert!(pico.measures().microseconds < 10_000, "an empty slot takes long to notice");
        pico.insert(&card::exfat());
        check(&mut pico, Some("the card is exFAT: format it as FAT32"));
        pico.insert(&CARD);
        check(&mut pico, None);

        pico.control("eject");
        check(&mut pico, Some("no card"));
        pico.insert(&CARD);
        check(&mut pico, None);
        // Pulled and returned between two requests.
        pico.insert(&CARD);
        check(&mut pico, None);

        pico.control("spoil 1");
        check(&mut pico, None);
        pico.control("spoil 1000");
        check(&mut pico, Some("the card sends sector 0 with a bad checksum: check its wires"));
        pico.control("spoil 0");
        check(&mut pico, None);
        pico.control("slow-wires 10000000");
        check(&mut pico, None);
        pico.control("slow-wires 25000000");
        pico.control("no-checksums");
        pico.insert(&CARD);
        check(&mut pico, None);
    }
}

#[test]
#[ignore = "needs rp2040js"]
fn external_a_late_card_is_preferred_to_flash_at_once() {
    let mut pico = Pico::start("pico", Some(&SPARE), &[]);
    let from_flash = pico.ask("info");
    pico.insert(&CARD);
    let from_card = pico.ask("info");
    assert!(
        from_flash.starts_with("info ")
            && from_card.starts_with("info ")
            && from_flash != from_card
    );
}

#[test]
#[ignore = "needs rp2040js"]
fn external_lines_that_are_sent_at_once_each_get_a_reply() {
    for board in ["pico", "pico-probe"] {
        let mut pico = Pico::start(board, None, &[]);
        pico.insert(&CARD);
        let fens = Vec::from_iter(hard_positions(Wdl::Loss, 3).iter().map(Position::to_string));
        let answers = Vec::from_iter(fens.iter().map(|fen| answer(fen)));
        assert_eq!(pico.control(&format!("burst {}", fens.join("|"))), answers);

        let flood = Vec::from_iter(fens.iter().cycle().take(45).cloned());
        let replies = pico.control(&format!("burst {}", flood.join("|")));
        let lost = "error the serial port lost part of the line";
        assert!(replies.len() == flood.len() && replies.contains(&lost.to_owned()), "{replies:?}");
        assert!(
            replies
                .iter()
                .zip(answers.iter().cycle())
                .all(|(reply, answer)| reply == answer || reply == lost)
        );
        assert_eq!(pico.ask(ROOK), answer(ROOK));
    }
}

#[test]
#[ignore = "needs rp2040js"]
fn external_a_fault_or_a_hang_ends_in_a_restart() {
    for board in ["pico", "pico-probe"] {
        let mut pico = Pico::start(board, None, &[]);
        pico.insert(&CARD);
        for mishap in ["fault", "hang"] {
            assert_eq!(pico.ask(&format!("{CANNON} - - 37 50")), answer(CANNON));
            assert_eq!(pico.control(mishap), ["ready"]);
            if board == "pico" {
                assert_eq!(
                    [pico.ask("fen"), pico.ask("clock")],
                    [&*format!("fen {CANNON}"), "clock 37 limit 120"]
                );
            }
        }
        assert_eq!(pico.ask(ROOK), answer(ROOK));
    }
}

#[test]
#[ignore = "needs rp2040js"]
fn external_a_log_that_nobody_reads_stops_nothing() {
    let mut pico = Pico::start("pico", None, &[]);
    pico.control("block-log");
    // Each of these is logged.
    for _ in 0..200 {
        assert_eq!(pico.ask(ROOK), "error no card");
    }
}

#[test]
#[ignore = "needs rp2040js"]
fn external_the_releases_packs_answer() {
    let release = |name| std::fs::read(format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let mut pico = Pico::start("pico", Some(&release("version-1/small.pak")), &[]);
    assert_eq!(pico.ask("9/4k4/9/9/9/9/P8/9/p8/3K5 w"), "draw - d0d1");
    assert_eq!(pico.ask("AwAAKAAAAAAAAA"), "bearoff 1.000000 0.000000 0.000000");
    pico.insert(&Format::FRESH.card(Some(&release("release-0.1.0/files/dtc.pak"))));
    assert_eq!(pico.ask("3k5/9/5N3/9/2b6/9/9/9/4K4/9 w"), "win 5 f7d6");
}
