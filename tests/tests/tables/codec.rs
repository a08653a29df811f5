//! The bulk encoder and decoder: the release's bytes, on any host, and never a panic.

use std::fs;
use std::path::{Path, PathBuf};

use canju::{Color, Material, Metric, Rules, Tablebase, Wdl};
use canju_core::file::PAGE_SIZE;
use canju_core::xiangqi::codec::{self, Copies};
use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::probe::Tables;
use canju_core::xiangqi::table::{Holds, Part};
use canju_core::xiangqi::work::{Blocks, Shelf, Stop, TableFile};
use canju_tables::store::{self, Content};
use canju_tables::work::{Budget, Workshop};
use canju_tests::forgery::Forgery;
use canju_tests::made_up::MadeUp;
use canju_tests::tables::files;
use canju_tests::whole::Whole;
use sha2::{Digest, Sha256};

const DTM: Content = Content::Distances(Metric::Dtm);

fn released() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("version-1")
}

#[test]
fn the_releases_tables_are_encoded_as_they_were() {
    let dir = tempfile::tempdir().unwrap();
    let mut compared = 0;
    let tables = Tablebase::open(released()).unwrap();
    for material in tables.materials().unwrap() {
        for metric in [Metric::Dtm, Metric::Dtc].into_iter().filter(|&m| tables.has(material, m)) {
            Forgery::read(&released(), &material.to_string(), metric).write(dir.path());
        }
    }
    for (name, bytes) in files(dir.path()) {
        assert!(bytes == fs::read(released().join(&name)).unwrap(), "{name}");
        compared += 1;
    }
    assert!(compared >= 10);
}

/// The table is large enough for a search of orders, and for several bands and batches.
#[test]
fn the_bytes_are_the_releases_with_any_threads_and_memory() {
    let table = MadeUp::new("KANPKB", 40, 300);
    for (threads, memory) in [(1, None), (3, Some(24 << 20))] {
        let dir = tempfile::tempdir().unwrap();
        let tables = Tablebase::open(dir.path()).unwrap();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let workshop = Workshop::new(&tables, Budget { memory, scratch: None });
            let mut whole = Whole::on(workshop, &table.layout);
            table.encode(&mut whole);
            let digests = [Content::Results, DTM].map(|content| {
                whole.write(dir.path(), content);
                format!("{:x}", Sha256::digest(whole.file(content)))
            });
            assert_eq!(digests, RELEASE_DIGESTS, "{threads} threads");

            let losses = whole.losses(Metric::Dtm, Color::Black, Copies::Stored).unwrap();
            for (number, row) in (0..).zip(losses) {
                assert_eq!(row, table.kept_distances(number, Color::Black, Wdl::Loss));
            }
        });
    }
}

/// What release 0.1.0's encoder makes of that table.
const RELEASE_DIGESTS: [&str; 2] = [
    "0bca3ff591d94e4a87d5b9ccc28b398614f7d56c3c768e0416400dafb03b8fcf",
    "bac35ba965dfbb92c42f8ac3954129e82c5ab39cbeb0d73991e18ba3724bc068",
];

#[test]
fn all_copies_are_those_that_a_probe_finds() {
    for material in ["KRKN", "KNNK", "KRKR", "KPKAB"] {
        let dir = canju_tests::tables::shared(&[material], Metric::Dtm);
        let layout = Layout::new(material.parse().unwrap()).unwrap();
        let tables = Tablebase::open(&dir).unwrap();
        let mut whole = Whole::new(&tables, &layout);
        let results = whole.results(Color::Black, Copies::All).unwrap();
        let losses = whole.losses(Metric::Dtm, Color::Black, Copies::All).unwrap();
        for (number, ([won, lost], losses)) in (0..).zip(results.into_iter().zip(losses)) {
            let row = layout.row(number);
            let cells = row.legal(Color::Black) & row.ordered();
            assert!((won | lost).without(cells).is_empty());
            assert_eq!(losses.iter().filter(|&&loss| loss > 0).count(), lost.len() as usize);
            for cell in cells {
                let position = row.position(cell, Color::Black);
                let wdl = tables.wdl(&position).unwrap();
                let found = [won, lost].map(|cells| cells.contains(cell));
                assert_eq!(found, [wdl == Wdl::Win, wdl == Wdl::Loss], "{position}");
                if wdl == Wdl::Loss {
                    let plies = tables.tables().loss(&position, Metric::Dtm).unwrap();
                    assert_eq!(u32::from(losses[cell.index()]), plies / 2 + 1, "{position}");
                }
            }
        }
    }
}

