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

/// The result for the side to move, with its distance if the tables have one. It prints as
/// `win in 9`, or as `win` alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    result: Wdl,
    plies: Option<u32>,
}

impl Value {
    /// A draw.
    pub const DRAW: Self = Self { result: Wdl::Draw, plies: None };

    /// The result without its distance.
    pub const fn wdl(self) -> Wdl {
        self.result
    }

    /// The distance. There is none in a draw, or from results alone.
    pub const fn plies(self) -> Option<u32> {
        self.plies
    }

    /// The same as an [`Outcome`], unless it is a win or a loss without a distance.
    pub const fn outcome(self) -> Option<Outcome> {
        match (self.result, self.plies) {
            (Wdl::Win, Some(plies)) => Some(Outcome::Win(plies)),
            (Wdl::Loss, Some(plies)) => Some(Outcome::Loss(plies)),
            (Wdl::Draw, _) => Some(Outcome::Draw),
            _ => None,
        }
    }
}

impl From<Outcome> for Value {
    fn from(outcome: Outcome) -> Self {
        Self { result: outcome.wdl(), plies: outcome.plies() }
    }
}

impl From<Wdl> for Value {
    fn from(result: Wdl) -> Self {
        Self { result, plies: None }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.result)?;
        self.plies.map_or(Ok(()), |plies| write!(f, " in {plies}"))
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
