//! What is written to a table file is what every way of reading it gives back.

use std::fs;

use canju::{Color, Metric, Rules, Tablebase, Wdl};
use canju_core::file::{Cache, Extent, ReadError, Sector, Storage};
use canju_core::xiangqi::codec::Copies;
use canju_core::xiangqi::probe::Tables;
use canju_core::xiangqi::table::{Holds, Query, Section, Table};
use canju_tables::store::{self, Content};
use canju_tests::made_up::MadeUp;
use canju_tests::whole::{Whole, write_results};

/// Twins, a symmetric material, a pawn as the inner piece, pure noise and the largest distances.
fn tables() -> [MadeUp; 7] {
    [
        MadeUp::new("KRK", 0, 1),
        MadeUp::new("KPKAB", 0, 40),
        MadeUp::new("KRKR", 9, 30),
        MadeUp::new("KNNK", 5, 450),
        MadeUp::new("KCKAA", 1, u16::MAX),
        MadeUp::new("KRKAABB", 200, 3),
        MadeUp::new("KARKN", 3, 60),
    ]
}

#[test]
fn whole_tables_come_back() {
    let dir = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::open(dir.path()).unwrap();
    for table in tables() {
        table.write(dir.path());
        let layout = &table.layout;
        let material = table.layout.material();
        let distances = tablebase.distances(material, Metric::Dtm).unwrap();
        let mut whole = Whole::new(&tablebase, layout);
        for &turn in table.turns() {
            let results = whole.results(turn, Copies::Stored).unwrap();
            let losses = whole.losses(Metric::Dtm, turn, Copies::Stored).unwrap();
            assert_eq!([results.len(), losses.len()], [layout.rows() as usize; 2]);
            for (number, (results, losses)) in (0..).zip(results.into_iter().zip(losses)) {
                let kept = layout.row(number).legal(turn) & layout.row(number).stored();
                let cells = [Wdl::Win, Wdl::Loss].map(|wdl| table.cells(number, turn, wdl) & kept);
                assert_eq!(results, cells, "{material} {turn} row {number}");
                let expected = table.kept_distances(number, turn, Wdl::Loss);
                assert_eq!(losses, expected, "{material} {turn} row {number}");
            }
            assert!(whole.guides(Metric::Dtm, !turn).unwrap() == table.guides(), "{material}");
            assert_eq!(distances.summary(!turn).unwrap(), table.summary(!turn));
            assert_eq!(whole.summary(Metric::Dtm, !turn).unwrap(), table.summary(!turn));
            assert!(whole.wins(Metric::Dtm, !turn).unwrap().is_none());
        }
    }
}

#[test]
fn single_values_come_back_for_every_image() {
    let dir = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::open(dir.path()).unwrap();
    let mut stored = tablebase.tables();
    for table in tables() {
        table.write(dir.path());
        for (position, wdl, distance) in table.samples(3000) {
            for image in [position, position.mirrored(), position.swapped()] {
                assert_eq!(tablebase.wdl(&image).unwrap(), wdl, "{image}");
                if wdl == Wdl::Loss {
                    let plies = stored.loss(&image, Metric::Dtm).unwrap();
                    assert_eq!(plies, 2 * u32::from(distance) - 2, "{image}");
                }
            }
            // A symmetric material's guides are Red's.
            let symmetric = position.material().is_symmetric();
            let winning = if symmetric { position.swapped() } else { position };
            let location = table.layout.locate(&winning);
            let guide = table.guide(location.slot());
            let guide =
                guide.map(
                    |guide| if location.mirrored { guide.mv_mirrored.mirrored() } else { guide.mv },
                );
            assert_eq!(stored.guide(&winning, Metric::Dtm).unwrap(), guide, "{winning}");
            let swapped = stored.guide(&winning.swapped(), Metric::Dtm).unwrap();
            assert_eq!(swapped, guide.map(|mv| mv.flipped()), "{winning}");
        }
    }
}

