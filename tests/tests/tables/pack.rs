//! `canju pack`, and reading packs on the host and through the core.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use canju::{Error, Material, Metric, Position, Tablebase};
use canju_core::file::{PAGE_SIZE, Sector, page};
use canju_core::pack::{Bay, Pack, PackError};
use canju_core::xiangqi::probe;
use canju_tests::device::{pack, positions};
use canju_tests::tables;
use serde_json::Value;
use tempfile::TempDir;

const MATERIALS: [&str; 3] = ["KNKB", "KRKR", "KNKP"];
const WON: &str = "3k5/9/5N3/9/2b6/9/9/9/4K4/9 w";

/// Runs the command in `work`, and gives its standard output or else its standard error.
fn run(dir: impl AsRef<Path>, work: &TempDir, arguments: &str) -> Result<String, String> {
    let mut command = tables::command(dir.as_ref());
    let output = command.current_dir(work).args(arguments.split(' ')).output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        other => panic!("{arguments}: {other:?}: {}", String::from_utf8_lossy(&output.stderr)),
    }
}

#[track_caller]
fn refused(result: Result<String, String>, cause: &str) {
    assert!(result.as_ref().is_err_and(|error| error.contains(cause)), "{result:?}");
}

fn names(tables: &Tablebase) -> Vec<String> {
    tables.materials().unwrap().iter().map(Material::to_string).collect()
}

#[test]
fn a_pack_holds_what_was_named_and_all_that_it_needs() {
    let dir = tables::shared(&MATERIALS, Metric::Dtm);
    let work = TempDir::new().unwrap();
    let said = run(&dir, &work, "pack KBKN KNKP KNKB KAK --out a.pack").unwrap();
    assert!(said.lines().last().unwrap().starts_with("a.pack: 4 tables, "), "{said}");
    let packed = Tablebase::open(work.path().join("a.pack")).unwrap();
    assert_eq!(names(&packed), ["KNK", "KPK", "KNKB", "KNKP"]);
    assert_eq!(fs::read(packed.path()).unwrap(), pack(&dir, &["KNKP", "KNKB"]));
    // A pack can be cut from another.
    assert_eq!(pack(packed.path(), &["KNKB"]), pack(&dir, &["KNKB"]));

    let folder = Tablebase::open(&dir).unwrap();
    for position in positions(&["KNKB", "KNKP"], 300, 1) {
        assert_eq!(
            packed.probe(&position, Metric::Dtm).unwrap(),
            folder.probe(&position, Metric::Dtm).unwrap()
        );
    }
    let other_metric = packed.probe(&WON.parse().unwrap(), Metric::Dtc);
    assert!(matches!(other_metric, Err(Error::MissingTable { .. })), "{other_metric:?}");
    assert_eq!(run("a.pack", &work, "stats KNKB --json"), run(&dir, &work, "stats KNKB --json"));
    refused(run("a.pack", &work, "stats KRKR"), "KRKR");
}

#[test]
fn the_core_answers_in_one_sector_and_one_bay() {
    let dir = tables::shared(&MATERIALS, Metric::Dtm);
    let folder = Tablebase::open(&dir).unwrap();
    for wins in [&[][..], &["--wins"]] {
        let bytes = pack(&dir, &[&MATERIALS, wins].concat());
        let mut sectors = [Sector::EMPTY];
        let mut bays = [Bay::EMPTY];
        let mut pack = Pack::new(&bytes[..], &mut sectors, &mut bays);
        assert_eq!(pack.catalogue().unwrap().has_wins(), !wins.is_empty());
        for position in positions(&MATERIALS, 150, 2) {
            let answer = probe::answer(&mut pack, &position, Metric::Dtm).unwrap();
            assert_eq!(answer, folder.probe(&position, Metric::Dtm).unwrap(), "{position}");
        }
        let other_metric = probe::best(&mut pack, &WON.parse().unwrap(), Metric::Dtc);
        assert_eq!(other_metric, Err(PackError::WrongMetric(Metric::Dtc)));
    }
}

