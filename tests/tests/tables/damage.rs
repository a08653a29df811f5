//! Whatever happens to a file, a probe is right or is an error that names it.

use std::fs;
use std::path::{Path, PathBuf};

use canju::{Metric, Move, Outcome, Position, Tablebase};
use canju_core::file::PAGE_SIZE;
use canju_tests::plain::random_position;
use canju_tests::tables;
use tempfile::TempDir;

const FILES: [&str; 2] = ["KRKN.wdl", "KRKN.dtm"];

/// A table, and what it answers while it is sound.
struct Patient {
    dir: TempDir,
    answers: Vec<(Position, (Outcome, Option<Move>))>,
}

impl Patient {
    fn new() -> Self {
        let dir = tables::private(&["KRKN"], Metric::Dtm);
        let tables = Tablebase::open(&dir).unwrap();
        let mut rng = fastrand::Rng::with_seed(1);
        let positions = (0..60).map(|_| random_position("KRKN".parse().unwrap(), &mut rng));
        let answers = positions.map(|p| (p, tables.best(&p, Metric::Dtm).unwrap())).collect();
        Self { dir, answers }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The errors that the probes give while a file has these bytes, which `verify` must refuse.
    fn errors(&self, name: &str, bytes: &[u8]) -> Vec<String> {
        let sound = self.read(name);
        fs::write(self.path(name), bytes).unwrap();
        let tables = Tablebase::open(&self.dir).unwrap();
        let mut errors = Vec::new();
        let allocated = allocation_counter::measure(|| {
            for (position, expected) in &self.answers {
                match tables.best(position, Metric::Dtm) {
                    Ok(answer) => assert_eq!(answer, *expected, "{position}"),
                    Err(error) => errors.push(error.to_string()),
                }
            }
        });
        assert!(allocated.bytes_max < 1 << 20, "{allocated:?}");
        let refusal = tables.verify("KRKN".parse().unwrap()).unwrap_err().to_string();
        for error in errors.iter().chain([&refusal]) {
            assert!(error.contains(name), "{error}");
        }
        fs::write(self.path(name), sound).unwrap();
        errors
    }

    /// Requires some probes to fail, and all that do to give this reason.
    fn refuses(&self, name: &str, bytes: &[u8], reason: &str) {
        let errors = self.errors(name, bytes);
        assert!(!errors.is_empty() && errors.iter().all(|e| e.contains(reason)), "{errors:?}");
    }
}

#[test]
fn a_flipped_bit() {
    let patient = Patient::new();
    let mut rng = fastrand::Rng::with_seed(2);
    let noticed = FILES.iter().cycle().take(1000).filter(|name| {
        let mut bytes = patient.read(name);
        let at = rng.usize(..bytes.len());
        bytes[at] ^= 1 << rng.u32(..8);
        !patient.errors(name, &bytes).is_empty()
    });
    assert!(noticed.count() > 500, "the probes seldom reach the damage");
}

#[test]
fn a_file_cut_at_any_length() {
    let patient = Patient::new();
    for name in FILES {
        let bytes = patient.read(name);
        let around_pages = (1..=bytes.len() / PAGE_SIZE)
            .flat_map(|pages| [PAGE_SIZE / 2, 1, 0].map(|short| pages * PAGE_SIZE - short));
        for length in (0..80).chain(around_pages).filter(|&length| length < bytes.len()) {
            patient.refuses(name, &bytes[..length], "cut short");
        }
    }
}

#[test]
fn two_pages_swapped() {
    let patient = Patient::new();
    let mut rng = fastrand::Rng::with_seed(3);
    let noticed = FILES.iter().cycle().take(100).filter(|name| {
        let mut bytes = patient.read(name);
        let pages = bytes.as_chunks_mut::<PAGE_SIZE>().0;
        let first = rng.usize(..pages.len());
        pages.swap(first, (first + rng.usize(1..pages.len())) % pages.len());
        !patient.errors(name, &bytes).is_empty()
    });
    assert!(noticed.count() > 50, "the probes seldom reach the damage");
}

#[test]
fn the_same_page_of_another_file() {
    let patient = Patient::new();
    let mut bytes = patient.read("KRKN.wdl");
    let page = PAGE_SIZE..2 * PAGE_SIZE;
    bytes[page.clone()].copy_from_slice(&patient.read("KRK.wdl")[page]);
    patient.refuses("KRKN.wdl", &bytes, "page 1 fails its checksum");
}

#[test]
fn another_tables_name() {
    let patient = Patient::new();
    let dtc = tables::shared(&["KRKN"], Metric::Dtc).join("KRKN.dtc");
    for (name, other) in [
        ("KRKN.wdl", patient.path("KRK.wdl")),
        ("KRKN.dtm", patient.path("KNK.dtm")),
        ("KRKN.wdl", patient.path("KRKN.dtm")),
        ("KRKN.dtm", dtc),
    ] {
        patient.refuses(name, &fs::read(other).unwrap(), "other than its name says");
    }
}

#[test]
fn a_newer_version_or_feature() {
    let patient = Patient::new();
    for name in FILES {
        let [mut newer, mut richer] = [(); 2].map(|()| patient.read(name));
        newer[8] = 2;
        patient.refuses(name, &newer, "format version 2");
        richer[15] = 128;
        canju_tables::store::reseal(&mut richer);
        patient.refuses(name, &richer, "needs a newer release");
    }
}

#[test]
fn a_header_that_claims_two_terabytes() {
    let patient = Patient::new();
    let mut bytes = patient.read("KRKN.wdl");
    bytes[16..20].fill(0xff);
    let first = &mut bytes.as_chunks_mut().0[..1];
    canju_core::file::writer::seal_pages(first, canju_core::file::page::crc32);
    patient.refuses("KRKN.wdl", &bytes, "cut short");
}

#[test]
fn a_file_cut_while_it_is_open() {
    let patient = Patient::new();
    let tables = Tablebase::open(&patient.dir).unwrap();
    tables.distances("KRKN".parse().unwrap(), Metric::Dtm).unwrap();
    let cut = |path: &Path| fs::File::options().write(true).open(path)?.set_len(600);
    cut(&patient.path("KRKN.wdl")).unwrap();
    let error = tables.wdl(&patient.answers[0].0).unwrap_err().to_string();
    assert!(error.contains("KRKN.wdl") && error.contains("cut short"), "{error}");
}
