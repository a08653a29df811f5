//! A move limit, and what can be said under it.

use core::fmt;

use crate::xiangqi::{Move, Position};

/// A move limit, and how far a game has come towards it.
///
/// The game is drawn when the clock reaches the limit, unless the side to move has no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    /// The plies without a capture that draw a game.
    pub plies: u32,
    /// The plies since the last capture.
    pub clock: u32,
}

impl Limit {
    /// The plies that can still be played without a capture.
    pub const fn left(self) -> u32 {
        self.plies.saturating_sub(self.clock)
    }

    /// The limit after a legal move.
    #[must_use]
    pub fn after(self, position: &Position, mv: Move) -> Self {
        Self { clock: position.clock_after(mv, self.clock), ..self }
    }
}

/// What becomes of a table's result under a limit. It prints in lower case, as `holds`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It stands: a win can be forced in time, and a draw stays one.
    Holds,
    /// The loser can reach the limit.
    Drawn,
    /// Neither has been proved.
    Unknown,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Holds => "holds",
            Self::Drawn => "drawn",
            Self::Unknown => "unknown",
        })
    }
}

/// The grounds of a [`Verdict`]. It prints as a sentence without its full stop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reason {
    /// The position is drawn with or without a limit.
    Draw,
    /// The side to move has no move.
    GameOver,
    /// Mate or a capture can be forced within so many plies, and after each capture the same again.
    InTime(u32),
    /// The clock has reached the limit.
    Reached,
    /// Mate or a capture takes at least so many plies, which are more than are left.
    TooFar(u32),
    /// A search has found a defence to every try.
    HoldsOut,
    /// The win cannot be forced in time unless the repetition rule cuts the loser's fouls short.
    NeedsArbiter,
    /// The plies that the loser can spend in traps are not known.
    Traps,
    /// It would take DTC tables to tell.
    NoDtc,
    /// A smaller table has a win that may be longer than the limit.
    AfterCapture,
    /// The win may need one ply more than DTC says.
    OnePly,
    /// The table has results alone.
    NoDistances,
    /// The game starts here at clock 0, with a distance that fits. The result stands even if the
    /// loser's checks make it longer, since a study is then under no limit.
    Study,
    /// The repetition rule ends the game before the limit does, with a win for one side.
    Repetition,
    /// The loser can bring a position back for the third time, or else reach the limit.
    DrawnByRepetition,
}

impl Reason {
    /// The verdict that it supports.
    pub const fn verdict(self) -> Verdict {
        match self {
            Self::Draw | Self::GameOver | Self::InTime(_) | Self::Study | Self::Repetition => {
                Verdict::Holds
            }
            Self::Reached | Self::TooFar(_) | Self::HoldsOut | Self::DrawnByRepetition => {
                Verdict::Drawn
            }
            _ => Verdict::Unknown,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self {
            Self::Draw => "the position is a draw, with or without a limit",
            Self::GameOver => "the side to move has no move, and has lost whatever the clock says",
            Self::InTime(1) => "the next ply mates or captures, and the rest of the win fits too",
            Self::InTime(plies) => {
                return write!(
                    f,
                    "mate or a capture can be forced within {plies} plies, and the rest of the win \
                     fits too"
                );
            }
            Self::Reached => "the clock has reached the limit",
            Self::TooFar(plies) => {
                return write!(f, "mate or a capture takes at least {plies} plies, and fewer are left");
            }
            Self::HoldsOut => "against every try the loser can hold out until the limit",
            Self::NeedsArbiter => {
                "the loser can use up the plies by checks or chases, unless the repetition rule \
                 stops it first"
            }
            Self::Traps => {
                "distances leave out the plies that the loser spends on checks or chases, and there \
                 are too many lines to count those"
            }
            Self::NoDtc => "mate is further off than the limit, and there are no DTC tables",
            Self::AfterCapture => {
                "a capture may lead to a smaller table's win that is longer than the limit"
            }
            Self::OnePly => "the win takes all the plies that are left, or one more",
            Self::NoDistances => "the table has results alone, with no distances",
            Self::Study => "the game starts here, and the distance fits, leaving aside any repeating",
            Self::Repetition => "the repetition rule decides the game first",
            Self::DrawnByRepetition => "a position comes for the third time before the win can be forced",
        })
    }
}
