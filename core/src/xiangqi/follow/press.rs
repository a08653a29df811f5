//! A device's choice among moves of one result, by the host's measure but with a bound on its time.

use super::Game;
use crate::xiangqi::advice::Pressure;
use crate::xiangqi::probe::{self, Tables};
use crate::xiangqi::{Move, Position, Wdl};

/// No further move is weighed once so many replies have been.
const EFFORT: u32 = 150;

/// Of the moves that keep the game's `result`, the one that leaves the other side the hardest task.
/// A move whose table cannot be read is passed over.
#[inline(never)]
pub(super) fn most_testing<T: Tables>(tables: &mut T, game: &Game, result: Wdl) -> Option<Move> {
    let (mut best, mut spent) = (None, 0);
    for &mv in game.position().moves().iter() {
        let next = game.position().after(mv);
        if spent < EFFORT && probe::wdl(tables, &next).is_ok_and(|it| it == result.reversed()) {
            spent += count_moves(&next);
            let pressure = Pressure::of(tables, &next, result, game.visits(&next));
            if best.is_none_or(|(most, _)| pressure > most) {
                best = Some((pressure, mv));
            }
        }
    }
    best.map(|(_, mv)| mv)
}

/// It has a frame of its own, so that no list of moves stays on the stack.
#[inline(never)]
pub(super) fn count_moves(position: &Position) -> u32 {
    position.moves().len() as u32
}
