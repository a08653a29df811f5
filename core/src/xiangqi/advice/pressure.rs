//! How hard a move makes it for the other side. docs/opponent.md gives the method.

use core::cmp::Reverse;

use crate::xiangqi::probe::{self, Tables};
use crate::xiangqi::{Kind, Move, Position, Value, Wdl, geometry};

/// Shares are counted in so many parts of the whole.
const PARTS: u32 = 1 << 12;

/// What a move asks of the other side. Of two moves with one result, the greater is to be played.
/// The fields are in the order in which they count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pressure {
    /// Whether no capture is a right reply. Anyone would find one, and it leaves less to play with.
    keeps_its_pieces: bool,
    /// How often the game has been in the position, if coming back spoils the mover's chances.
    visits: Reverse<u8>,
    /// The share of the plausible replies that are wrong, in [`PARTS`].
    wrong_share: u16,
    /// How many of the plausible replies are right.
    right_replies: Reverse<u8>,
}

impl Pressure {
    /// Whether it is what chooses among the moves of a position with this value. It is not in a
    /// win, which has to make progress, nor in a loss that has a longest defence.
    pub fn decides(position: &Position, value: Value) -> bool {
        value.wdl() != Wdl::Win && value.plies().is_none() && !position.material().is_dead_draw()
    }

    /// That of a move which has this `result` and leads to `next`, where the game has been so many
    /// times before.
    ///
    /// It cannot fail, since no value rests on it: a reply whose table cannot be read counts as right.
    #[inline(never)]
    pub fn of<T: Tables>(tables: &mut T, next: &Position, result: Wdl, visits: u8) -> Self {
        let (mut right, mut wrong, mut keeps_its_pieces) = (0_u8, 0_u8, true);
        for &reply in next.moves().iter() {
            let (after, is_capture) = (next.after(reply), next.is_capture(reply));
            // A capture always tempts, and another move does unless it plainly drops a piece.
            if !is_capture && can_win_a_piece(&after) {
                continue;
            }
            if probe::wdl(tables, &after).is_ok_and(|own| own > result) {
                wrong += 1;
            } else {
                right += 1;
                keeps_its_pieces &= !is_capture;
            }
        }
        Self {
            keeps_its_pieces,
            // A loser would be glad of a repetition.
            visits: Reverse(if result == Wdl::Loss { 0 } else { visits }),
            wrong_share: (PARTS * u32::from(wrong) / u32::from(right + wrong).max(1)) as u16,
            right_replies: Reverse(right),
        }
    }
}

/// Whether the side to move can take a piece for nothing, or a rook for less.
#[inline(never)]
fn can_win_a_piece(position: &Position) -> bool {
    let own = position.turn();
    for (to, victim) in position.pieces_on(position.side(!own)) {
        for (from, taker) in position.pieces_on(position.side(own)) {
            if geometry::attacks(taker, from, to, position.occupied()) {
                let after = position.after(Move { from, to });
                let is_bargain = victim.kind == Kind::Rook && taker.kind != Kind::Rook;
                if after.checkers(own).is_empty() && (is_bargain || !after.can_be_taken(to)) {
                    return true;
                }
            }
        }
    }
    false
}
