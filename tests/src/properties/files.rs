//! Properties of the readers of files. Checksums are repaired first, so that the decoders behind
//! them are reached.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use canju::{Generator, Material, Metric, Outcome, Position, Rules, Tablebase};
use canju_core::file::{Cache, Extent, PAGE_SIZE, Sector};
use canju_core::xiangqi::table::{Holds, Query, Section, Table};
use canju_tables::store::{self, Content};
use tempfile::TempDir;

use super::Property;
use crate::made_up::MadeUp;
use crate::plain::random_position;

/// Whole pages with sound checksums.
pub(super) fn resealed(data: &[u8]) -> Vec<u8> {
    let mut bytes = data.to_vec();
    bytes.resize(data.len().next_multiple_of(PAGE_SIZE), 0);
    store::reseal(&mut bytes);
    bytes
}

/// The names and bytes of a folder's files.
fn files_in(dir: &Path) -> Vec<(String, Vec<u8>)> {
    let paths = fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path());
    let named = |path: &Path| path.file_name().unwrap().to_str().unwrap().to_owned();
    let mut files: Vec<_> = paths.filter_map(|p| Some((named(&p), fs::read(&p).ok()?))).collect();
    files.retain(|(_, bytes)| !bytes.is_empty());
    files.sort();
    files
}

/// A small table that has several pages, with what it needs and some of its values.
struct Sound {
    material: Material,
    files: Vec<(String, Vec<u8>)>,
    values: Vec<(Position, Outcome)>,
}

static KNKA: LazyLock<Sound> = LazyLock::new(|| {
    let dir = TempDir::new().unwrap();
    let material = "KNKA".parse().unwrap();
    Generator::new(dir.path()).run(&[material]).unwrap();
    let tables = Tablebase::open(dir.path()).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    let positions = (0..300).map(|_| random_position(material, &mut rng));
    let values = positions.map(|p| (p, tables.outcome(&p, Metric::Dtm).unwrap())).collect();
    Sound { material, files: files_in(dir.path()), values }
});

/// Asks a file for values as a device would, and says whether it gave any.
fn read_values(file: &[u8]) -> Option<bool> {
    let (mut sectors, mut section) = ([Sector::EMPTY; 2], Section::EMPTY);
    let mut cache = Cache::new(file, &mut sectors);
    let header = cache.header(0).ok()?;
    let material: Material = header.name().parse::<Material>().ok()?.canonical();
    let pages = &mut cache.file(Extent::new(0, &header));
    let table =
        Content::ALL.iter().find_map(|&content| Table::open(pages, material, content).ok())?;
    let mut rng = fastrand::Rng::with_seed(header.seal.into());
    let mut positions: Vec<_> = (0..16).map(|_| random_position(material, &mut rng)).collect();
    positions.sort_by_key(Position::turn);
    let mut answered = false;
    let mut loaded = None;
    for holds in [Holds::Results, Holds::Losses, Holds::Wins, Holds::Guides] {
        for query in positions.iter().map(|position| Query::new(position, holds)) {
            if loaded.replace(query.part()) != Some(query.part()) {
                // A section that failed to load is asked all the same: it must refuse.
                let _ = section.load(pages, &table, query.part());
            }
            answered |= match holds {
                Holds::Results => section.wdl(pages, &table, &query).is_ok(),
                Holds::Guides => section.guide(pages, &table, &query).is_ok(),
                _ => section.plies(pages, &table, &query).is_ok(),
            };
        }
    }
    Some(answered)
}

/// Headers, directories and pages, through the core's decoder: a value or an error.
pub const TABLE_PAGES: Property = Property {
    name: "table_pages",
    check: |data| read_values(&resealed(data)) == Some(true),
    seeds: || {
        // The invented table has guides, and noise that no real one has.
        let dir = TempDir::new().unwrap();
        MadeUp::new("KPK", 5, 600).write(dir.path());
        files_in(dir.path()).into_iter().chain(KNKA.files.clone()).map(|file| file.1).collect()
    },
};

/// One of a table's files, through the host's readers and the verifier: whatever the verifier
/// accepts gives the right answers.
pub const TABLE_FILES: Property = Property {
    name: "table_files",
    check: |data| {
        let dir = TempDir::new().unwrap();
        let file = resealed(data);
        for (name, bytes) in &KNKA.files {
            fs::write(dir.path().join(name), bytes).unwrap();
        }
        let mut sectors = [Sector::EMPTY];
        let material = KNKA.material;
        let mut cache = Cache::new(&file[..], &mut sectors);
        let Ok(header) = cache.header(0) else { return false };
        let pages = &mut cache.file(Extent::new(0, &header));
        let mut contents = [Content::Results, Content::Distances(Metric::Dtm)].into_iter();
        let Some(content) = contents.find(|&c| Table::open(pages, material, c).is_ok()) else {
            return false;
        };
        fs::write(store::path(dir.path(), material, content, Rules::Axf1), &file).unwrap();
        let tables = Tablebase::open(dir.path()).unwrap();
        let proved = tables.verify(material).is_ok();
        assert!(tables.stats(material, Metric::Dtm).is_ok() || !proved);
        for (position, outcome) in &KNKA.values[..if proved { KNKA.values.len() } else { 10 }] {
            let answer = tables.probe(position, Metric::Dtm).map(|answer| answer.outcome());
            assert!(!proved || answer.as_ref().ok() == Some(outcome), "{position}: {answer:?}");
        }
        true
    },
    seeds: || {
        let own = KNKA.files.iter().filter(|(name, _)| name.starts_with("KNKA."));
        own.map(|(_, bytes)| bytes.clone()).collect()
    },
};