#[test]
fn wins_can_be_added_to_a_file() {
    let plain = tempfile::tempdir().unwrap();
    let added = tempfile::tempdir().unwrap();
    let table = MadeUp::new("KRKN", 7, 50);
    table.write(plain.path());
    let plain = Tablebase::open(plain.path()).unwrap();
    let mut whole = Whole::new(&plain, &table.layout);
    table.encode(&mut whole);
    for turn in Color::ALL {
        whole.encode_wins(turn, |row| table.distances(row, turn, Wdl::Win));
    }
    whole.write(added.path(), Content::Results);
    whole.write(added.path(), Content::Distances(Metric::Dtm));

    let added = Tablebase::open(added.path()).unwrap();
    for (position, wdl, distance) in table.samples(2000) {
        if wdl == Wdl::Win {
            assert_eq!(plain.tables().win(&position, Metric::Dtm).unwrap(), None);
            let plies = added.tables().win(&position, Metric::Dtm).unwrap();
            assert_eq!(plies, Some(2 * u32::from(distance) - 1), "{position}");
        }
    }
    let mut added = Whole::new(&added, &table.layout);
    for turn in Color::ALL {
        let losses =
            |whole: &mut Whole<'_>| whole.losses(Metric::Dtm, turn, Copies::Stored).unwrap();
        assert!(losses(&mut added) == losses(&mut whole));
        for (number, row) in (0..).zip(added.wins(Metric::Dtm, turn).unwrap().unwrap()) {
            assert_eq!(row, table.kept_distances(number, turn, Wdl::Win));
        }
    }
}

#[test]
fn a_symmetric_materials_wins_are_found_through_its_swapped_results() {
    let dir = tempfile::tempdir().unwrap();
    let table = MadeUp::new("KRKR", 7, 50);
    let tables = Tablebase::open(dir.path()).unwrap();
    let mut whole = Whole::new(&tables, &table.layout);
    table.encode(&mut whole);
    whole.encode_wins(Color::Red, |row| [row as u16 + 1; 90]);
    whole.write(dir.path(), Content::Results);
    whole.write(dir.path(), Content::Distances(Metric::Dtm));
    for (number, wins) in (0..).zip(whole.wins(Metric::Dtm, Color::Red).unwrap().unwrap()) {
        let row = table.layout.row(number);
        let mut expected = [0; 90];
        for cell in row.legal(Color::Red) & row.stored() {
            if tables.wdl(&row.position(cell, Color::Red)).unwrap() == Wdl::Win {
                expected[cell.index()] = number as u16 + 1;
            }
        }
        assert_eq!(wins, expected, "row {number}");
    }
}

struct Counting<'a>(&'a [u8], u32);

impl Storage for Counting<'_> {
    type Error = std::convert::Infallible;

    fn read(&mut self, sector: u32, into: &mut [u8; 512]) -> Result<(), ReadError<Self::Error>> {
        self.1 += 1;
        self.0.read(sector, into)
    }
}

#[test]
fn a_device_reads_few_sectors_wherever_the_file_lies() {
    let dir = tempfile::tempdir().unwrap();
    // Noise makes this table large enough for a directory of three levels.
    let table = MadeUp::new("KRCKAB", 1, 1);
    let material = table.layout.material();
    let results = |row, turn| [Wdl::Win, Wdl::Loss].map(|wdl| table.cells(row, turn, wdl));
    write_results(dir.path(), &table.layout, results);
    let mut card = vec![0xff; 7 * 512];
    card.extend(
        fs::read(store::path(dir.path(), material, Content::Results, Rules::Axf1)).unwrap(),
    );

    let mut sectors = [Sector::EMPTY];
    let mut section = Section::EMPTY;
    let mut cache = Cache::new(Counting(&card, 0), &mut sectors);
    let extent = Extent::new(7, &cache.header(7).unwrap());
    let open = Table::open(&mut cache.file(extent), material, Content::Results).unwrap();
    let mut most = 0;
    for (position, wdl, _) in table.samples(1000) {
        let query = Query::new(&position, Holds::Results);
        cache.storage().1 = 0;
        section.load(&mut cache.file(extent), &open, query.part()).unwrap();
        assert!(std::mem::take(&mut cache.storage().1) <= 8);
        assert_eq!(section.wdl(&mut cache.file(extent), &open, &query), Ok(wdl));
        most = most.max(cache.storage().1);
    }
    assert_eq!(most, 3);
}
