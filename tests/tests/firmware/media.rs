//! The firmware's logic on what QEMU cannot stage: cards that change, ports that fail, and file
//! systems in ruins.

use std::cell::Cell;

use canju::{Metric, Position};
use canju_core::file::{PAGE_SIZE, Page};
use canju_firmware::{Either, Fat, Fault, Flash, Inbox, Medium, Received};
use canju_tests::card::{Format, Partitions, with_files};
use canju_tests::device::{Device, Disk, pack, serve};
use canju_tests::run::{arg, run};
use canju_tests::tables;

const HORSE: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w\n";
const ROOK: &str = "3k5/R8/9/9/9/9/9/9/9/4K4 b\n";

fn pack_of(material: &str) -> Vec<u8> {
    pack(&tables::shared(&["KNKB", "KRK"], Metric::Dtm), &[material])
}

/// A slot that the test can reach into. As on a real bus, a new card must be woken before it reads.
struct Slot<'a> {
    card: &'a Cell<Option<&'a [u8]>>,
    woken: Option<&'a [u8]>,
}

impl Medium for Slot<'_> {
    fn open(&mut self) -> Result<(), Fault> {
        self.woken = self.card.get();
        self.woken.map(drop).ok_or(Fault::NoCard)
    }

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault> {
        let same = |woken: &&[u8]| self.card.get().is_some_and(|card| std::ptr::eq(card, *woken));
        Disk { card: self.woken.filter(same), reads: 0 }.read(sector, into)
    }

    fn reads(&self) -> u32 {
        0
    }
}

#[test]
fn cards_can_be_changed_at_any_time() {
    let [horse, rook] = ["KNKB", "KRK"].map(|name| Format::FRESH.card(Some(&pack_of(name))));
    let steps = [
        (None, HORSE, "error no card"),
        (Some(&horse[..]), HORSE, "win 9 f7d6"),
        (Some(&horse), ROOK, "error missing table KRK"),
        (Some(&rook), ROOK, "loss 0 -"),
        (None, HORSE, "error no card"),
        (Some(&horse), "best\n", "win 9 f7d6"),
    ];
    let slot = Cell::new(None);
    let input = steps.iter().flat_map(|&(card, line, _)| {
        slot.set(card);
        line.bytes().map(Ok)
    });
    let replies = serve(&mut Fat::new(Slot { card: &slot, woken: None }), input);
    assert_eq!(replies, steps.map(|step| step.2));
}

#[test]
fn flash_serves_when_the_card_does_not() {
    let card = Format::FRESH.card(Some(&pack_of("KRK")));
    let mut flash = pack_of("KNKB");
    flash.resize(1 << 20, 0xff);
    let talk = |card, flash| {
        let mut medium = Either::new(Fat::new(Disk { card, reads: 0 }), Flash::new(flash));
        serve(&mut medium, HORSE.bytes().chain(ROOK.bytes()).map(Ok))
    };
    assert_eq!(
        talk(None, &flash),
        ["win 9 f7d6", "error missing table KRK (spare pack in use: no card)"]
    );
    assert_eq!(talk(Some(&card), &flash), ["error missing table KNKB", "loss 0 -"]);
    assert_eq!(talk(None, &[0xff; 1024]), ["error no card"; 2]);
}

#[test]
fn the_card_is_tried_again_while_flash_serves() {
    let rook = Format::FRESH.card(Some(&pack_of("KRK")));
    let empty = Format::FRESH.card(None);
    let steps = [
        (None, ROOK, "error missing table KRK (spare pack in use: no card)"),
        (Some(&rook[..]), ROOK, "loss 0 -"),
        (None, HORSE, "win 9 f7d6"),
        (
            Some(&empty),
            ROOK,
            "error missing table KRK (spare pack in use: no pack in the card's top folder)",
        ),
        (Some(&empty), HORSE, "win 9 f7d6"),
        (Some(&rook), ROOK, "loss 0 -"),
    ];
    let slot = Cell::new(None);
    let input = steps.iter().flat_map(|&(card, line, _)| {
        slot.set(card);
        line.bytes().map(Ok)
    });
    let flash = pack_of("KNKB");
    let mut medium = Either::new(Fat::new(Slot { card: &slot, woken: None }), Flash::new(&flash));
    assert_eq!(serve(&mut medium, input), steps.map(|step| step.2));
}