#[test]
fn a_file_needs_all_its_sections() {
    let tables = Tablebase::open(released()).unwrap();
    let material = "KRKN".parse().unwrap();
    let layout = Layout::new(material).unwrap();
    let mut whole = Whole::new(&tables, &layout);
    let file = TableFile { material, content: Content::Results };
    for turn in Color::ALL {
        let written =
            codec::write_file(&mut whole.workshop, material, file.content, &mut |_| Ok(()));
        assert_eq!(written, Err(Stop::Memory));
        codec::copy_section(&mut whole.workshop, file, Part { holds: Holds::Results, turn })
            .unwrap();
    }
    assert!(whole.file(file.content) == fs::read(released().join("KRKN.wdl")).unwrap());
}

#[test]
fn no_losses_are_the_same_as_an_empty_grid() {
    let dir = tempfile::tempdir().unwrap();
    let table = MadeUp::new("KRKN", 0, 5);
    let tables = Tablebase::open(dir.path()).unwrap();
    let mut whole = Whole::new(&tables, &table.layout);
    table.encode(&mut whole);
    let full = whole.file(DTM);
    let [none, empty] = [None, Some(Shelf::warm(250))].map(|grid| {
        codec::encode_losses(&mut whole.workshop, Blocks::new(&table.layout), Color::Red, grid)
            .unwrap();
        whole.file(DTM)
    });
    assert!(none == empty && none.len() < full.len());
}

/// Reads all sections, and holds some of their cells against probes.
fn read_whole(tables: &Tablebase, table: &MadeUp, samples: usize) -> Result<(), Stop> {
    let mut whole = Whole::new(tables, &table.layout);
    let mut losses = Vec::new();
    for turn in Color::ALL {
        losses.push(whole.losses(Metric::Dtm, turn, Copies::Stored)?);
        assert!(whole.guides(Metric::Dtm, turn)?.is_sorted_by_key(|guide| guide.slot));
        whole.summary(Metric::Dtm, turn)?;
    }
    for (position, ..) in table.samples(samples) {
        let at = table.layout.locate(&position);
        let loss = losses[position.turn() as usize][at.row as usize][at.square.index()];
        assert_eq!(tables.wdl(&position).unwrap() == Wdl::Loss, loss > 0, "{position}");
        if loss > 0 {
            let plies = tables.tables().loss(&position, Metric::Dtm).unwrap();
            assert_eq!(plies, 2 * u32::from(loss) - 2, "{position}");
        }
    }
    Ok(())
}

#[test]
fn damage_under_sound_checksums_is_refused_or_read_as_a_probe_reads_it() {
    let dir = tempfile::tempdir().unwrap();
    let table = MadeUp::new("KPKAB", 6, 200);
    let material: Material = table.layout.material();
    table.write(dir.path());
    let mut rng = fastrand::Rng::with_seed(5);
    let mut refused = 0;
    for content in [Content::Results, DTM].into_iter().cycle().take(600) {
        let path = store::path(dir.path(), material, content, Rules::Axf1);
        let sound = fs::read(&path).unwrap();
        let mut bytes = sound.clone();
        // Heads and counts are at the start of a page, and the ends of lanes at its end.
        let within = [rng.usize(..64), rng.usize(460..508), rng.usize(..508)][rng.usize(..3)];
        let page = rng.usize(1..bytes.len() / PAGE_SIZE);
        bytes[page * PAGE_SIZE + within] ^= 1 << rng.u32(..8);
        store::reseal(&mut bytes);
        fs::write(&path, bytes).unwrap();
        match read_whole(&Tablebase::open(dir.path()).unwrap(), &table, 200) {
            Ok(()) => {}
            Err(Stop::Damaged(file, _)) => {
                assert_eq!(file.material, material);
                refused += 1;
            }
            Err(other) => panic!("{other}"),
        }
        fs::write(&path, sound).unwrap();
    }
    assert!((100..600).contains(&refused), "{refused}");
}
