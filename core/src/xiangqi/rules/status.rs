//! Whether a game is over, and why.

use crate::xiangqi::limit::Limit;
use crate::xiangqi::{Color, Move, Position, Repetition};

/// The occurrence of a position at which arbiters and GUIs give their verdict.
pub(crate) const FINAL: usize = 3;

/// How a game stands after its last move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// It goes on.
    Playing,
    /// It goes on, and the side to move is in check.
    Check,
    /// This side has won by checkmate.
    Checkmate(Color),
    /// This side has won by stalemate.
    Stalemate(Color),
    /// The position has occurred for the third time.
    Repetition(Repetition),
    /// It is drawn, since the clock has reached the move limit.
    MoveLimit,
    /// It is drawn, since neither side has a rook, a horse, a cannon or a pawn.
    NoAttackers,
}

// These two are kept apart, so that a device's stack does not hold the frames of both.
#[inline(never)]
fn is_stuck(position: &Position) -> bool {
    position.moves().is_empty()
}

#[inline(never)]
fn final_repetition(
    start: &Position,
    moves: impl Iterator<Item = Move> + Clone,
) -> Option<Repetition> {
    Repetition::find(start, moves).filter(|it| it.occurrences() >= FINAL)
}

impl Status {
    /// The status after legal `moves` from `start`, under `axf-1`. The limit's clock is the one
    /// after those moves.
    pub fn of<I>(start: &Position, moves: I, limit: Option<Limit>) -> Self
    where
        I: IntoIterator<Item = Move, IntoIter: Clone>,
    {
        let moves = moves.into_iter();
        let position = moves.clone().fold(*start, |position, mv| position.after(mv));
        match (is_stuck(&position), position.in_check(), final_repetition(start, moves)) {
            (true, true, _) => Self::Checkmate(!position.turn()),
            (true, false, _) => Self::Stalemate(!position.turn()),
            (false, _, Some(repetition)) => Self::Repetition(repetition),
            _ if limit.is_some_and(|limit| limit.left() == 0) => Self::MoveLimit,
            _ if position.material().is_dead_draw() => Self::NoAttackers,
            (false, true, None) => Self::Check,
            (false, false, None) => Self::Playing,
        }
    }

    /// The side that has won. There is none in a draw, or while the game goes on.
    pub fn winner(&self) -> Option<Color> {
        match self {
            Self::Checkmate(winner) | Self::Stalemate(winner) => Some(*winner),
            Self::Repetition(repetition) => repetition.winner(),
            _ => None,
        }
    }

    /// Whether the game has ended.
    pub fn is_over(&self) -> bool {
        !matches!(self, Self::Playing | Self::Check)
    }
}
