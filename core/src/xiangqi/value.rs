//! What a table says of a position.

use core::fmt;

/// The result for the side to move, worst first. Stalemate is a loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Wdl {
    /// The opponent can force mate, stalemate or a losing foul.
    Loss,
    /// Neither side can force a win.
    Draw,
    /// The side to move can force mate, stalemate or a losing foul.
    Win,
}

impl Wdl {
    /// The same result, as the opponent sees it.
    #[must_use]
    pub const fn reversed(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

impl fmt::Display for Wdl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Loss => "loss",
            Self::Draw => "draw",
            Self::Win => "win",
        })
    }
}

/// The result for the side to move, with its distance in plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// Won in this many plies.
    Win(u32),
    /// Drawn.
    Draw,
    /// Lost in this many plies.
    Loss(u32),
}

impl Outcome {
    /// The result without its distance.
    pub const fn wdl(self) -> Wdl {
        match self {
            Self::Win(_) => Wdl::Win,
            Self::Draw => Wdl::Draw,
            Self::Loss(_) => Wdl::Loss,
        }
    }

    /// The distance, which a draw does not have.
    pub const fn plies(self) -> Option<u32> {
        match self {
            Self::Win(plies) | Self::Loss(plies) => Some(plies),
            Self::Draw => None,
        }
    }
}

/// What a distance counts. Neither metric counts the plies that the loser spends repeating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Metric {
    /// Plies to mate or stalemate.
    #[default]
    Dtm,
    /// Plies to mate, stalemate or the next capture.
    Dtc,
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Dtm => "dtm",
            Self::Dtc => "dtc",
        })
    }
}