#[test]
fn a_budget_is_filled_and_never_exceeded() {
    let dir = tables::private(&MATERIALS, Metric::Dtm);
    let work = TempDir::new().unwrap();
    let whole = pack(dir.path(), &[]).len() as u64;
    let bytes = |material: Material| -> u64 {
        let length =
            |end| fs::metadata(dir.path().join(format!("{material}.{end}"))).unwrap().len();
        length("wdl") + length("dtm")
    };
    let all = Tablebase::open(dir.path()).unwrap().materials().unwrap();
    let mut counts = BTreeSet::new();
    for budget in [whole, whole - 1, whole * 3 / 4, whole / 2, whole / 4] {
        let said = run(&dir, &work, &format!("pack --max-size {budget} --out a --json")).unwrap();
        let said: Value = serde_json::from_str(&said).unwrap();
        let packed = Tablebase::open(work.path().join("a")).unwrap();
        let size = fs::metadata(packed.path()).unwrap().len();
        let held = packed.materials().unwrap();
        assert!(size <= budget && said["bytes"] == size);
        let listed =
            said["tables"].as_array().unwrap().iter().map(|table| table["name"].as_str().unwrap());
        assert_eq!(Vec::from_iter(listed), names(&packed));
        assert_eq!(said["left_out"].as_array().unwrap().len(), all.len() - held.len());
        for material in &all {
            let supported = material.successors().all(|smaller| held.contains(&smaller));
            match held.contains(material) {
                true => assert!(supported, "{material} lacks a smaller table"),
                false => assert!(!supported || size + bytes(*material) > budget, "{material} fits"),
            }
        }
        counts.insert(held.len());
    }
    assert!(counts.len() > 2 && counts.contains(&all.len()), "{counts:?}");
    let said = run(
        &dir,
        &work,
        &format!("pack KNKB --max-size {} --out a", pack(dir.path(), &["KNK"]).len()),
    );
    assert!(said.as_ref().unwrap().contains("No room for: KNKB\na: 1 table, "), "{said:?}");
    refused(run(&dir, &work, "pack --max-size 1K --out b"), "not even the smallest table fits");
}

#[test]
fn a_basic_ending_is_not_left_out_for_a_larger_table() {
    let dir = TempDir::new().unwrap();
    let work = TempDir::new().unwrap();
    run(dir.path(), &work, "generate KRKN KARKP").unwrap();
    let report = |arguments: &str| -> Value {
        serde_json::from_str(
            &run(dir.path(), &work, &format!("pack {arguments} --out a --json")).unwrap(),
        )
        .unwrap()
    };
    let whole = report("--max-size 1G");
    let bytes_of = |report: &Value, name: &str| {
        let table = report["tables"].as_array().unwrap().iter().find(|table| table["name"] == name);
        table.map(|table| table["bytes"].as_u64().unwrap())
    };
    assert!(bytes_of(&whole, "KRKN").unwrap() < bytes_of(&whole, "KARKP").unwrap());
    let short = report(&format!("--max-size {}", whole["bytes"].as_u64().unwrap() - 1));
    assert_eq!(short["left_out"], serde_json::json!(["KARKP"]));
}

#[test]
fn a_pack_is_proved_and_any_change_to_it_is_caught() {
    let dir = tables::shared(&MATERIALS, Metric::Dtm);
    let work = TempDir::new().unwrap();
    run(&dir, &work, "bearoff generate one-sided --points 2 --out two.bearoff").unwrap();
    run(&dir, &work, "pack KNKB two.bearoff --wins --out a").unwrap();
    let said = run("nowhere", &work, "verify a").unwrap();
    assert_eq!(said.lines().filter(|line| line.contains(": proved")).count(), 3, "{said}");
    assert_eq!(run("a", &work, "verify").unwrap(), said);

    let sound = fs::read(work.path().join("a")).unwrap();
    let flipped = (0..sound.len() / PAGE_SIZE).map(|page| {
        let mut bytes = sound.clone();
        bytes[page * PAGE_SIZE + (37 * page + 70) % PAGE_SIZE] ^= 4;
        bytes
    });
    let resized =
        [sound[..sound.len() - 1].to_vec(), sound[..100].to_vec(), [&sound[..], &[0]].concat()];
    for bytes in flipped.chain(resized) {
        fs::write(work.path().join("b"), bytes).unwrap();
        refused(run("nowhere", &work, "verify b"), "b cannot be used: ");
    }
}