#[test]
fn of_several_packs_the_one_that_is_meant_is_taken() {
    let [new, old] = ["KNKB", "KRK"].map(pack_of);
    let short = &new[..new.len() / 2];
    // Windows sets a file's length before it copies the bytes.
    let hollow = [short, &vec![0; new.len() - short.len()]].concat();
    let reply =
        |files: &[(&str, u16, &[u8])]| Device::Host.talk(Some(&with_files(files)), HORSE).remove(0);
    let takes_the_new: [&[(&str, u16, &[u8])]; 6] = [
        &[("CANJU.OLD", 2026, &old), ("CANJU.PAK", 2025, &new)],
        &[("canju - Copy.pak", 2026, &old), ("canju.pak", 2025, &new)],
        &[("endings.pak.bak", 2026, &old), ("endings.pak", 2025, &new)],
        &[("a.pak", 2024, &old), ("b.pak", 2026, &new), ("c.pak", 2025, &old)],
        &[("CANJU.PAK", 2026, short), ("other", 2025, &new)],
        &[("CANJU.PAK", 2026, &hollow), ("a.pak", 2026, short), ("other", 2025, &new)],
    ];
    for (number, files) in takes_the_new.into_iter().enumerate() {
        assert_eq!(reply(files), "win 9 f7d6", "card {number}");
    }
    assert_eq!(
        reply(&[("CANJU.OLD", 2025, &old), ("CANJU.PAK", 2026, &hollow)]),
        "error missing table KNKB (spare pack in use: the card's first pack is damaged or half copied)"
    );
}

#[test]
fn the_parts_of_a_pack_are_read_as_one_under_any_names() {
    let dir = tempfile::tempdir().unwrap();
    let split = |material: &str| {
        let out = dir.path().join(format!("{material}.PAK"));
        let arguments = ["pack", material, "KNKB", "--part-size", "8K", "--out", arg(&out)];
        let report = run(
            tables::shared(&["KNKB", "KRK"], Metric::Dtm),
            &[&arguments[..], &["--json"]].concat(),
        );
        let files = report.ok().objects()[0]["files"].as_array().unwrap().clone();
        Vec::from_iter(files.iter().map(|file| std::fs::read(file.as_str().unwrap()).unwrap()))
    };
    let (parts, others) = (split("KRK"), split("KNK"));
    assert!(parts.len() > 2 && others.len() > 1);
    let names = Vec::from_iter((0..99).map(|number| format!("copy {number}.bin")));
    let answers = |files: &[&Vec<u8>]| {
        let files =
            Vec::from_iter(names.iter().zip(files).map(|(name, &it)| (&**name, 2026, &it[..])));
        Device::Host.talk(Some(&with_files(&files)), format!("{HORSE}{ROOK}"))
    };
    let whole = answers(&[&pack(&tables::shared(&["KNKB", "KRK"], Metric::Dtm), &["KNKB", "KRK"])]);
    assert!(whole.iter().all(|reply| !reply.starts_with("error")), "{whole:?}");
    assert_eq!(answers(&Vec::from_iter(others[1..].iter().chain(parts.iter().rev()))), whole);

    // Another pack's parts do not stand in for missing ones.
    let replies = answers(&Vec::from_iter(parts[..1].iter().chain(&others[1..])));
    assert!(replies.iter().any(|reply| reply.contains("a part of it is missing")), "{replies:?}");
    assert!(replies.iter().zip(&whole).all(|(it, right)| it == right || it.starts_with("error")));
}

#[test]
fn an_echo_of_the_greeting_is_no_request() {
    let replies = Device::Host.talk(None, "ready\r\nclock\nready\n");
    assert!(
        matches!(&replies[..], [clock, error] if clock.starts_with("clock") && error.starts_with("error"))
    );
}

