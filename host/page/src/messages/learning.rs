//! The classic endings, and exercises.

use serde::Serialize;

use super::basic::Outcome;

/// A named ending of a manual.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Ending {
    /// Its name there.
    pub name: &'static str,
    /// The manual: `Tu` or `Liu`.
    pub book: &'static str,
    /// Its diagram.
    pub fen: &'static str,
    /// The diagram's material.
    pub material: String,
    /// The size of its table, unless that is beyond any machine.
    pub positions: Option<u64>,
    /// The true result, if it is known.
    pub result: Option<Outcome>,
    /// The plies to mate, if they are known.
    pub plies: Option<u32>,
    /// Whether the name claims another result.
    pub differs: bool,
}

/// What an exercise asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Task {
    /// To win with the stronger side.
    Win,
    /// To hold the draw with the weaker.
    Draw,
}

/// A material that has exercises.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Topic {
    /// The material.
    pub material: String,
    /// The size of its table.
    pub positions: u64,
    /// What they can ask.
    pub tasks: Vec<Task>,
}

/// All that there is to learn.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Syllabus {
    /// The named endings.
    pub endings: Vec<Ending>,
    /// The materials that have exercises, smallest first.
    pub topics: Vec<Topic>,
}

/// The endings that a search finds.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Found {
    /// Their places in the syllabus, the closest matches first.
    pub places: Vec<usize>,
}

/// A position to win or to hold, for the side to move.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Exercise {
    /// The position.
    pub fen: String,
    /// A number for it and its mirror image, to be sent among those that have been `seen`.
    pub key: u32,
}
