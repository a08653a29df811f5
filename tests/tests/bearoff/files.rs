//! Bearoff files: gnubg's bytes, canju's pages, and what damage does to both.

use std::fs;

use canju::bearoff::{Cube, Format, Generator, Goal, Holds, Shape, Table, Tables};
use canju_core::bearoff::{Distribution, Stored, StoredTable, chances, record};
use canju_core::file::{Cache, Page, ReadError, Sector, Storage};
use canju_tests::bearoff::{board, build, side_on, stdout};
use sha2::Digest;

const FORMATS: [Format; 3] = [Format::Canju, Format::Gnubg, Format::GnubgUncompressed];

fn one_sided(points: u8, holds: Holds) -> Shape {
    Shape::one_sided(points, holds).unwrap()
}

#[test]
fn small_tables_have_makebearoffs_hashes() {
    let dir = tempfile::tempdir().unwrap();
    let rows = include_str!("../../bearoff-hashes.tsv")
        .lines()
        .filter_map(|row| row.strip_prefix("small\t"));
    let mut checked = 0;
    for (arguments, hashes) in rows.map(|row| row.split_once('\t').unwrap()) {
        stdout(dir.path(), &format!("bearoff generate {arguments} --format gnubg --out table"));
        let bytes = fs::read(dir.path().join("table")).unwrap();
        for hash in hashes.split(' ') {
            let found = match hash.len() {
                32 => format!("{:x}", md5::Md5::digest(&bytes)),
                _ => format!("{:x}", sha2::Sha256::digest(&bytes)),
            };
            assert_eq!(found, hash, "{arguments}");
            checked += 1;
        }
    }
    assert_eq!(checked, 25);
}

#[test]
fn six_points_lose_nothing_in_any_form() {
    let dir = tempfile::tempdir().unwrap();
    let make = |holds, format| build(dir.path(), one_sided(6, holds), format);
    let [both, bearoff, gammon] =
        [Holds::Both, Holds::Bearoff, Holds::Gammon].map(|holds| make(holds, Format::Gnubg));
    let ours = make(Holds::Both, Format::Canju);
    let size = |path| fs::metadata(path).unwrap().len();
    assert_eq!([&both, &bearoff, &gammon].map(size), [1_465_788, 1_230_738, 142_066]);
    assert!(size(&ours) <= 1_000_000);
    assert!(!fs::read(&gammon).unwrap().starts_with(b"gnubg"));

    let [both, bearoff, gammon, ours] =
        [both, bearoff, gammon, ours].map(|path| Table::open(path).unwrap());
    for (goal, part, other) in
        [(Goal::Bearoff, &bearoff, &gammon), (Goal::Gammon, &gammon, &bearoff)]
    {
        for side in both.shape().sides(goal, 0..u32::MAX) {
            let expected = both.distribution(goal, &side).unwrap();
            assert!(expected.is_some());
            assert_eq!(ours.distribution(goal, &side).unwrap(), expected, "{side}");
            assert_eq!(part.distribution(goal, &side).unwrap(), expected, "{side}");
            assert_eq!(other.distribution(goal, &side).unwrap(), None);
        }
    }
}

#[test]
fn bytes_do_not_depend_on_the_threads() {
    let dir = tempfile::tempdir().unwrap();
    let two_sided = Shape::two_sided(6, 6, Cube::Cubeful).unwrap();
    for shape in [one_sided(9, Holds::Gammon), two_sided] {
        let [one, three] = [1, 3].map(|threads| {
            Generator::new(shape).threads(threads).write(dir.path().join("table")).unwrap();
            fs::read(dir.path().join("table")).unwrap()
        });
        assert!(one == three, "{shape}");
    }
}

fn small_tables() -> impl Iterator<Item = (Shape, Format)> {
    let two_sided =
        [Cube::Cubeful, Cube::Cubeless].map(|cube| Shape::two_sided(8, 2, cube).unwrap());
    let shapes = [Holds::Both, Holds::Bearoff, Holds::Gammon].map(|holds| one_sided(3, holds));
    let each_format = |shape| FORMATS.map(|format| (shape, format));
    let normal = (one_sided(3, Holds::Both), Format::GnubgNormal);
    shapes.into_iter().chain(two_sided).flat_map(each_format).chain([normal])
}

#[test]
fn any_change_of_length_or_of_a_bit_is_found() {
    let dir = tempfile::tempdir().unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    for (shape, format) in small_tables() {
        let path = build(dir.path(), shape, format);
        let sound = fs::read(&path).unwrap();
        assert_eq!(Table::open(&path).unwrap().shape(), shape);
        Table::open(&path).unwrap().verify().unwrap();
        for length in [0, 20, 40, sound.len() / 2, sound.len() - 1, sound.len() + 512] {
            let mut bytes = sound.clone();
            bytes.resize(length, 0);
            fs::write(&path, bytes).unwrap();
            assert!(Table::open(&path).is_err(), "{shape} {format} at {length} bytes");
        }
        for _ in 0..20 {
            // A run's start may be changed to that of an equal run, so gnubg's index is spared.
            let first = if format == Format::Gnubg { sound.len() * 3 / 4 } else { 0 };
            let mut bytes = sound.clone();
            let at = random.usize(first..sound.len());
            bytes[at] ^= 1 << random.u8(..7);
            fs::write(&path, bytes).unwrap();
            let verdict = Table::open(&path).and_then(|table| table.verify());
            assert!(verdict.is_err(), "{shape} {format} at byte {at}");
        }
    }
}

