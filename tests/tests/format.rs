//! What is written to a table file is what every way of reading it gives back.

use std::fs;

use canju::store::{self, Content};
use canju::{Color, Metric, Tablebase, Wdl};
use canju_core::file::{Cache, Extent, ReadError, Sector, Storage};
use canju_core::xiangqi::Squares;
use canju_core::xiangqi::probe::Tables;
use canju_core::xiangqi::table::{Holds, Query, Section, Table};
use canju_tests::made_up::MadeUp;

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

fn only(cells: [u16; 90], kept: Squares) -> [u16; 90] {
    let mut only = [0; 90];
    kept.for_each(|at| only[at.index()] = cells[at.index()]);
    only
}

#[test]
fn whole_tables_come_back() {
    let dir = tempfile::tempdir().unwrap();
    let tablebase = Tablebase::open(dir.path()).unwrap();
    for table in tables() {
        table.write(dir.path());
        let (layout, material) = (&table.layout, table.layout.material());
        let distances = tablebase.distances(material, Metric::Dtm).unwrap();
        for &turn in table.turns() {
            let results = tablebase.results(material).unwrap().unpack(turn).unwrap();
            let losses = distances.unpack_losses(turn).unwrap();
            assert_eq!([results.len(), losses.len()], [layout.rows() as usize; 2]);
            for (number, (results, losses)) in (0..).zip(results.into_iter().zip(losses)) {
                let kept = layout.row(number).legal(turn) & layout.row(number).stored();
                let cells = [Wdl::Win, Wdl::Loss].map(|wdl| table.cells(number, turn, wdl) & kept);
                assert_eq!(results, cells, "{material} {turn} row {number}");
                let expected = only(table.distances(number, turn, Wdl::Loss), kept);
                assert_eq!(losses, expected, "{material} {turn} row {number}");
            }
            assert!(distances.guides(!turn).unwrap() == table.guides(), "{material}");
            assert_eq!(distances.summary(!turn).unwrap(), table.summary(!turn));
            assert!(distances.stored_wins(!turn).unwrap().is_none());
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
            // A symmetric material's tie-breaks are Red's.
            let symmetric = position.material().is_symmetric();
            let winning = if symmetric { position.swapped() } else { position };
            let location = table.layout.locate(&winning, false);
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
    let (plain, added) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let table = MadeUp::new("KRKN", 7, 50);
    let (layout, material) = (&table.layout, table.layout.material());
    table.write(plain.path());
    table.write(added.path());
    let wins = |turn| (0..layout.rows()).map(|row| table.distances(row, turn, Wdl::Win)).collect();
    let plain = Tablebase::open(plain.path()).unwrap();
    let distances = plain.distances(material, Metric::Dtm).unwrap();
    let bytes = distances.with_wins(|winner| Ok(wins(winner))).unwrap();
    fs::write(store::path(added.path(), material, Content::Distances(Metric::Dtm)), bytes).unwrap();

    let added = Tablebase::open(added.path()).unwrap();
    for (position, wdl, distance) in table.samples(2000) {
        if wdl == Wdl::Win {
            assert_eq!(plain.tables().win(&position, Metric::Dtm).unwrap(), None);
            let plies = added.tables().win(&position, Metric::Dtm).unwrap();
            assert_eq!(plies, Some(2 * u32::from(distance) - 1), "{position}");
        }
    }
    let added = added.distances(material, Metric::Dtm).unwrap();
    for turn in Color::ALL {
        assert!(added.unpack_losses(turn).unwrap() == distances.unpack_losses(turn).unwrap());
        for (number, row) in (0..).zip(added.stored_wins(turn).unwrap().unwrap()) {
            let kept = layout.row(number).legal(turn) & layout.row(number).stored();
            assert_eq!(row, only(table.distances(number, turn, Wdl::Win), kept));
        }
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
    store::write_results(dir.path(), &table.layout, &results).unwrap();
    let mut card = vec![0xff; 7 * 512];
    card.extend(fs::read(store::path(dir.path(), material, Content::Results)).unwrap());

    let (mut sectors, mut section) = ([Sector::EMPTY], Section::EMPTY);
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
