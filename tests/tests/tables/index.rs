//! The index against positions set up one by one.

use canju_core::xiangqi::index::{IndexError, Layout, Slot};
use canju_core::xiangqi::{Color, Material, Position, Squares};
use canju_tests::plain::random_position;

fn layout(name: &str) -> Layout {
    Layout::new(name.parse().unwrap()).unwrap()
}

const MATERIALS: [&str; 10] = [
    "KPK",
    "KRCKR",
    "KRKNN",
    "KNNKAABB",
    "KPPPPPKA",
    "KAABBCKABP",
    "KPPKPP",
    "KABCPKAABB",
    "KRRCCKNN",
    "KAABBRNPKAABBC",
];

#[test]
fn positions_survive_the_index_and_share_a_slot_with_their_images() {
    let mut rng = fastrand::Rng::with_seed(1);
    for name in MATERIALS {
        let layout = layout(name);
        for _ in 0..5000 {
            let position = random_position(layout.material(), &mut rng);
            let location = layout.locate(&position);
            let stored = if location.mirrored { position.mirrored() } else { position };
            assert_eq!(layout.position(location.slot(), position.turn()), Some(stored));
            assert!(layout.row(location.row).stored().contains(location.square), "{position}");
            assert_eq!(layout.locate(&position.mirrored()).slot(), location.slot());
            assert_eq!(layout.locate_swapped(&position.swapped()).slot(), location.slot());
        }
    }
}

#[test]
fn a_row_knows_exactly_which_cells_are_legal() {
    let mut rng = fastrand::Rng::with_seed(2);
    for name in MATERIALS {
        let layout = layout(name);
        for _ in 0..500 {
            let row = layout.row(rng.u64(..layout.rows()));
            for turn in Color::ALL {
                let is_legal = |&cell: &_| {
                    let position = row.position(cell, turn);
                    position.occupied().len() as usize == layout.material().men()
                        && Position::new(position.pieces(), turn).is_ok()
                };
                assert_eq!(row.legal(turn), Squares::ALL.filter(is_legal).collect(), "{name}");
            }
        }
    }
}

#[test]
fn slots_pass_32_bits_and_stop_at_64() {
    let large = layout("KAABBRNPKAABBC");
    assert!(large.slots() > u64::from(u32::MAX));
    assert_eq!(large.position(Slot(large.slots()), Color::Red), None);
    let army = "KAABBRRNNCCPPPPPKAABBRRNNCCPPPPP".parse().unwrap();
    assert_eq!(Layout::new(army).err(), Some(IndexError::TooLarge(army)));
}

#[test]
fn there_are_209_materials_of_up_to_five_pieces() {
    assert_eq!(Material::up_to(5).count(), 209);
}

#[test]
fn perft_from_the_start() {
    let start: Position =
        "rnbakabnr/9/1c5c1/p1p1p1p1p/9/9/P1P1P1P1P/1C5C1/9/RNBAKABNR w".parse().unwrap();
    assert_eq!(start.perft(4), 3_290_240);
}