#[test]
fn however_an_inbox_overflows_each_line_is_whole_or_is_reported() {
    let mut outcomes = [0; 2];
    for seed in 0..500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let lines = Vec::from_iter(
            (0..20).map(|number| format!("{number}{}", "x".repeat(rng.usize(..30)))),
        );
        let input: String = lines
            .iter()
            .map(|line| line.clone() + rng.choice(["\n", "\r\n", "\n \n"]).unwrap())
            .collect();
        let mut inbox = Inbox::<32>::EMPTY;
        let mut taken = Vec::new();
        for byte in input.bytes() {
            inbox.push(Received::Byte(byte));
            let count = if rng.u8(..20) == 0 { rng.usize(..50) } else { 0 };
            taken.extend(std::iter::from_fn(|| inbox.pop()).take(count));
        }
        taken.extend(std::iter::from_fn(|| inbox.pop()));
        let letter =
            |received| if let Received::Byte(byte) = received { char::from(byte) } else { '?' };
        let taken: String = taken.into_iter().map(letter).collect();
        let taken = Vec::from_iter(taken.split_whitespace());
        assert_eq!(taken.len(), lines.len(), "{taken:?}");
        for (taken, line) in taken.into_iter().zip(&lines) {
            assert!(taken == line || taken.ends_with('?'), "{taken} for {line}");
            outcomes[usize::from(taken == line)] += 1;
        }
    }
    assert!(outcomes.iter().all(|&count| count > 1000), "{outcomes:?}");
}

#[test]
fn a_line_that_lost_bytes_is_not_believed() {
    let (start, end) = HORSE.split_at(HORSE.len() - 3);
    let overrun = [Err(embedded_io::ErrorKind::Other)];
    let input =
        start.bytes().map(Ok).chain(overrun).chain(end.bytes().chain(HORSE.bytes()).map(Ok));
    let replies = serve(&mut Flash::new(&pack_of("KNKB")), input);
    assert_eq!(replies, ["error the serial port lost part of the line", "win 9 f7d6"]);
}

#[test]
fn the_last_256_moves_can_be_taken_back() {
    let mut line: Vec<Position> = vec!["3k5/9/9/9/2b6/9/9/9/4K4/5A3 w".parse().unwrap()];
    let mut input = format!("fen {}\n", line[0]);
    let mut rng = fastrand::Rng::with_seed(1);
    for ply in 0..300 {
        let mv = *rng.choice(line[ply].moves().iter()).unwrap();
        input += &format!("move {mv}\n");
        line.push(line[ply].after(mv));
    }
    let replies = Device::Host.talk(None, input + &"undo\n".repeat(257) + "fen\nquit\nfen\n");
    assert!(replies[1..=300].iter().all(|reply| reply == "ok draw"));
    assert_eq!(replies[557..], ["error no move to take back", &format!("fen {}", line[44])]);
}

/// Notes which sectors are read.
struct Spy<'a>(Disk<'a>, &'a mut Vec<u32>);

impl Medium for Spy<'_> {
    fn open(&mut self) -> Result<(), Fault> {
        self.0.open()
    }

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), Fault> {
        self.1.push(sector);
        self.0.read(sector, into)
    }

    fn reads(&self) -> u32 {
        self.0.reads()
    }
}

#[test]
fn a_ruined_file_system_gives_the_answer_or_an_error() {
    let pack = pack_of("KNKB");
    let mut rng = fastrand::Rng::with_seed(2);
    let mut causes = std::collections::BTreeSet::new();
    for (fat32, partitions) in
        [(false, Partitions::Mbr), (true, Partitions::Guid), (true, Partitions::None)]
    {
        let mut card = Format { fat32, partitions, pieces: 3 }.card(Some(&pack));
        let mut sectors = Vec::new();
        Fat::new(Spy(Disk { card: Some(&card), reads: 0 }, &mut sectors)).open().unwrap();
        for _ in 0..3000 {
            let within = if rng.bool() { rng.u32(..48) } else { rng.u32(..PAGE_SIZE as u32 - 4) };
            let at = *rng.choice(&sectors).unwrap() as usize * PAGE_SIZE + within as usize;
            let field = at..at + rng.u32(1..=4) as usize;
            let saved = card[field.clone()].to_vec();
            card[field.clone()].fill([0, 0xff, 2, rng.u8(..)][rng.u8(..4) as usize]);
            let replies = Device::Host.talk(Some(&card), HORSE);
            assert!(replies[0] == "win 9 f7d6" || replies[0].starts_with("error "), "{replies:?}");
            causes.extend(replies);
            card[field].copy_from_slice(&saved);
        }
    }
    for cause in [
        "the card's file system is damaged",
        "no pack in the card's top folder",
        "no FAT16 or FAT32 file system on the card",
    ] {
        assert!(causes.contains(&format!("error {cause}")), "{cause} is not among {causes:?}");
    }
}
