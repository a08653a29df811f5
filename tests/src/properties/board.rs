//! Properties of moves and of the index, on positions built from bytes.

use std::collections::BTreeSet;

use canju::notation::{Notation, parse_move};
use canju::{Color, Kind, Move, Piece, Position, Square};
use canju_core::xiangqi::Squares;
use canju_core::xiangqi::index::{Layout, Slot};

use super::Property;

/// A position from a byte for the turn and one for each king, then a piece and a square for each
/// pair of bytes. A piece that would make it illegal is left out.
fn position(data: &[u8]) -> Option<Position> {
    let (&[turn, red, black], rest) = data.split_first_chunk()?;
    let place = |piece: Piece, choice: u8| {
        let square = piece.domain().nth(usize::from(choice) % piece.domain().len() as usize);
        (square.unwrap(), piece)
    };
    let turn = Color::ALL[usize::from(turn % 2)];
    let king = |color| Piece::new(color, Kind::King);
    let mut pieces = vec![place(king(Color::Red), red), place(king(Color::Black), black)];
    for &[piece, square] in rest.as_chunks().0.iter().take(64) {
        let piece = Piece::new(
            Color::ALL[usize::from(piece % 2)],
            Kind::ALL[1 + usize::from(piece / 2 % 6)],
        );
        pieces.push(place(piece, square));
        if Position::new(pieces.iter().copied(), turn).is_err() {
            pieces.pop();
        }
    }
    Position::new(pieces, turn).ok()
}

/// Positions of 3 to about 32 pieces.
fn seeds() -> Vec<Vec<u8>> {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut seed = |pairs: usize| {
        [rng.u8(..), 0, 1, 4, 44].into_iter().chain((0..2 * pairs).map(|_| rng.u8(..))).collect()
    };
    [0, 1, 2, 3, 4, 6, 9, 14, 25, 63].map(&mut seed).into()
}

fn set(moves: impl IntoIterator<Item = Move>) -> BTreeSet<Move> {
    moves.into_iter().collect()
}

fn check_move(position: &Position, mv: Move) {
    let next = position.after(mv);
    let captured = position.piece_at(mv.to).map(|piece| piece.kind);
    assert_eq!(Position::new(next.pieces(), next.turn()), Ok(next), "{position} {mv}");
    assert_eq!(next.before(mv, captured), *position, "{position} {mv}");
    assert!(next.unmoves(captured).contains(&mv), "{position} {mv}");
    let chased = position.chased(mv);
    assert_eq!(position.mirrored().chased(mv.mirrored()), chased.mirrored(), "{position} {mv}");
    let flipped: Squares = chased.map(Square::flipped).collect();
    assert_eq!(position.swapped().chased(mv.flipped()), flipped, "{position} {mv}");
    for notation in [Notation::Iccs, Notation::Wxf, Notation::Chinese] {
        let text = position.write_move(mv, notation).to_string();
        assert_eq!(parse_move(position, &text), Ok(mv), "{position} {text}");
    }
}

/// Moves and un-moves invert each other, keep to the board's symmetries, and survive writing.
pub const MOVES: Property = Property {
    name: "moves",
    check: |data| {
        let Some(position) = position(data) else { return false };
        let moves = position.moves();
        assert_eq!(set(moves.clone()).len(), moves.len(), "{position}");
        assert_eq!(set(position.mirrored().moves()), set(moves.iter().map(|mv| mv.mirrored())));
        assert_eq!(set(position.swapped().moves()), set(moves.iter().map(|mv| mv.flipped())));
        moves.iter().for_each(|&mv| check_move(&position, mv));
        for captured in Kind::ALL[1..].iter().copied().map(Some).chain([None]) {
            for mv in position.unmoves(captured) {
                let earlier = position.before(mv, captured);
                assert_eq!(Position::new(earlier.pieces(), earlier.turn()), Ok(earlier));
                assert_eq!(earlier.play(mv), Some(position), "{earlier} {mv}");
            }
        }
        true
    },
    seeds,
};

/// A position survives its material's index and shares a slot with its images, and any slot at
/// all holds a legal position or none.
pub const INDEX: Property = Property {
    name: "index",
    check: |data| {
        let Some(position) = position(data) else { return false };
        let Ok(layout) = Layout::new(position.material()) else { return false };
        let location = layout.locate(&position);
        let stored = if location.mirrored { position.mirrored() } else { position };
        assert_eq!(layout.position(location.slot(), position.turn()), Some(stored));
        assert!(layout.row(location.row).stored().contains(location.square), "{position}");
        assert_eq!(layout.locate(&position.mirrored()).slot(), location.slot());
        assert_eq!(layout.locate_swapped(&position.swapped()).slot(), location.slot());
        let any = data.iter().rev().take(8).fold(0, |number, &byte| number << 8 | u64::from(byte));
        for slot in [any, any % layout.slots()].map(Slot) {
            let Some(other) = layout.position(slot, position.turn()) else { continue };
            assert_eq!(Position::new(other.pieces(), other.turn()), Ok(other));
            assert_eq!(other.material(), position.material());
            let home = layout.position(layout.locate(&other).slot(), other.turn());
            assert!(home == Some(other) || home == Some(other.mirrored()), "{other}");
        }
        true
    },
    seeds: || seeds()[..7].to_vec(),
};
