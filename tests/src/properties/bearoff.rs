//! Bearoff files, canju's and GNU Backgammon's.

use std::fs;

use canju::bearoff::{Board, Cube, Format, Goal, Holds, Roll, Shape, Tables};

use super::Property;
use crate::bearoff::build;

/// Whatever a file holds, probing and verifying it end in an answer or an error, and one that is
/// proved has an answer for everything in it. Checksums are repaired, so that the decoders are reached.
pub const BEAROFF_FILE: Property = Property {
    name: "bearoff_file",
    check: |data| {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut bytes = data.to_vec();
        if bytes.first() == Some(&0x89) {
            canju_tables::store::reseal(&mut bytes);
        }
        fs::write(&file, bytes).unwrap();
        let Ok(tables) = Tables::open([&file]) else { return false };
        let table = &tables.tables()[0];
        let shape = tables.tables()[0].shape();
        let count = shape.positions(Goal::Bearoff);
        let proved = count < 1000 && table.verify().is_ok();
        let side = |index| shape.side(Goal::Bearoff, index).unwrap();
        for index in (1..count).step_by(count as usize / 16 + 1).chain([count - 1]) {
            let Ok(board) = Board::new(side(index), side(count - index)) else { continue };
            let answer = tables.probe(&board);
            let _ = tables.plays(&board, Roll::ALL[index as usize % 21], None);
            assert!(answer.is_ok() || !proved || shape.goals() == [Goal::Gammon], "{board}");
            let win = answer.ok().and_then(|answer| answer.chances.win);
            assert!(win.is_none_or(|win| win.millionths() <= 1_000_000));
        }
        true
    },
    seeds: || {
        let dir = tempfile::tempdir().unwrap();
        let one_sided = |points, holds| Shape::one_sided(points, holds).unwrap();
        let two_sided = |cube| Shape::two_sided(3, 2, cube).unwrap();
        let tables = [
            (one_sided(2, Holds::Both), Format::Canju),
            (one_sided(2, Holds::Both), Format::Gnubg),
            (one_sided(2, Holds::Gammon), Format::Gnubg),
            (one_sided(1, Holds::Bearoff), Format::GnubgUncompressed),
            (one_sided(1, Holds::Both), Format::GnubgNormal),
            (two_sided(Cube::Cubeful), Format::Canju),
            (two_sided(Cube::Cubeless), Format::Gnubg),
        ];
        tables.map(|(shape, format)| fs::read(build(dir.path(), shape, format)).unwrap()).into()
    },
};
