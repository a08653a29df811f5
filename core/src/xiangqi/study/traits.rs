//! What makes a position worth setting as an exercise.

use crate::xiangqi::probe::{self, Tables};
use crate::xiangqi::{Kind, Piece, Position, Squares, Wdl};

/// The condition that a piece stands on one of some squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The piece. If a side has several like it, any one will do.
    pub piece: Piece,
    /// The squares.
    pub squares: Squares,
}

impl Place {
    /// Whether a position meets the condition.
    #[inline]
    pub fn holds_in(&self, position: &Position) -> bool {
        let squares = self.squares & position.side(self.piece.color);
        position.pieces_on(squares).any(|(_, piece)| piece == self.piece)
    }
}

/// Whether nobody is in check, and neither side could capture if it were to move.
pub fn is_quiet(position: &Position) -> bool {
    let mut targets = position.pieces().filter(|(_, piece)| piece.kind != Kind::King);
    !position.in_check() && !targets.any(|(square, _)| position.can_be_taken(square))
}

/// Whether exactly one move keeps the `result`, which is the position's own. In a lost position
/// every move does.
pub fn has_unique_move<T: Tables>(
    tables: &mut T,
    position: &Position,
    result: Wdl,
) -> Result<bool, T::Error> {
    let mut keeping = 0;
    for mv in position.moves() {
        if result == Wdl::Loss || probe::wdl(tables, &position.after(mv))? == result.reversed() {
            keeping += 1;
            if keeping > 1 {
                break;
            }
        }
    }
    Ok(keeping == 1)
}

/// Whether the side to move, whose `result` this is, would do better if the other had to. The other
/// side then does worse by moving too.
pub fn is_zugzwang<T: Tables>(
    tables: &mut T,
    position: &Position,
    result: Wdl,
) -> Result<bool, T::Error> {
    if result == Wdl::Win || position.in_check() {
        return Ok(false);
    }
    Ok(result < probe::wdl(tables, &position.passed())?.reversed())
}
