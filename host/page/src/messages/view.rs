//! A game's last position, with what the tables say of it.

use serde::Serialize;

use super::basic::{Metric, Move, Outcome, Side};
use super::problem::Problem;

/// A game's last position.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct View {
    /// The FEN that the game starts from.
    pub start: String,
    /// The moves from there.
    pub played: Vec<Move>,
    /// The FEN that they lead to, with its clock.
    pub fen: String,
    /// Its material.
    pub material: String,
    /// The square of the king, if that is in check.
    pub check: Option<String>,
    /// If the position has come before, how the game ends when it comes a third time.
    pub repetition: Option<End>,
    /// How the game has ended.
    pub end: Option<End>,
    /// The legal moves.
    pub legal: Vec<Move>,
    /// What the tables say, unless they cannot or the game has ended.
    pub answer: Option<Answer>,
    /// Why they cannot.
    pub trouble: Option<Problem>,
    /// How good the last move was of the side that was asked about.
    pub grade: Option<Grade>,
}

/// What the tables say of a game as it stands.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Answer {
    /// The result for the side to move.
    pub result: Outcome,
    /// Its distance.
    pub plies: Option<u32>,
    /// What that counts, unless the answer is from results alone.
    pub metric: Option<Metric>,
    /// The rule that gives the game another result than the table does.
    pub cause: Option<Cause>,
    /// Every move, best first.
    pub moves: Vec<Choice>,
    /// The best line. It is left out until it is asked for, where it has to be fetched.
    pub line: Option<Vec<Move>>,
    /// Whether just one move keeps the result.
    pub only: bool,
    /// Whether the limit or a repetition may yet draw the table's win.
    pub unproved: bool,
    /// Whether the loser can keep the distance still, by checks or chases.
    pub trap: bool,
    /// Whether it would be a draw if no repetition lost.
    pub needs_rule: bool,
    /// What the move limit does to it, if that is worth saying.
    pub limit: Option<LimitNote>,
    /// For a win or a loss from results alone: what its distances would take.
    pub distances: Option<Problem>,
}

/// A move with its value.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    /// The move.
    #[serde(flatten)]
    pub mv: Move,
    /// The result for the side that makes it.
    pub result: Outcome,
    /// Its distance.
    pub plies: Option<u32>,
    /// Whether it is a check or a chase that keeps the distance still.
    pub repeats: bool,
    /// The rule that gives it another result than the table does.
    pub cause: Option<Cause>,
}

/// A rule that overrides a table's result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Cause {
    /// That on repetitions.
    Repetition,
    /// The move limit.
    Limit,
}

/// What the move limit does to the table's win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum LimitEffect {
    /// It stands, but some winning moves are too slow.
    Holds,
    /// It is a draw.
    Drawn,
    /// That is not known.
    Unknown,
    /// The game is a study, which is under no limit.
    LeftOut,
}

/// The move limit, where it matters.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct LimitNote {
    /// What it does.
    pub effect: LimitEffect,
    /// The plies that it leaves.
    pub left: u32,
}

/// How a game ends.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum End {
    /// By checkmate.
    Checkmate {
        /// Who gives it.
        winner: Side,
    },
    /// By stalemate, which loses.
    Stalemate {
        /// Who gives it.
        winner: Side,
    },
    /// By a position's third occurrence.
    Repetition {
        /// Who wins by the other's foul.
        winner: Option<Side>,
        /// If the foul is a chase, the FEN letter of the piece that is chased.
        chased: Option<char>,
    },
    /// By the move limit.
    Limit {
        /// The limit.
        plies: u32,
    },
    /// Neither side can attack.
    NoAttackers,
    /// A draw has been held for long enough.
    Held {
        /// For how long.
        plies: u32,
    },
}

/// How a move stands among the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Merit {
    /// No other keeps the result.
    Only,
    /// None is better.
    Best,
    /// It keeps the result, and there are no distances to say more.
    Keeps,
    /// It wins, but not as soon as another.
    Slower,
    /// It loses sooner than another.
    Shorter,
    /// It goes round a cycle that the player would lose.
    Foul,
    /// It turns a win into a draw.
    LosesTheWin,
    /// It turns a win or a draw into a loss.
    Loses,
}

impl From<canju_core::xiangqi::study::grade::Grade> for Merit {
    fn from(grade: canju_core::xiangqi::study::grade::Grade) -> Self {
        use canju_core::xiangqi::study::grade::Grade;
        match grade {
            Grade::Only => Self::Only,
            Grade::Best => Self::Best,
            Grade::Keeps => Self::Keeps,
            Grade::Slower => Self::Slower,
            Grade::Shorter => Self::Shorter,
            Grade::Foul => Self::Foul,
            Grade::LosesTheWin => Self::LosesTheWin,
            Grade::Loses => Self::Loses,
        }
    }
}

/// How good a player's move was.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Grade {
    /// How it stands among the others.
    pub merit: Merit,
    /// The rule that spoils it.
    pub cause: Option<Cause>,
    /// The best move.
    pub better: Move,
    /// What the other side does after a mistake.
    pub refutation: Vec<Move>,
}

/// A position as a picture.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Diagram {
    /// The picture.
    pub svg: String,
}
