//! How a line ends, and whether a move limit would end it first.

use core::fmt;

use crate::xiangqi::{Move, Position};

/// How a winning line ends. It prints in lower case, as `checkmate`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The loser is in check and has no move.
    Checkmate,
    /// The loser is not in check and has no move.
    Stalemate,
    /// The loser can do nothing but go round a cycle that is its own foul.
    Repetition,
    /// The game goes on, but in a table that has results alone, which cannot lead a line.
    NoDistances,
    /// The move limit or a repetition draws the game first. Only a win that is not proved ends so.
    Drawn,
}

impl Ending {
    /// The ending of a whole winning [`line`](super::line()).
    pub fn of(start: &Position, line: &[Move]) -> Self {
        let last = line.iter().fold(*start, |position, &mv| position.after(mv));
        if !last.moves().is_empty() {
            Self::Repetition
        } else if last.in_check() {
            Self::Checkmate
        } else {
            Self::Stalemate
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Checkmate => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "repetition",
            Self::NoDistances => "no distances",
            Self::Drawn => "drawn",
        })
    }
}

/// The plies without a capture after which most rules call a game drawn. The tables know no limit.
pub const MOVE_LIMIT: u32 = 120;

/// The most plies in a row without a capture in a line of legal moves, if they reach
/// [`MOVE_LIMIT`]. A game under that limit may then be drawn before the line ends.
pub fn run_past_move_limit(start: &Position, line: &[Move]) -> Option<u32> {
    let mut position = *start;
    let mut run = 0;
    let mut longest = 0;
    for &mv in line {
        run = if position.is_capture(mv) { 0 } else { run + 1 };
        longest = longest.max(run);
        position = position.after(mv);
    }
    (longest >= MOVE_LIMIT).then_some(longest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_move_limit_is_reached_at_120_plies_and_a_capture_starts_the_count_again() {
        let start: Position = "5k3/9/9/9/p8/9/9/9/9/R2K5 w".parse().unwrap();
        let mv = |text| Move::from_iccs(text).unwrap();
        let shuffle = ["d0d1", "f9f8", "d1d0", "f8f9"].map(mv);
        let mut line: [Move; 200] = core::array::from_fn(|ply| shuffle[ply % 4]);
        assert_eq!(run_past_move_limit(&start, &line[..119]), None);
        assert_eq!(run_past_move_limit(&start, &line[..120]), Some(120));
        assert_eq!(run_past_move_limit(&start, &line), Some(200));
        line[100] = mv("a0a5");
        line[102] = mv("a5a0");
        assert_eq!(run_past_move_limit(&start, &line), None);
    }
}