/// Checksums are repaired, so that the readers' own checks are what is tested.
#[test]
fn a_catalogue_of_nonsense_gives_the_answer_or_an_error() {
    let sound = pack(&tables::shared(&MATERIALS, Metric::Dtm), &["KNKB"]);
    let work = TempDir::new().unwrap();
    let (position, path): (Position, _) = (WON.parse().unwrap(), work.path().join("a"));
    let mut refusals = 0;
    for (at, change) in (8..80)
        .chain(PAGE_SIZE..PAGE_SIZE + 96)
        .flat_map(|at| [1, 2, 0xff].map(|change| (at, change)))
    {
        let mut bytes = sound.clone();
        bytes[at] ^= change;
        let seal = page::u32_at(&bytes, 20);
        for (front, number) in bytes.as_chunks_mut().0.iter_mut().zip(0..2) {
            let salt = if number == 0 { 0 } else { seal ^ number };
            let front: &mut [u8; PAGE_SIZE] = front;
            let checksum = page::crc32(&front[..page::PAYLOAD]) ^ salt;
            page::put(front, page::PAYLOAD, checksum.to_le_bytes());
        }
        let (mut sectors, mut bays) = ([Sector::EMPTY; 2], [Bay::EMPTY; 2]);
        let device = probe::best(
            &mut Pack::new(&bytes[..], &mut sectors, &mut bays),
            &position,
            Metric::Dtm,
        );
        fs::write(&path, &bytes).unwrap();
        let host = Tablebase::open(&path).and_then(|tables| tables.best(&position, Metric::Dtm));
        for answer in [device.ok(), host.ok()] {
            assert!(answer.is_none_or(|(outcome, _)| outcome.plies() == Some(9)), "byte {at}");
            refusals += usize::from(answer.is_none());
        }
    }
    assert!(refusals > 200, "{refusals}");
}

#[test]
fn bearoff_files_of_either_format_go_in() {
    let work = TempDir::new().unwrap();
    let run = |arguments: &str| run("nowhere", &work, arguments);
    run("bearoff generate one-sided --points 3 --format gnubg --out one.bd").unwrap();
    run("bearoff generate two-sided --points 3 --chequers 3 --format canju --out two").unwrap();
    let said = run("pack one.bd two two --out a").unwrap();
    assert!(said.contains("a: 2 tables"), "{said}");
    for (position, file) in [("1,1,1/0,0,3", "two"), ("5,5,5/1,0,4", "one.bd")] {
        let win = |source: &str| {
            let said = run(&format!("bearoff probe {position} --json {source}")).unwrap();
            serde_json::from_str::<Value>(&said).unwrap()["win"].as_f64().unwrap()
        };
        assert_eq!([win("--db a"), win("--dir a")], [win(&format!("--db {file}")); 2]);
    }
    refused(run("pack two --out two"), "would overwrite two");
    assert!(!work.path().join("nowhere").exists());
}

#[test]
fn what_cannot_be_packed_is_refused_and_nothing_is_lost() {
    let dir = tables::private(&["KNKB"], Metric::Dtm);
    let work = TempDir::new().unwrap();
    let older = work.path().join("a");
    fs::write(&older, "an older pack").unwrap();
    refused(run(&dir, &work, "pack KRKR --force --out a"), "canju generate KRKR");
    refused(run(&dir, &work, "pack KNKB --metric dtc --force --out a"), "--metric dtc");
    refused(run(&dir, &work, "pack KXK --force --out a"), "not a material");
    refused(run(&dir, &work, "pack KAKB --force --out a"), "nothing to pack");
    refused(run(&dir, &work, "pack absent.bd --force --out a"), "absent.bd");
    refused(run("nowhere", &work, "pack --force --out a"), "no dtm tables in nowhere");
    refused(run("a", &work, "stats KNKB"), "neither a folder nor a pack");

    let table = dir.path().join("KNK.dtm");
    let mut bytes = fs::read(&table).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    fs::write(&table, bytes).unwrap();
    refused(run(&dir, &work, "pack KNKB --force --out a"), "KNK.dtm cannot be used");
    assert_eq!(fs::read(&older).unwrap(), b"an older pack");
    assert_eq!(fs::read_dir(&work).unwrap().count(), 1);

    run("fresh", &work, "pack KPK --generate --force --out a").unwrap();
    assert_eq!(names(&Tablebase::open(older).unwrap()), ["KPK"]);
}

