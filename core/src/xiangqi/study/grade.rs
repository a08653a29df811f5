//! What to tell a player of the move just played, in a game that has a history.

use crate::xiangqi::advice::Choice;
use crate::xiangqi::{Move, Wdl};

/// How a move stands among the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// No other move keeps the win or the draw.
    Only,
    /// None is better.
    Best,
    /// It keeps the result, and there are no distances to say more.
    Keeps,
    /// It wins, but not as soon as another.
    Slower,
    /// It loses sooner than another.
    Shorter,
    /// It goes round a cycle that the player would lose, and another move does not.
    Foul,
    /// It turns a win into a draw.
    LosesTheWin,
    /// It turns a win or a draw into a loss.
    Loses,
}

impl Grade {
    /// Grades one of the `choices`, which are best first.
    pub fn of(choices: &[Choice], played: Move) -> Option<Self> {
        let best = choices.first()?;
        let played = choices.iter().find(|choice| choice.mv == played)?;
        Some(match (best.value.wdl(), played.value.wdl()) {
            (Wdl::Win, Wdl::Draw) => Self::LosesTheWin,
            (Wdl::Win | Wdl::Draw, Wdl::Loss) => Self::Loses,
            _ if played.fouls && !best.fouls => Self::Foul,
            _ if has_only_move(choices) => Self::Only,
            _ if played.value.plies().is_none() && best.value.wdl() != Wdl::Draw => Self::Keeps,
            (Wdl::Win, _) if played.value.plies() > best.value.plies() => Self::Slower,
            (Wdl::Loss, _) if played.value.plies() < best.value.plies() => Self::Shorter,
            _ => Self::Best,
        })
    }
}

/// Whether just one of several `choices`, which are best first, keeps the win or the draw.
pub fn has_only_move(choices: &[Choice]) -> bool {
    matches!(choices, [best, second, ..] if second.value.wdl() < best.value.wdl())
}
