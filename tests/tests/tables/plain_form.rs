//! The row-wise plain form against counting out every position, on tables of arbitrary results.

use std::hash::{DefaultHasher, Hash, Hasher};

use canju::{Color, Counts, Error, Material, Position, Tablebase};
use canju_core::xiangqi::Squares;
use canju_core::xiangqi::index::Layout;
use canju_core::xiangqi::plain::Plain;
use canju_tests::plain::for_each_entry;
use canju_tests::whole::write_results;

/// A value 1-3 that mirror images and colour-swapped images share, and nothing else does.
fn scrambled(position: &Position) -> u8 {
    let position = if position.turn() == Color::Red { *position } else { position.swapped() };
    let hash = |image: Position| {
        let mut hasher = DefaultHasher::new();
        image.hash(&mut hasher);
        hasher.finish()
    };
    (hash(position).min(hash(position.mirrored())) % 3) as u8 + 1
}

/// A row's won and lost cells, among those that a table promises to keep.
fn stored_row(layout: &Layout, number: u64, turn: Color) -> [Squares; 2] {
    let row = layout.row(number);
    let cells = row.legal(turn) & row.stored();
    [3, 1].map(|value| cells.filter(|&at| scrambled(&row.position(at, turn)) == value).collect())
}

fn counted_out(material: Material) -> Vec<u8> {
    let mut bytes = Vec::new();
    for_each_entry(material, |entry| bytes.push(entry.as_ref().map_or(0, scrambled)));
    bytes
}

fn counts(bytes: &[u8]) -> Counts {
    let count = |value| bytes.iter().filter(|&&byte| byte == value).count() as u64;
    Counts { win: count(3), draw: count(2), loss: count(1) }
}

#[test]
fn export_agrees_with_counting_out_every_position() {
    // Either colour order, symmetric sides, twins before, among and after the inner piece.
    for name in ["KNKA", "KAKN", "KPKP", "KRKP", "KPKR", "KNNK", "KKPP", "KAAPK", "KBBKP", "KPKAA"]
    {
        let material: Material = name.parse().unwrap();
        let dir = tempfile::tempdir().unwrap();
        let layout = Layout::new(material.canonical()).unwrap();
        write_results(dir.path(), &layout, |row, turn| stored_row(&layout, row, turn));

        let mut bytes = Vec::new();
        let sink = |part: &[u8]| {
            bytes.extend_from_slice(part);
            Ok::<_, Error>(())
        };
        let found = Tablebase::open(dir.path()).unwrap().export(material, sink).unwrap();
        assert!(bytes == counted_out(material), "{name}");
        let (red, black) = bytes.split_at(bytes.len() / 2);
        assert_eq!(found, [counts(red), counts(black)], "{name}");
    }
}

#[test]
fn buffers_may_end_at_any_stripe() {
    for name in ["KRKA", "KKNN"] {
        let material: Material = name.parse().unwrap();
        let layout = Layout::new(material.canonical()).unwrap();
        let expected = counted_out(material);
        let plain = Plain::new(material, Color::Red).unwrap();
        let rows: Vec<_> =
            (0..layout.rows()).map(|row| stored_row(&layout, row, plain.stored_turn())).collect();
        let mut bytes = vec![9; plain.bytes() as usize];
        let length = 37 * plain.stripe() as usize;
        for (number, part) in bytes.chunks_mut(length).enumerate() {
            let found = plain.fill(&mut |row| rows[row as usize], (number * length) as u64, part);
            assert_eq!(found, counts(part));
        }
        assert!(bytes == expected[..bytes.len()], "{name}");
    }
}

#[test]
fn three_like_pieces_are_found_in_any_order() {
    let material: Material = "KKPPP".parse().unwrap();
    let layout = Layout::new(material.canonical()).unwrap();
    let plain = Plain::new(material, Color::Red).unwrap();
    let rows: Vec<_> =
        (0..layout.rows()).map(|row| stored_row(&layout, row, plain.stored_turn())).collect();
    let mut bytes = vec![0; plain.bytes() as usize];
    plain.fill(&mut |row| rows[row as usize], 0, &mut bytes);
    assert!(bytes == counted_out(material)[..bytes.len()]);
}