#[test]
fn a_pack_of_results_alone_gives_results_and_refuses_distances() {
    let whole = tables::shared(&MATERIALS, Metric::Dtm);
    let alone = tables::results_alone(&["KNKB"]);
    let work = TempDir::new().unwrap();
    let said = run(&whole, &work, "pack KNKB --metric wdl --out a.pack --json").unwrap();
    let said: Value = serde_json::from_str(&said).unwrap();
    let bytes = fs::read(work.path().join("a.pack")).unwrap();
    assert!(said["metric"] == "wdl" && said["bytes"] == bytes.len());
    for (name, arguments) in [("b.pack", "pack KNKB"), ("c.pack", "pack")] {
        run(&alone, &work, &format!("{arguments} --out {name}")).unwrap();
        assert!(fs::read(work.path().join(name)).unwrap() == bytes, "{arguments}");
    }
    refused(run(&alone, &work, "pack KNKB --metric dtm --out d.pack"), "canju generate KNKB");
    refused(run(&whole, &work, "pack KNKB --metric wdl --wins --out d.pack"), "results alone");
    assert!(run(&whole, &work, "verify a.pack").unwrap().contains("KNKB: "));

    let position: Position = WON.parse().unwrap();
    let on_host = Tablebase::open(work.path().join("a.pack")).unwrap();
    assert_eq!(on_host.wdl(&position).unwrap(), canju::Wdl::Win);
    assert!(matches!(on_host.outcome(&position, Metric::Dtm), Err(Error::MissingTable { .. })));

    let (mut sectors, mut bays) = ([Sector::EMPTY; 8], [Bay::EMPTY; 2]);
    let mut device = Pack::new(&bytes[..], &mut sectors, &mut bays);
    assert_eq!(device.catalogue().unwrap().distances(), None);
    assert_eq!(probe::wdl(&mut device, &position), Ok(canju::Wdl::Win));
    let refusal = probe::outcome(&mut device, &position, Metric::Dtm);
    assert_eq!(refusal, Err(PackError::WrongMetric(Metric::Dtm)));
}

#[test]
fn a_pack_in_parts_is_the_same_pack_and_a_missing_part_is_named() {
    let dir = tables::shared(&MATERIALS, Metric::Dtm);
    let work = TempDir::new().unwrap();
    let read = |name: &str| fs::read(work.path().join(name)).unwrap();
    let files = || fs::read_dir(&work).unwrap().count();
    run(&dir, &work, "pack KNKB KRKR --out whole.pak").unwrap();
    let said = run(&dir, &work, "pack KNKB KRKR --part-size 5K --out A.PAK").unwrap();
    assert!(said.contains("which go together: A.PAK A.P01 A.P02"), "{said}");
    let later = Vec::from_iter((1..files() - 1).map(|number| read(&format!("A.P{number:02}"))));
    assert!(later.iter().all(|part| part.len() <= 5 << 10));
    let joined = later.iter().flat_map(|part| &part[PAGE_SIZE..]).copied();
    assert_eq!(Vec::from_iter(read("A.PAK").into_iter().chain(joined)), read("whole.pak"));

    let [whole, parts] = ["whole.pak", "A.PAK"].map(|it| Tablebase::open(work.path().join(it)));
    let (whole, parts) = (whole.unwrap(), parts.unwrap());
    for position in positions(&["KNKB", "KRKR"], 200, 5) {
        let [right, found] = [&whole, &parts].map(|it| it.probe(&position, Metric::Dtm).unwrap());
        assert_eq!((found.outcome(), found.best()), (right.outcome(), right.best()));
    }
    // On Windows a file that is removed may keep its name for as long as it is open.
    drop((whole, parts));
    run(&dir, &work, "verify A.PAK").unwrap();
    refused(run("A.PAK", &work, "export KNKB --plain A.P01 --force"), "being read");

    // The parts of a pack that has been renamed are not its successor's to replace.
    fs::rename(work.path().join("A.PAK"), work.path().join("B.PAK")).unwrap();
    refused(run("B.PAK", &work, "stats KNKB"), "its part B.P01 is missing");
    refused(run(&dir, &work, "pack KRKR --part-size 5K --out A.PAK"), "exists already");
    fs::rename(work.path().join("B.PAK"), work.path().join("A.PAK")).unwrap();
    refused(
        run(&dir, &work, "pack KNKB KRKR KNKP --part-size 1 --out A.PAK"),
        "larger --part-size",
    );
    run(&dir, &work, "pack KNKB --out A.PAK").unwrap();
    assert_eq!(files(), 2);
}

#[test]
fn men_chooses_the_materials_as_it_does_for_generate() {
    let (dir, work) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    run(&dir, &work, "generate KNKB").unwrap();
    run(&dir, &work, "pack --men 3 --generate --out a.pak").unwrap();
    let packed = BTreeSet::from_iter(names(&Tablebase::open(work.path().join("a.pak")).unwrap()));
    assert_eq!(Vec::from_iter(packed), ["KCK", "KNK", "KPK", "KRK"]);
}
