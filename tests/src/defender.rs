//! A careful player who has no tables.

use canju::{Kind, Move, Position};
use fastrand::Rng;

/// How far it looks, its own move included.
const PLIES: u32 = 4;

/// More than all of a side's pieces are worth.
const EVERYTHING: i32 = 60;

/// What a move takes, by the usual count.
fn booty(position: &Position, mv: Move) -> i32 {
    position.piece_at(mv.to).map_or(0, |piece| match piece.kind {
        Kind::Rook => 9,
        Kind::Horse | Kind::Cannon => 4,
        Kind::Advisor | Kind::Elephant => 2,
        Kind::Pawn | Kind::King => 1,
    })
}

/// Whether the side to move can mate, or gain at least so much, within some plies. An exchange
/// that has begun by then is played out.
fn can_gain(position: &Position, least: i32, plies: u32) -> bool {
    let moves = position.moves();
    if plies == 0 && least <= 0 {
        return !moves.is_empty();
    }
    let captures = moves.iter().filter(|&&mv| position.is_capture(mv));
    let others = moves.iter().filter(|&&mv| plies > 0 && !position.is_capture(mv));
    captures.chain(others).any(|&mv| {
        !can_gain(&position.after(mv), booty(position, mv) - least + 1, plies.saturating_sub(1))
    })
}

/// A random one of the moves that lose nothing within four plies, neither the game nor material.
/// If all lose something, it is one of those that lose least.
pub fn careful_move(position: &Position, rng: &mut Rng) -> Move {
    let mut moves = position.moves().to_vec();
    rng.shuffle(&mut moves);
    let loses_at_most = |loss: i32, mv: Move| {
        !can_gain(&position.after(mv), booty(position, mv) + loss + 1, PLIES - 1)
    };
    let careful =
        (0..EVERYTHING).find_map(|loss| moves.iter().find(|&&mv| loses_at_most(loss, mv)));
    *careful.unwrap_or(&moves[0])
}