#[test]
fn a_wrong_value_under_sound_checksums_is_found() {
    let dir = tempfile::tempdir().unwrap();
    for shape in [one_sided(3, Holds::Both), Shape::two_sided(4, 3, Cube::Cubeful).unwrap()] {
        let path = build(dir.path(), shape, Format::Canju);
        let mut bytes = fs::read(&path).unwrap();
        // In a page of records this is a weight of the first.
        bytes[5 * 512 + 3] ^= 2;
        canju_tables::store::reseal(&mut bytes);
        fs::write(&path, bytes).unwrap();
        let error = Table::open(&path).unwrap().verify().unwrap_err().to_string();
        assert!(error.contains("does not follow from"), "{error}");
    }
}

#[test]
fn the_escape_table_and_a_wide_one_are_proved() {
    let dir = tempfile::tempdir().unwrap();
    for (shape, values) in [(Shape::ESCAPE, 15_504), (one_sided(7, Holds::Gammon), 54_264)] {
        let table = Table::open(build(dir.path(), shape, Format::Canju)).unwrap();
        assert_eq!(table.verify().unwrap(), values);
    }
}

#[test]
fn older_and_smaller_files_of_gnubg_are_read() {
    let dir = tempfile::tempdir().unwrap();
    let path = build(dir.path(), one_sided(3, Holds::Bearoff), Format::Gnubg);
    let bytes = fs::read(&path).unwrap();
    let (index, runs) = bytes[40..].split_at(816 * 6);
    let padded = index.chunks(6).flat_map(|entry| [entry, &[0, 0]].concat()).collect::<Vec<_>>();
    fs::write(&path, [&bytes[..40], &padded, runs].concat()).unwrap();
    assert_eq!(Table::open(&path).unwrap().verify().unwrap(), 816);

    let path = build(dir.path(), one_sided(3, Holds::Both), Format::GnubgUncompressed);
    let mut bytes = fs::read(&path).unwrap();
    bytes[12..14].copy_from_slice(b"10");
    fs::write(&path, &bytes[..40 + 286 * 128]).unwrap();
    let table = Table::open(&path).unwrap();
    assert_eq!(table.verify().unwrap(), 286);
    assert_eq!(table.distribution(Goal::Bearoff, &side_on([1; 11])).unwrap(), None);
}

#[test]
fn any_distribution_survives_its_record() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..20_000 {
        let (mut weights, mut left) = ([0; 32], u16::MAX);
        for _ in 0..random.usize(..80) {
            let weight = random.u16(..=left) >> random.u8(..12);
            weights[random.usize(..32)] += weight;
            left -= weight;
        }
        weights[random.usize(..32)] += left;
        let (distribution, mut bytes) = (Distribution::new(weights).unwrap(), [0; record::LONGEST]);
        let length = record::encode(&distribution, &mut bytes);
        assert_eq!(record::split(&bytes).unwrap().0.len(), length);
        assert_eq!(record::decode(&bytes[..length]), Some(distribution));
    }
}

struct Counting<'a>(&'a [u8], u32);

impl Storage for Counting<'_> {
    type Error = std::convert::Infallible;

    fn read(&mut self, sector: u32, into: &mut Page) -> Result<(), ReadError<Self::Error>> {
        self.1 += 1;
        self.0.read(sector, into)
    }
}

#[test]
fn a_device_with_one_sector_answers_as_the_desktop_does() {
    let dir = tempfile::tempdir().unwrap();
    let shapes = [Shape::two_sided(6, 3, Cube::Cubeful).unwrap(), one_sided(6, Holds::Both)];
    let paths = shapes.map(|shape| build(dir.path(), shape, Format::Canju));
    let files = paths.each_ref().map(|path| fs::read(path).unwrap());
    let card = files.concat();
    let mut sectors = [Sector::EMPTY];
    let mut cache = Cache::new(Counting(&card, 0), &mut sectors);
    let tables =
        [0, files[0].len() as u32 / 512].map(|first| StoredTable::open(&mut cache, first).unwrap());
    let desktop = Tables::open(paths).unwrap();
    for (text, reads) in [("0,1,0,0,1/0,1,1", 1), ("2,2,2,2/1,5", 6), ("15/0,0,0,3,5,7", 12)] {
        cache.storage().1 = 0;
        let found = chances(&mut Stored::new(&mut cache, &tables), &board(text)).unwrap();
        assert_eq!(found, desktop.chances(&board(text)).unwrap());
        assert!(cache.storage().1 <= reads, "{text} took {} reads", cache.storage().1);
    }
}
