//! The fuzz targets' properties, on their seeds and on seeded mutations of them.

use std::panic::catch_unwind;

use canju_tests::properties::{self, Property};

/// Changes a few bytes, and now and then the length. Most changes borrow from another seed, so
/// that they look like what the parser expects.
fn mutate(seeds: &[Vec<u8>], rng: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = rng.choice(seeds).unwrap().clone();
    let other = rng.choice(seeds).unwrap();
    for _ in 0..1 << rng.u32(..4) {
        // Files are mostly padding, so bytes that are not 0 get a few more chances.
        let mut places = std::iter::repeat_with(|| rng.usize(..bytes.len())).take(4);
        let at = places.find(|&at| bytes[at] != 0).unwrap_or_else(|| rng.usize(..bytes.len()));
        let borrowed = &other[rng.usize(..other.len())..];
        let borrowed = &borrowed[..borrowed.len().min(rng.usize(1..9))];
        match rng.u32(..16) {
            0 => bytes.truncate(at + 1),
            1 => drop(bytes.splice(at..=at, borrowed.iter().copied())),
            2 if bytes.len() > 1 => drop(bytes.remove(at)),
            2..6 => bytes[at] = rng.u8(..),
            6..10 => bytes[at] ^= 1 << rng.u32(..8),
            _ => bytes[at] = borrowed[0],
        }
    }
    bytes
}

fn holds(property: &Property, trials: usize) {
    let seeds = (property.seeds)();
    for seed in &seeds {
        assert!((property.check)(seed), "a seed is refused: {}", seed.escape_ascii());
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let accepted = (0..trials).map(|_| mutate(&seeds, &mut rng)).filter(|input| {
        catch_unwind(|| (property.check)(input))
            .unwrap_or_else(|_| panic!("{} fails on {}", property.name, input.escape_ascii()))
    });
    assert!(accepted.count() >= trials / 100, "the mutations hardly get past the first checks");
}

macro_rules! properties {
    ($($test:ident: $property:ident * $trials:literal,)*) => {
        $(#[test]
        fn $test() {
            holds(&properties::$property, $trials);
        })*
    };
}

properties! {
    fen: FEN * 20_000,
    material: MATERIAL * 10_000,
    notation: NOTATION * 20_000,
    moves: MOVES * 2_000,
    index: INDEX * 20_000,
    bearoff_position: BEAROFF_POSITION * 20_000,
    table_pages: TABLE_PAGES * 3_000,
    table_files: TABLE_FILES * 200,
    bearoff_file: BEAROFF_FILE * 1_000,
    xqf: XQF * 5_000,
    ccbridge: CCBRIDGE * 2_000,
    old_cbl: OLD_CBL * 5_000,
    cbf: CBF * 5_000,
    dhtmlxq: DHTMLXQ * 5_000,
    game_text: GAME_TEXT * 5_000,
    csv: CSV * 5_000,
    json: JSON * 5_000,
    match_file: MATCH_FILE * 3_000,
    met_file: MET_FILE * 3_000,
    pengfei: PENGFEI * 3_000,
    dhjhtmlxq: DHJHTMLXQ * 3_000,
    dpxq: DPXQ * 3_000,
    diagram: DIAGRAM * 3_000,
    move_rows: MOVE_ROWS * 3_000,
    archive: ARCHIVE * 3_000,
}
